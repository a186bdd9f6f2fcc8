#pragma once

#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/model/workload.hpp"

// What admission adds to a pod template, and how it is taken out again.
namespace oncue {

/// Adds `update` to `pods`. Returns the clash if a key already has another value.
std::optional<std::string> merge(PodTemplateSpec& pods, const PodSetUpdate& update);

/// The node labels and tolerations of an assignment's flavors. Empty while one of them is unknown.
std::optional<std::vector<PodSetUpdate>> flavor_updates(const PodSetAssignment& assignment,
                                                        const Objects<ResourceFlavor>& flavors);

/// Adds the flavors' updates, Kueue's pod labels, the gate of placed pods and each check's updates. Returns the
/// clash, if there is one.
std::optional<std::string> inject(PodTemplateSpec& pods, const Workload& workload, const std::string& pod_set,
                                  const std::vector<PodSetUpdate>& of_flavors);
/// Whether it names a Workload. One that does not may still have the rest: a definition can prune the name.
bool is_injected(const PodTemplateSpec& pods);

/// Undoes `inject`, from the template that the Workload recorded.
void restore(PodTemplateSpec& pods, const PodTemplateSpec& recorded);
/// For a template that may be the user's own: takes out only what `injected` has and `recorded` lacks.
void subtract_injection(PodTemplateSpec& pods, const PodTemplateSpec& recorded,
                        const PodTemplateSpec& injected);
/// The template as a Workload records it: without the labels that tie it to one Job or one admission.
PodTemplateSpec as_recorded(PodTemplateSpec pods);

}  // namespace oncue
