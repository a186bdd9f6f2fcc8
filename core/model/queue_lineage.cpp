#include "core/model/queue_lineage.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

QueueLineage::QueueLineage(Ref<ClusterQueue> cluster_queue, const CohortNamed& cohort_named)
    : queue(std::move(cluster_queue)) {
  // Cohorts can form a cycle.
  for (auto name = queue ? queue->spec.cohort_name : ""; !name.empty() && !contains(cohort_names, name);) {
    cohort_names.push_back(name);
    auto cohort = cohort_named(name);
    if (!cohort) break;
    name = cohorts.emplace_back(std::move(cohort))->spec.parent_name;
  }
}

const std::string* QueueLineage::annotation(const std::string& key) const {
  if (const auto* own = queue ? lookup(queue->metadata.annotations, key) : nullptr) return own;
  for (const auto& cohort : cohorts) {
    if (const auto* value = lookup(cohort->metadata.annotations, key)) return value;
  }
  return nullptr;
}

}  // namespace oncue
