#include "core/model/workload.hpp"

#include <boost/container_hash/hash.hpp>

#include "core/common/lookup.hpp"
#include "core/model/interned.hpp"

namespace oncue {

PodSets::PodSets() {
  static const auto none = share(std::vector<PodSet>{});
  list_ = none;
}

PodSets::PodSets(std::vector<PodSet> pod_sets) {
  std::size_t hash = 0;
  for (const auto& [name, count, least, pods, topology] : pod_sets) {
    boost::hash_combine(hash, std::tie(name, count, pods.metadata.labels, pods.metadata.annotations,
                                       pods.spec.node_selector, pods.verbatim));
  }
  list_ = interned(std::move(pod_sets), hash);
}

bool Admission::awaits_placement() const {
  return std::ranges::any_of(pod_set_assignments, &PodSetAssignment::awaits_placement);
}

void Admission::mark_placed() {
  for (auto& assignment : pod_set_assignments) {
    if (assignment.awaits_placement()) assignment.delayed_topology_request = DelayedTopology::Ready;
  }
}

bool Admission::has_topology() const {
  return std::ranges::any_of(pod_set_assignments, [](const PodSetAssignment& each) {
    return each.topology_assignment || each.delayed_topology_request;
  });
}

void Admission::place_like(const Admission& other) {
  for (auto& assignment : pod_set_assignments) {
    if (const auto* model = named(other.pod_set_assignments, assignment.name)) {
      assignment.topology_assignment = model->topology_assignment;
      assignment.delayed_topology_request = model->delayed_topology_request;
    }
  }
}

bool WorkloadStatus::checks_passed() const {
  return std::ranges::all_of(admission_checks,
                             [](const AdmissionCheckState& check) { return check.state == CheckState::Ready; });
}

std::int64_t WorkloadStatus::eviction_count() const {
  std::int64_t total = 0;
  for (const auto& evictions : scheduling_stats.evictions) total += evictions.count;
  return total;
}

std::int32_t Workload::pods_needed(const PodSet& pod_set) const {
  const auto* done = named(status.reclaimable_pods, pod_set.name);
  return std::max(pod_set.count - (done ? done->count : 0), 0);
}

}  // namespace oncue
