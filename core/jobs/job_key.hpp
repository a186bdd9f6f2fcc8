#pragma once

#include "core/model/workload.hpp"

namespace oncue {

/// Names what the job controller looks at as one: a job, a lone Pod, a group of Pods or a set of groups.
struct JobKey {
  /// A kind and its group, such as "Job.batch".
  std::string type;
  Key key;

  auto operator<=>(const JobKey&) const = default;
};

inline constexpr auto job_type = "Job.batch";
inline constexpr auto pod_type = "Pod";
inline constexpr auto pod_group_type = "pod group";

/// Empty for Kubernetes' core group.
std::string_view group_of(std::string_view api_version);
std::string type_of(std::string_view api_version, std::string_view kind);
/// The job that `owner` names, of an object in that namespace.
JobKey key_of(const OwnerReference& owner, const std::string& namespace_name);

/// What a Workload stands for, if anything. An orphan gets a name that no Job can have.
std::optional<JobKey> job_key_of(const Workload& workload);
/// The same, if that is a batch/v1 Job.
std::optional<Key> job_of(const Workload& workload);

}  // namespace oncue
