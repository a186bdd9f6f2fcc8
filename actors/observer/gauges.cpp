#include "actors/observer/gauges.hpp"

#include <cmath>

#include "core/common/lookup.hpp"
#include "core/explain/overview.hpp"
#include "core/scheduling/queues/usage_history.hpp"

namespace oncue {
namespace {

Labels with(Labels labels, const Labels& more) {
  labels.insert(more.begin(), more.end());
  return labels;
}

class Gauges {
 public:
  Gauges(const ClusterView& view, prometheus::Registry& registry) : view_(view), registry_(registry) {
    for (const auto& [key, listed] : view.workloads) count(*listed.workload);
  }

  void set_all() {
    for (const auto& branch : overview_of(view_.catalog))
      branch.subject.kind == Cohort::kind ? set_cohort(branch) : set_cluster_queue(branch);
    for (const auto& [key, queue] : view_.catalog.local_queues) set_local_queue(*queue);
  }

 private:
  struct Counts {
    double finished = 0;
    double inadmissible = 0;
    Resources pending;
  };

  void count(const Workload& workload) {
    const auto& status = workload.status;
    const auto* waiting = find_condition(status.conditions, names::quota_reserved);
    const bool waits = workload.spec.active && !status.reserved() && !status.finished();
    const bool unfit = waits && waiting && !shows_behind(*waiting);
    auto& of_queue = counts_[{ClusterQueue::kind, {.name = view_.cluster_queue_of(workload)}}];
    for (auto* counts :
         {&of_queue, &counts_[{LocalQueue::kind, {workload.metadata.namespace_, workload.spec.queue_name}}]}) {
      counts->finished += status.finished() ? 1 : 0;
      counts->inadmissible += unfit ? 1 : 0;
    }
    if (!waits) return;
    for (const auto& request : status.resource_requests) add(of_queue.pending, request.resources);
  }

  void set(const std::string& name, const Labels& labels, double value) {
    set_gauge(registry_, name, labels, value);
  }

  void set_counts(const std::string& prefix, const Labels& labels, const QueueStatus& status,
                  const Counts& counts) {
    const auto inadmissible = std::min<double>(counts.inadmissible, status.pending_workloads);
    set(prefix + "pending_workloads", with(labels, {{"status", "active"}}),
        status.pending_workloads - inadmissible);
    set(prefix + "pending_workloads", with(labels, {{"status", "inadmissible"}}), inadmissible);
    set(prefix + "reserving_active_workloads", labels, status.reserving_workloads);
    set(prefix + "admitted_active_workloads", labels, status.admitted_workloads);
    set(prefix + "finished_workloads", labels, counts.finished);
  }

  void set_usage(const std::string& name, const Labels& labels, const std::vector<FlavorUsage>& flavors) {
    for (const auto& flavor : flavors) {
      for (const auto& usage : flavor.resources)
        set(name, with(labels, {{"flavor", flavor.name}, {"resource", usage.name}}), usage.total.approximate());
    }
  }

  void set_quotas(const Labels& labels, const FlavorQuotas& flavor) {
    const auto or_no_limit = [](const std::optional<Quantity>& limit) {
      return limit ? limit->approximate() : INFINITY;
    };
    for (const auto& quota : flavor.resources) {
      const auto of_slot = with(labels, {{"flavor", flavor.name}, {"resource", quota.name}});
      set("cluster_queue_nominal_quota", of_slot, quota.nominal_quota.approximate());
      set("cluster_queue_borrowing_limit", of_slot, or_no_limit(quota.borrowing_limit));
      set("cluster_queue_lending_limit", of_slot, or_no_limit(quota.lending_limit));
    }
  }

  void set_cluster_queue(const OverviewRow& branch) {
    const auto& [metadata, spec, status] = *view_.catalog.cluster_queues.at(branch.subject.key);
    const Labels own{{"cluster_queue", metadata.name}};
    const auto in_cohort = with(own, {{"cohort", spec.cohort_name}});
    const auto& counts = counts_[branch.subject];
    set_counts("", own, status, counts);
    set("cluster_queue_info", with(own, {{"parent_cohort", branch.parent}, {"root_cohort", branch.root}}), 1);
    std::string state = branch.closed.empty() ? "active" : "pending";
    if (metadata.deletion_timestamp) state = "terminating";
    for (const auto* each : {"pending", "active", "terminating"})
      set("cluster_queue_status", with(own, {{"status", each}}), state == each ? 1 : 0);
    set_usage("cluster_queue_resource_reservation", in_cohort, status.flavors_reservation);
    set_usage("cluster_queue_resource_usage", in_cohort, status.flavors_usage);
    for (const auto& group : spec.resource_groups) {
      for (const auto& flavor : group.flavors) set_quotas(in_cohort, flavor);
      for (const auto& resource : group.covered_resources)
        set("cluster_queue_resource_pending", with(own, {{"resource", resource}}),
            value_of(counts.pending, resource).approximate());
    }
    if (status.fair_sharing)
      set("cluster_queue_weighted_share", in_cohort, static_cast<double>(status.fair_sharing->weighted_share));
  }

  void set_cohort(const OverviewRow& branch) {
    const Labels own{{"cohort", branch.subject.key.name}};
    set("cohort_info", with(own, {{"parent_cohort", branch.parent}, {"root_cohort", branch.root}}), 1);
    set("cohort_subtree_admitted_active_workloads", own, static_cast<double>(branch.admitted));
    for (const auto& [slot, amounts] : branch.amounts) {
      const auto of_slot = with(own, {{"flavor", slot.first}, {"resource", slot.second}});
      set("cohort_subtree_quota", of_slot, amounts.quota.approximate());
      set("cohort_subtree_resource_reservations", of_slot, amounts.reserved.approximate());
    }
    const auto cohort = value_of(view_.catalog.cohorts, branch.subject.key);
    if (cohort && cohort->status.fair_sharing)
      set("cohort_weighted_share", own, static_cast<double>(cohort->status.fair_sharing->weighted_share));
  }

  void set_local_queue(const LocalQueue& queue) {
    const auto& [metadata, spec, status] = queue;
    const Labels own{{"name", metadata.name}, {"namespace", metadata.namespace_}};
    set_counts("local_queue_", own, status, counts_[{LocalQueue::kind, metadata.key()}]);
    const auto* active = find_condition(status.conditions, names::active);
    for (const auto* each : {"True", "False", "Unknown"})
      set("local_queue_status", with(own, {{"active", each}}),
          (active ? active->status : "Unknown") == each ? 1 : 0);
    set_usage("local_queue_resource_reservation", own, status.flavors_reservation);
    set_usage("local_queue_resource_usage", own, status.flavors_usage);
    if (view_.configuration.admission_fair_sharing)
      set("local_queue_admission_fair_sharing_usage", with(own, {{"cluster_queue", spec.cluster_queue}}),
          view_.past_use_of(queue));
  }

  const ClusterView& view_;
  prometheus::Registry& registry_;
  std::map<Subject, Counts> counts_;
};

}  // namespace

void set_gauges(const ClusterView& view, prometheus::Registry& registry) { Gauges(view, registry).set_all(); }

}  // namespace oncue
