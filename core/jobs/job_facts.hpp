#pragma once

#include "core/model/configuration.hpp"
#include "core/model/job.hpp"
#include "core/model/workload.hpp"

// What a Job says of itself.
namespace oncue {

inline constexpr auto job_api_version = "batch/v1";
inline constexpr auto main_pod_set = "main";

/// Whether the configuration lets oncue manage Jobs in a namespace with these labels.
bool manages_namespace(const Labels& namespace_labels, const Configuration& configuration);
/// Whether a Job in such a namespace must wait for admission.
bool needs_admission(const Job& job, const Configuration& configuration);

std::string queue_name(const Job& job);
/// Empty unless the Job brings its own Workload.
std::string prebuilt_workload_name(const Job& job);
std::optional<std::int32_t> min_parallelism(const Job& job);
std::optional<std::int32_t> time_limit(const Job& job);
bool completions_follow_parallelism(const Job& job);
/// The spellings that Kueue accepts.
std::optional<bool> parse_flag(std::string_view text);

bool pods_are_ready(const Job& job);
/// The pods that it will never run again, because too few completions are left.
std::int32_t reclaimable_pods(const Job& job);

}  // namespace oncue
