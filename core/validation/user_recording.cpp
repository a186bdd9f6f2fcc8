#include "core/validation/user_recording.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_key.hpp"
#include "core/model/all_kinds.hpp"
#include "core/schema/codec.hpp"

namespace oncue {
namespace {

OwnerKind owner_kind(const char* group, const char* name, const char* plural, bool makes_pods) {
  Kind kind;
  kind.name = name;
  kind.group = group;
  kind.version = "v1";
  kind.api_version = kind.group + "/v1";
  kind.plural = plural;
  kind.namespaced = true;
  return {std::move(kind), makes_pods};
}

const std::string& user_in(const Json& document) {
  return text_of(member(at_path(document, "metadata.annotations"), names::user_annotation));
}

void set_user(Json& document, const std::string& user) {
  if (user == user_in(document)) return;
  auto& annotations = document["metadata"]["annotations"];
  user.empty() ? (void)annotations.erase(names::user_annotation)
               : (void)(annotations[names::user_annotation] = user);
}

/// A tenant can use the ServiceAccounts of their own namespace, so those do not count.
bool is_controller(const Requester& requester, const std::string& namespace_name) {
  return requester.name.starts_with("system:") && requester.name != "system:anonymous" &&
         !requester.name.starts_with(fmt::format("system:serviceaccount:{}:", namespace_name));
}

bool is_ungated_pod(const Json& document) {
  return member(document, "kind") == Pod::kind &&
         !contains(at_path(document, "spec.schedulingGates"), Json{{"name", names::admission_gate}});
}

std::string creator_of(const Json& document, const ValidationContext& context) {
  if (is_ungated_pod(document)) return {};
  if (at_path(document, "metadata.ownerReferences").empty())
    return context.requester ? context.requester->name : user_in(document);
  const auto metadata = decode_metadata(document);
  const auto* owner = metadata.controller();
  const auto owners_user = [&] {
    return owner && recorded_kind(owner->api_version, owner->kind, *context.kinds)
               ? context.user_of_owner(*owner)
               : "";
  };
  if (!context.requester) return user_in(document).empty() ? owners_user() : user_in(document);
  const auto& requester = *context.requester;
  // Anyone can name an owner. A tenant who did could charge their work to another.
  if (owner && is_controller(requester, metadata.namespace_)) return owners_user();
  const auto inherited = contains(requester.groups, "system:masters") ? owners_user() : "";
  return inherited.empty() ? requester.name : inherited;
}

}  // namespace

const std::vector<OwnerKind>& owner_kinds() {
  static const std::vector<OwnerKind> all{owner_kind("batch", "CronJob", "cronjobs", false),
                                          owner_kind("apps", "Deployment", "deployments", true),
                                          owner_kind("apps", "ReplicaSet", "replicasets", true),
                                          owner_kind("apps", "StatefulSet", "statefulsets", true)};
  return all;
}

const Kind* recorded_kind(std::string_view api_version, std::string_view kind, const JobKinds& kinds) {
  const auto is_it = [&](const Kind& each) { return each.name == kind && each.group == group_of(api_version); };
  for (const auto name : {Job::kind, Pod::kind, Workload::kind}) {
    if (name == kind && is_it(*find_kind(name))) return find_kind(name);
  }
  if (const auto* described = kinds.of_type(type_of(api_version, kind))) return &described->resource;
  for (const auto& [resource, makes_pods] : owner_kinds()) {
    if (is_it(resource) && (!makes_pods || kinds.gates_pods())) return &resource;
  }
  return nullptr;
}

void record_user(Json& document, const Json& before, const ValidationContext& context, Findings& findings) {
  if (!context.kinds || (!before.is_null() && (!context.requester || user_in(document) == user_in(before))) ||
      !recorded_kind(text_of(member(document, "apiVersion")), text_of(member(document, "kind")),
                     *context.kinds))
    return;
  const auto user = before.is_null() ? creator_of(document, context) : user_in(before);
  if (!user_in(document).empty() && user_in(document) != user)
    findings.warnings.push_back(
        fmt::format("{} is set by oncue to who created the object, so your value is dropped",
                    annotation_path(names::user_annotation)));
  set_user(document, user);
}

}  // namespace oncue
