#pragma once

#include "core/common/calendar.hpp"
#include "core/model/accounting.hpp"
#include "core/model/workload.hpp"
#include "core/quota/catalog.hpp"
#include "core/quota/workload_state.hpp"

// What a Budget means, for the scheduler, the accountant and the webhooks alike. Amounts over time are in
// resource-seconds.
namespace oncue {

std::string user_of(const Metadata& metadata);
/// The workload must hold quota.
Consumer consumer_of(const Workload& workload);
Consumer consumer_of(const Identity& workload, const std::string& cluster_queue);
/// Without the amounts that are zero.
FlavorAmounts amounts_of(const Admission& admission);
/// With all its Pods, even if it may be admitted with fewer.
Resources full_request(const Footprint& footprint);

/// The period that `now` lies in. Fixed dates give their period at any time, and an empty one if they cannot be
/// read.
Period period_at(const BudgetSpec& budget, Time now);

/// Such a budget applies in every queue.
bool names_no_queue(const BudgetSpec& budget);
/// `cohorts` are those above the ClusterQueue. This is true if some consumer in it may be covered.
bool may_cover(const BudgetSpec& budget, const std::string& cluster_queue,
               const std::vector<std::string>& cohorts);
/// Whether any Budget may cover work in the ClusterQueue.
bool is_budgeted(const Catalog& catalog, const std::string& cluster_queue);
bool covers(const BudgetSpec& budget, const Consumer& consumer, const std::vector<std::string>& cohorts);
bool covers(const BudgetSpec& budget, const FlavorResource& slot);
/// The part of `amounts` that the budget counts, by resource.
Resources counted_by(const BudgetSpec& budget, const FlavorAmounts& amounts);

inline Quantity as_seconds(Quantity hours) { return hours * 3600; }
/// Hours for people to read, such as "1250.5", or "64.25Gi" of a resource that is counted in bytes.
std::string format_hours(std::string_view resource, double hours);
inline std::string format_hours(std::string_view resource, Quantity seconds) {
  return format_hours(resource, seconds.approximate() / 3600);
}

/// Zero for a resource that the status lacks.
Quantity spent_in(const BudgetStatus& status, const std::string& resource);
Quantity committed_in(const BudgetStatus& status, const std::string& resource);
/// Spent and committed together, by its status. Zero if that is of an earlier period.
Quantity taken_in(const Budget& budget, const std::string& resource, Time now);
/// What its status leaves for further work. The budget must have hours of the resource.
Quantity remaining_in(const Budget& budget, const std::string& resource, Time now);

}  // namespace oncue
