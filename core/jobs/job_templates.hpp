#pragma once

#include "core/jobs/steps.hpp"

// A suspendable job's pod sets, beside those that its Workload has recorded. The Workload says whether the job
// was admitted: its templates may have lost what admission added, to an apply or to a definition that prunes.
namespace oncue {

/// The job's pod sets as they were before admission.
std::vector<PodSet> restored_pod_sets(const JobOutline& job, const Workload& workload,
                                      const JobContext& context);

/// Adds to `pod_sets` what the admission gives them. Returns the step to take instead, if it cannot.
std::optional<JobStep> inject_admission(std::vector<PodSet>& pod_sets, const JobOutline& job,
                                        const Workload& workload, const JobContext& context);

/// Whether the Workload still describes the job's size, needs, queue and time limit. A job that has been
/// started needs only the same footprint, so a new image does not stop it.
bool describes(const Workload& workload, const JobOutline& job, const JobContext& context);

}  // namespace oncue
