#include "core/model/workload.hpp"

#include "core/model/lookup.hpp"

namespace oncue {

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
