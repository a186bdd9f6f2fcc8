#pragma once

#include "core/jobs/steps.hpp"

// Checks that Pods request no more than their Workload was charged for.
namespace oncue {

/// Whether pods of the two specs have the same footprint.
bool costs_the_same(const PodSpec& recorded, const PodSpec& present, const std::string& namespace_name,
                    const JobContext& context);
/// Whether `pod` requests more of any resource than a Pod with the spec `recorded`.
bool costs_more(const Pod& pod, const PodSpec& recorded, const JobContext& context);

/// Whether the quota that the Workload holds for `recorded`, one of its pod sets, covers the pod set `present`.
bool is_paid_for(const PodSet& present, const PodSet& recorded, const Workload& workload,
                 const JobContext& context);

/// The write that charges an admitted Workload for what its Pods use beyond the admission, because they were
/// resized, got a sidecar or are too many. The step has no edit if `oncue/extra-usage` is already right.
JobStep charge_extra_usage(const Workload& workload, const Pods& pods, const JobContext& context);

}  // namespace oncue
