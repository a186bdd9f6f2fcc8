#pragma once

#include "core/jobs/steps.hpp"

// Whether what runs, or is about to, is what a Workload was charged for.
namespace oncue {

/// Whether pods of the two specs have the same footprint.
bool costs_the_same(const PodSpec& recorded, const PodSpec& present, const std::string& namespace_name,
                    const JobContext& context);
/// Whether `pod` asks for more of anything than a pod of `recorded`.
bool costs_more(const Pod& pod, const PodSpec& recorded, const JobContext& context);

/// The write that charges an admitted Workload for what its Pods use beyond their admission, because they were
/// resized, were given a sidecar or are too many. There is none if that is charged already.
JobStep charge_extra_usage(const Workload& workload, const Pods& pods, const JobContext& context);

}  // namespace oncue
