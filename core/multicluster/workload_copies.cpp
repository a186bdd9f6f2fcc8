#include "core/multicluster/workload_copies.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/keyed_lists.hpp"

namespace oncue {
namespace {

/// What an operator may set on a Workload at any time, and a worker acts on.
constexpr std::array passed_annotations{names::extension_annotation, names::priority_boost_annotation,
                                        names::active_deadline_annotation};

std::string attempt_of(const Workload& original) {
  return fmt::format("{}/{}", original.metadata.uid, original.status.eviction_count());
}

bool has_same_requests(const PodSet& one, const PodSet& other) {
  return pod_requests(one.template_.spec) == pod_requests(other.template_.spec);
}

}  // namespace

PodSetCounts granted_counts(const Workload& original) {
  PodSetCounts counts;
  for (const auto& pod_set : original.spec.pod_sets) {
    const auto* assignment = named(original.status.admission->pod_set_assignments, pod_set.name);
    const auto reclaimed = pod_set.count - original.pods_needed(pod_set);
    const bool may_be_partial =
        assignment && assignment->count && (pod_set.min_count || is_elastic(original.metadata));
    counts[pod_set.name] =
        may_be_partial ? std::min(pod_set.count, *assignment->count + reclaimed) : pod_set.count;
  }
  return counts;
}

Workload copy_of(const Workload& original, const std::vector<PodSet>& in_kueue,
                 const Configuration& configuration) {
  const auto& metadata = original.metadata;
  Workload copy{{.name = metadata.name,
                 .namespace_ = metadata.namespace_,
                 .labels = metadata.labels,
                 .annotations = metadata.annotations},
                original.spec};
  copy.metadata.labels.erase(names::job_uid_label);
  copy.metadata.labels[names::origin_label] = configuration.multi_kueue.origin;
  // The others are this cluster's own records.
  std::erase_if(copy.metadata.annotations, [](const auto& entry) {
    return entry.first.starts_with("oncue/") && !contains(passed_annotations, entry.first);
  });
  copy.metadata.annotations[names::attempt_annotation] = attempt_of(original);
  copy.spec.preemption_gates.clear();
  if (configuration.features.orchestrated_preemption)
    copy.spec.preemption_gates = {{names::multikueue_controller}};

  auto pod_sets = original.spec.pod_sets.list();
  // A worker that runs Kueue starts only a job whose Workload is as it would have made it.
  const bool takes_kueues = std::ranges::equal(pod_sets, in_kueue, has_same_requests);
  for (std::size_t index = 0; takes_kueues && index < pod_sets.size(); ++index)
    pod_sets[index].template_ = with_unique_keys(in_kueue[index].template_);
  copy.spec.pod_sets = std::move(pod_sets);
  return shrunk_like(std::move(copy), original);
}

bool is_current_copy(const Workload& copy, const Workload& original) {
  const auto* attempt = lookup(copy.metadata.annotations, names::attempt_annotation);
  return !attempt || *attempt == attempt_of(original);
}

bool can_be_chosen(const Workload& copy, const Workload& original) {
  const auto& [metadata, spec, status] = copy;
  if (!is_current_copy(copy, original) || metadata.deletion_timestamp || !spec.active || status.finished() ||
      (status.reserved() && status.evicted()) || spec.queue_name != original.spec.queue_name)
    return false;
  const auto granted = granted_counts(original);
  return std::ranges::equal(
      spec.pod_sets, original.spec.pod_sets, [&](const PodSet& copied, const PodSet& own) {
        return copied.name == own.name && (copied.count == granted.at(own.name) || copied.count == own.count) &&
               has_same_requests(copied, own);
      });
}

Workload following(Workload copy, const Workload& original) {
  // A Workload that holds quota can change its class only from one WorkloadPriorityClass to another.
  const auto is_changeable = [](const WorkloadSpec& spec) {
    return spec.priority_class_ref && spec.priority_class_ref->group == names::kueue_group;
  };
  const auto& wanted = original.spec;
  const bool class_differs = wanted.priority_class_ref != copy.spec.priority_class_ref;
  const bool may_change =
      !class_differs || !copy.status.reserved() || (is_changeable(wanted) && is_changeable(copy.spec));
  // Each edit is passed on once. The worker may have its own value for the class, and would put that back.
  const auto edit = fmt::format("{}={}", wanted.priority_class_ref.value_or(PriorityClassRef{}).name,
                                wanted.priority.value_or(0));
  const auto* passed = lookup(copy.metadata.annotations, names::synced_spec_annotation);
  if (may_change && (passed ? *passed != edit
                            : class_differs || wanted.priority.value_or(0) != copy.spec.priority.value_or(0))) {
    copy.spec.priority_class_ref = wanted.priority_class_ref;
    copy.spec.priority = wanted.priority;
    copy.metadata.annotations[names::synced_spec_annotation] = edit;
  }
  for (const auto* name : passed_annotations) {
    if (const auto* value = lookup(original.metadata.annotations, name))
      copy.metadata.annotations[name] = *value;
  }
  return copy;
}

Workload shrunk_like(Workload copy, const Workload& original) {
  auto pod_sets = copy.spec.pod_sets.list();
  for (const auto& [name, granted] : granted_counts(original)) {
    auto* pod_set = named(pod_sets, name);
    if (!pod_set || pod_set->count <= granted) continue;
    pod_set->count = granted;
    pod_set->min_count.reset();
  }
  copy.spec.pod_sets = std::move(pod_sets);
  return copy;
}

}  // namespace oncue
