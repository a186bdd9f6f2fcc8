#pragma once

#include "core/jobs/steps.hpp"

// Compares a suspendable job's pod sets with those in its Workload. Only the Workload tells whether the job was
// admitted: `kubectl apply` or CRD pruning may have removed admission's additions from the job's templates.
namespace oncue {

/// The job's pod sets as they were before admission.
std::vector<PodSet> restored_pod_sets(const JobOutline& job, const Workload& workload,
                                      const JobContext& context);

/// Adds to `pod_sets` what the admission gives them. Returns the step to take instead, if it cannot.
std::optional<JobStep> inject_admission(std::vector<PodSet>& pod_sets, const JobOutline& job,
                                        const Workload& workload, const JobContext& context);

/// Whether the Workload still matches the job's pod sets, queue and time limit. A job that has been started
/// only needs the same footprint, so a new image does not stop it.
bool describes(const Workload& workload, const JobOutline& job, const JobContext& context);

}  // namespace oncue
