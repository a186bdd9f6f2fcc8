#pragma once

#include "core/explain/budget_shortfalls.hpp"
#include "core/explain/remedies.hpp"
#include "core/explain/time_facts.hpp"

namespace oncue {

enum class Phase { Waiting, Reserved, Running, Stopping, Inactive, Finished };

Phase phase_of(const Workload& workload);
std::string_view name_of(Phase phase);

/// The last time that a workload lost its quota.
struct Eviction {
  /// Empty if the Workload no longer shows it.
  std::optional<Time> time;
  std::string reason;
  std::string message;
  /// The title of the preemptor, if there was one.
  std::string for_whom;
  std::int64_t count = 0;
};

struct Forecast {
  std::optional<Time> start;
  std::string why_unknown;
  std::vector<std::string> assumptions;
};

/// What `oncue explain` and the dashboard show about one Workload: why it waits, and what would admit it.
struct Explanation {
  Key workload;
  std::string title;
  Phase phase = Phase::Waiting;
  std::string local_queue;
  std::string cluster_queue;
  /// The scheduler's message, or whatever else the workload waits for.
  std::vector<std::string> reasons;
  /// Its position in the ClusterQueue, from 1. Zero if it is not queued.
  std::size_t position = 0;
  std::size_t pending_count = 0;
  /// The first few workloads ahead of it.
  std::vector<Key> ahead;
  std::vector<FlavorOutlook> flavors;
  std::vector<BudgetShortfall> budgets;
  /// A Budget or its user's limit holds it back, so no room would be kept for it.
  bool is_restricted = false;
  /// The scheduler would give it quota now, after preempting `victims`.
  bool fits_now = false;
  std::vector<Key> victims;
  /// Evicted workloads that hold quota until their Pods are gone. The fields above treat that quota as free.
  std::vector<Key> stopping;
  /// Why it would not fit even if nothing else ran. Empty if it would.
  std::string never_fits;
  std::vector<Remedy> remedies;
  std::optional<Eviction> eviction;
  std::optional<reason::StartPromise> promise;
  RunningTimes times;
  // The caller fills these in.
  std::optional<Forecast> forecast;
  /// The job has not been submitted, and comes from `oncue explain -f`.
  bool is_supposed = false;
  /// What could not be read from the cluster.
  std::vector<std::string> notes;

  bool waits_for_pods(Time now) const {
    return !stopping.empty() && (!forecast || !forecast->start || *forecast->start > now);
  }
};

/// How much of the cluster a view shows.
enum class Visibility {
  /// Only the Workload's own status can be reported.
  Status,
  /// The queues and their usage are visible, but not all Workloads, LocalQueues, Nodes or Pods.
  Quota,
  Whole,
};

/// The workload must be in the view.
Explanation explain(const ClusterView& view, const Key& workload, Time now,
                    Visibility visibility = Visibility::Whole);

}  // namespace oncue
