#pragma once

#include "core/jobs/steps.hpp"
#include "core/schema/json.hpp"

// Kueue stops a job whose containers differ in any field from those in its Workload, while oncue keeps one
// running that costs the same. So that Kueue can take over again, the Workload follows the job's containers.
// That leaves its charge alone, which is in `status.admission`.
namespace oncue {

/// The write that gives a Workload the containers of `pod_sets`, by position. Empty if it has them.
std::optional<JobControllerEdit> follow_containers(const Workload& workload,
                                                   const std::vector<PodSet>& pod_sets);
/// The same for the Workload of a single Pod, of which only the images and resources can change.
std::optional<JobControllerEdit> follow_containers(const Workload& workload, const PodSpec& pod);

/// Removes the differences that come of a Go program's writing an object back: empty fields, and how amounts
/// are spelt.
void normalise(Json& value, bool holds_amounts = false);

}  // namespace oncue
