#include "core/provisioning/requests.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/jobs/injection.hpp"

namespace oncue {
namespace {

constexpr auto attempt_annotation = "provisioning.oncue/attempt";

/// Identifies the Workload's current reservation by its time, eviction count, pod counts and flavors.
std::string attempt_of(const Workload& workload) {
  const auto& status = workload.status;
  auto text = fmt::format("{} {}", status.eviction_count(),
                          format_time(if_true(status.conditions, names::quota_reserved)->last_transition_time));
  for (const auto& assignment : status.admission->pod_set_assignments) {
    text += fmt::format(" {}", assignment.count.value_or(0));
    for (const auto& [resource, flavor] : assignment.flavors) text += " " + flavor;
  }
  return short_digest(text) + short_digest(workload.metadata.uid + text);
}

Metadata made_for(const Workload& workload, const std::string& name) {
  constexpr std::size_t longest = 253;
  return {.name = name.size() <= longest ? name : fmt::format("{:.246}x-{}", name, short_digest(name)),
          .namespace_ = workload.metadata.namespace_,
          .labels = {{"kueue.x-k8s.io/managed", "true"}},
          .annotations = {{attempt_annotation, attempt_of(workload)}},
          .owner_references = {controlled_by(names::kueue_api_version, Workload::kind, workload.metadata)}};
}

bool needs_provisioning(const PodSpec& pod, const std::vector<std::string>& managed) {
  const auto requests = pod_requests(pod);
  return managed.empty() ||
         std::ranges::any_of(managed, [&](const auto& name) { return requests.contains(name); });
}

bool may_merge(const PodTemplateSpec& left, const PodTemplateSpec& right, std::optional<MergePolicy> policy) {
  if (policy != MergePolicy::IdenticalWorkloadSchedulingRequirements) return policy && left == right;
  const auto needs = [](const PodSpec& pod) {
    return std::tuple(pod_requests(pod), pod.node_selector, pod.affinity, pod.tolerations, pod.resource_claims);
  };
  return needs(left.spec) == needs(right.spec);
}

}  // namespace

std::optional<DesiredRequest> order_for(const Workload& workload, const AdmissionCheckState& check,
                                        const ProvisioningConfigSpec& config,
                                        const Objects<ResourceFlavor>& flavors) {
  const auto name =
      fmt::format("{}-{}-{}", workload.metadata.name, check.name, check.retry_count.value_or(0) + 1);
  DesiredRequest order{{made_for(workload, name), {config.provisioning_class_name, config.parameters}}};
  auto& spec = order.request.spec;
  const std::string_view prefix = names::provisioning_parameter_prefix;
  for (const auto& [annotation, value] : workload.metadata.annotations) {
    if (annotation.starts_with(prefix)) spec.parameters[annotation.substr(prefix.size())] = value;
  }
  for (const auto& assignment : workload.status.admission->pod_set_assignments) {
    const auto* pod_set = named(workload.spec.pod_sets, assignment.name);
    const auto count = pod_set ? assignment.count.value_or(pod_set->count) : 0;
    if (count == 0 || !needs_provisioning(pod_set->template_.spec, config.managed_resources)) continue;
    const auto updates = flavor_updates(assignment, flavors);
    if (!updates) return std::nullopt;
    // With the flavors' selectors in place, pod sets on different flavors are never merged.
    auto pods = pod_set->template_;
    for (const auto& update : *updates) merge(pods, update);
    auto group = std::ranges::find_if(order.groups, [&](const PodGroup& each) {
      return may_merge(each.pod_template.template_, pods, config.pod_set_merge_policy);
    });
    if (group == order.groups.end()) {
      const auto metadata = made_for(workload, fmt::format("ppt-{}-{}", name, pod_set->name));
      group = order.groups.insert(group, {.pod_template = {metadata, std::move(pods)}});
    }
    group->pod_sets.push_back(pod_set->name);
    group->count += count;
  }
  for (const auto& group : order.groups)
    spec.pod_sets.push_back({{group.pod_template.metadata.name}, group.count});
  return order;
}

bool of_this_attempt(const Metadata& made, const Workload& workload) {
  const auto* owner = made.controller();
  if (!owner || owner->uid != workload.metadata.uid) return false;
  // A request that Kueue created has no attempt annotation, and is taken to be of the current attempt.
  const auto* attempt = lookup(made.annotations, attempt_annotation);
  return !attempt || *attempt == attempt_of(workload);
}

}  // namespace oncue
