#include "core/explain/blind_spots.hpp"

#include "core/common/lookup.hpp"
#include "core/explain/workers.hpp"
#include "core/scheduling/queues/queue_totals.hpp"

namespace oncue {
namespace {

/// Assumes that every namespace matches every ClusterQueue's `namespaceSelector`, if the queue has one.
void cover_namespaces(ClusterView& view) {
  for (const auto& [key, local] : view.catalog.local_queues)
    view.observe({share(Namespace{{.name = key.namespace_}})});
  for (const auto& [key, object] : Objects<ClusterQueue>(view.catalog.cluster_queues)) {
    auto queue = *object;
    if (queue.spec.namespace_selector) queue.spec.namespace_selector.emplace();
    view.observe({share(std::move(queue))});
  }
}

/// Adds a placeholder Workload to each ClusterQueue. It holds the quota that the queue's status shows as
/// reserved, but that no visible Workload accounts for.
void cover_workloads(ClusterView& view) {
  std::map<std::string, QueueTotals> seen;
  for (const auto& [key, listed] : view.workloads) {
    const auto state = key.namespace_.empty() ? WorkloadState{} : view.state_of(listed);
    if (const auto* reserving = std::get_if<ReservingWorkload>(&state))
      seen[reserving->admission.cluster_queue].count(*reserving, 1);
  }
  for (const auto& [key, queue] : view.catalog.cluster_queues) {
    Workload unseen{{.name = key.name, .uid = key.name}, {.priority = INT32_MAX}};
    set_condition(unseen.status.conditions, names::quota_reserved, {true}, {}, 0);
    auto& assignments = unseen.status.admission.emplace(Admission{key.name}).pod_set_assignments;
    for (const auto& flavor : queue->status.flavors_reservation) {
      for (const auto& [resource, total, borrowed] : flavor.resources) {
        const auto rest = excess(total, value_of(seen[key.name].reserved[flavor.name], resource));
        if (!rest.is_zero())
          assignments.push_back({flavor.name + resource, {{resource, flavor.name}}, {{resource, rest}}});
      }
    }
    view.observe({share(std::move(unseen))});
  }
}

}  // namespace

bool bears_on_decisions(std::string_view kind, const ClusterView& view) {
  const auto is_named = [&](std::string_view named) {
    return std::ranges::any_of(view.catalog.referrers,
                               [&](const auto& entry) { return entry.first.kind == named; });
  };
  if (kind == Topology::kind || kind == Node::kind || kind == Pod::kind) return is_named(Topology::kind);
  if (kind == AdmissionCheck::kind || kind == Cohort::kind) return is_named(kind);
  if (kind == MultiKueueConfig::kind || kind == MultiKueueCluster::kind) return is_manager(view);
  if (kind == ResourceClaimTemplate::kind || kind == ResourceSlice::kind)
    return !view.configuration.resources.device_class_mappings.empty();
  return true;
}

Visibility cover_blind_spots(ClusterView& view, const std::function<bool(std::string_view)>& saw_all) {
  for (const auto kind :
       {ClusterQueue::kind, Cohort::kind, ResourceFlavor::kind, AdmissionCheck::kind, Topology::kind}) {
    if (!saw_all(kind)) return Visibility::Status;
  }
  if (view.catalog.local_queues.empty() && !saw_all(LocalQueue::kind)) return Visibility::Status;
  if (!saw_all(Namespace::kind)) cover_namespaces(view);
  if (!saw_all(Workload::kind)) cover_workloads(view);
  return std::ranges::all_of(std::array{Workload::kind, LocalQueue::kind, Node::kind, Pod::kind, Budget::kind},
                             saw_all)
             ? Visibility::Whole
             : Visibility::Quota;
}

}  // namespace oncue
