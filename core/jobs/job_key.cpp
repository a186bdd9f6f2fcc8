#include "core/jobs/job_key.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

std::string_view group_of(std::string_view api_version) {
  const auto slash = api_version.find('/');
  return api_version.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string type_of(std::string_view api_version, std::string_view kind) {
  const auto group = group_of(api_version);
  return std::string(kind).append(group.empty() ? "" : ".").append(group);
}

JobKey key_of(const OwnerReference& owner, const std::string& namespace_name) {
  return {type_of(owner.api_version, owner.kind), {namespace_name, owner.name}};
}

std::optional<JobKey> job_key_of(const Workload& workload) {
  const auto& metadata = workload.metadata;
  const auto& owners = metadata.owner_references;
  if (const auto* owner = metadata.controller()) return key_of(*owner, metadata.namespace_);
  if (owners.empty() && metadata.labels.contains(names::job_uid_label) &&
      contains(metadata.finalizers, names::in_use_finalizer))
    return JobKey{job_type, {metadata.namespace_, "/" + metadata.name}};
  if (!metadata.annotations.contains(names::group_workload_annotation)) return std::nullopt;
  const auto set = std::ranges::find_if(owners, [](const auto& owner) { return owner.kind != pod_type; });
  return set == owners.end() ? JobKey{pod_group_type, metadata.key()} : key_of(*set, metadata.namespace_);
}

std::optional<Key> job_of(const Workload& workload) {
  auto keeper = job_key_of(workload);
  return keeper && keeper->type == job_type ? std::optional(std::move(keeper->key)) : std::nullopt;
}

}  // namespace oncue
