#pragma once

#include <array>

#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/model/workload.hpp"

// What admission adds to a pod template, and how it is taken out again.
namespace oncue {

inline constexpr std::size_t longest_label_value = 63;
inline constexpr auto job_name_label = "batch.kubernetes.io/job-name";
/// The API server adds these to a Job's template, and its selector relies on them.
inline constexpr std::array generated_job_labels{"controller-uid", "batch.kubernetes.io/controller-uid",
                                                 "job-name", job_name_label};

/// Adds `update` to `pods`. Returns an error message if a key already has another value.
std::optional<std::string> merge(PodTemplateSpec& pods, const PodSetUpdate& update);

/// The node labels and tolerations of an assignment's flavors. Empty while a flavor is missing from `flavors`,
/// or out of date there.
std::optional<std::vector<PodSetUpdate>> flavor_updates(const PodSetAssignment& assignment,
                                                        const Objects<ResourceFlavor>& flavors);

/// Makes the Pods wait for the pod releaser.
void gate_for_placement(PodTemplateSpec& pods);

/// Adds the flavors' updates, Kueue's pod labels, each admission check's updates and, with a topology
/// assignment, the topology scheduling gate. Returns an error message if they conflict.
std::optional<std::string> inject(PodTemplateSpec& pods, const Workload& workload, const std::string& pod_set,
                                  const std::vector<PodSetUpdate>& of_flavors);
/// Whether there is the annotation `kueue.x-k8s.io/workload` or the label `kueue.x-k8s.io/podset`. With its
/// feature gate TopologyAwareScheduling off, Kueue adds only the label.
bool has_admission_marks(const Labels& labels, const Labels& annotations);
/// A template without those marks may still have the other additions, because a CRD's schema can prune
/// metadata.
bool is_injected(const PodTemplateSpec& pods);
/// Takes out of `injected` the marks that Kueue adds only under some feature gates, if the marked template
/// `present` lacks them. They are not worth an edit of a running job, which may restart its Pods.
void omit_optional_marks(PodTemplateSpec& injected, const PodTemplateSpec& present);

/// Undoes `inject`, from the template that the Workload recorded.
void restore(PodTemplateSpec& pods, const PodTemplateSpec& recorded);
/// Like `restore`, for a template that the user may have edited: removes only what `injected` has and
/// `recorded` lacks.
void subtract_injection(PodTemplateSpec& pods, const PodTemplateSpec& recorded,
                        const PodTemplateSpec& injected);
/// The template as a Workload records it: without the labels that tie it to one Job or one admission.
PodTemplateSpec as_recorded(PodTemplateSpec pods);
/// Whether the templates have the same labels and annotations, apart from those of one Job or one admission.
bool has_same_metadata(const PodTemplateSpec& left, const PodTemplateSpec& right);

}  // namespace oncue
