#pragma once

#include "core/model/workload.hpp"

namespace oncue {

/// Identifies what the job controller reconciles as one unit: a job, a single Pod, a Pod group, or a set such
/// as a StatefulSet.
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
/// The key of `owner`, which is an owner reference of an object in `namespace_name`.
JobKey key_of(const OwnerReference& owner, const std::string& namespace_name);

/// The job that a Workload belongs to, if any. A Workload that has lost its owner references gets a key with a
/// name that no Job can have.
std::optional<JobKey> job_key_of(const Workload& workload);
/// Like `job_key_of`, but empty unless the job is a batch/v1 Job.
std::optional<Key> job_of(const Workload& workload);

}  // namespace oncue
