#include "core/jobs/set_marks.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/injection.hpp"
#include "core/jobs/pod_facts.hpp"

namespace oncue {

std::optional<JobControllerEdit> mark_as_member(const Pod& pod, const SetOutline& set, const Workload& workload,
                                                const std::string& pod_set) {
  if (pod.ended() || pod.metadata.deletion_timestamp) return std::nullopt;
  std::int64_t size = 0;
  for (const auto& each : set.pod_sets) size += each.count;
  TemplateMetadata marks{{{names::managed, "true"}},
                         {{names::group_size_annotation, std::to_string(size)},
                          {names::serving_annotation, "true"},
                          {names::role_annotation, pod_set}}};
  if (!workload.spec.queue_name.empty()) marks.labels[names::queue_label] = workload.spec.queue_name;
  // A StatefulSet may create each Pod only once the one before it is ready.
  if (set.group_label.empty()) marks.annotations[names::fast_admission_annotation] = "true";
  const auto& name = workload.metadata.name;
  if (group_name(pod.metadata) == name && prebuilt_workload_name(pod.metadata) == name &&
      std::ranges::includes(pod.metadata.labels, marks.labels) &&
      std::ranges::includes(pod.metadata.annotations, marks.annotations))
    return std::nullopt;
  // Kueue reads only the labels if its feature gate WorkloadIdentifierAnnotations is off.
  for (const auto* mark : {names::pod_group, names::prebuilt_workload}) {
    marks.annotations[mark] = name;
    if (name.size() <= longest_label_value) marks.labels[mark] = name;
  }
  return Patch{pod, MarkPod{std::move(marks)}};
}

}  // namespace oncue
