#pragma once

#include "core/model/configuration.hpp"
#include "core/model/job.hpp"
#include "core/model/workload.hpp"

// What a job says of itself.
namespace oncue {

inline constexpr auto job_api_version = "batch/v1";
inline constexpr auto job_framework = "batch/job";
inline constexpr auto pod_framework = "pod";
inline constexpr auto main_pod_set = "main";

/// kube-system and oncue's own, where nothing is ever held: the cluster and oncue must be able to repair
/// themselves.
bool is_system_namespace(const Labels& namespace_labels, const Configuration& configuration);
/// Whether the configuration lets oncue manage Jobs in a namespace with these labels.
bool manages_namespace(const Labels& namespace_labels, const Configuration& configuration);
/// Whether a job in such a namespace must wait for admission, if its kind is turned on.
bool is_queued(const Metadata& job, const Configuration& configuration);
bool needs_admission(const Job& job, const Configuration& configuration);
bool is_enabled(std::string_view framework, const Configuration& configuration);

std::string queue_name(const Metadata& job);
/// Empty unless the job brings its own Workload.
std::string prebuilt_workload_name(const Metadata& job);
std::optional<std::int32_t> time_limit(const Metadata& job);
std::optional<std::int32_t> min_parallelism(const Job& job);
bool completions_follow_parallelism(const Job& job);

/// Whether its status tells of pods that run or terminate, or of a controller that may still make some.
bool may_have_pods(const Job& job);
/// Pods that have ended, and that will not be replaced, are not waited for.
bool pods_are_ready(const Job& job);
/// The pods that it will never run again, because too few completions are left.
std::int32_t reclaimable_pods(const Job& job);

}  // namespace oncue
