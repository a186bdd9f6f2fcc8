#pragma once

#include "core/model/configuration.hpp"
#include "core/model/job.hpp"
#include "core/model/workload.hpp"

// Facts read from a job's own metadata, spec and status.
namespace oncue {

inline constexpr auto job_api_version = "batch/v1";
inline constexpr auto job_framework = "batch/job";
inline constexpr auto pod_framework = "pod";
inline constexpr auto main_pod_set = "main";

/// True for kube-system and oncue's own namespace. Nothing there waits for admission, because the cluster and
/// oncue must be able to repair themselves.
bool is_system_namespace(const Labels& namespace_labels, const Configuration& configuration);
/// Whether the configuration lets oncue manage Jobs in a namespace with these labels.
bool manages_namespace(const Labels& namespace_labels, const Configuration& configuration);
/// Whether a job in a managed namespace must wait for admission, provided that its kind is enabled.
bool is_queued(const Metadata& job, const Configuration& configuration);
bool needs_admission(const Job& job, const Configuration& configuration);
bool is_enabled(std::string_view framework, const Configuration& configuration);

std::string queue_name(const Metadata& job);
/// Empty unless the job names a prebuilt Workload.
std::string prebuilt_workload_name(const Metadata& job);
std::optional<std::int32_t> time_limit(const Metadata& job);
std::optional<std::int32_t> min_parallelism(const Job& job);
bool completions_follow_parallelism(const Job& job);
/// The Job's `parallelism`, or what it was before oncue lowered it for a preemptor.
std::int32_t wanted_parallelism(const Job& job);

/// Whether the Job controller has decided how the Job ends. Its Pods may still be running.
bool has_outcome(const JobStatus& status);
/// Whether the status shows active or terminating Pods, or that the Job controller may still create some.
bool may_have_pods(const Job& job);
/// For `waitForPodsReady`. Pods that have ended and will not be replaced count as ready.
bool pods_are_ready(const Job& job);
/// How many of its Pods the Job will never run again, because too few completions are left.
std::int32_t reclaimable_pods(const Job& job);

}  // namespace oncue
