#include "core/schema/patches.hpp"

#include <array>

#include "core/common/lookup.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"

namespace oncue {
namespace {

/// The status, with the empty values that `encode` omits but Kueue's CustomResourceDefinitions require.
Json status_with_defaults(const Object& object) {
  auto document = encode(object, Part::Status);
  Findings ignored;
  if (!document.contains("status")) document["status"] = Json::object();
  conform(document["status"], *find_kind(kind_of(object))->type->field("status")->type, nullptr, ignored);
  return document;
}

Json with_header(Json document, const Kind& kind) {
  document["apiVersion"] = kind.api_version;
  document["kind"] = kind.name;
  return document;
}

}  // namespace

Json new_document(const Kind& kind, const Object& object) {
  return with_header(encode(object, Part::AllButStatus), kind);
}

Json new_document(const Object& object) { return new_document(*find_kind(kind_of(object)), object); }

Json patch_for(const Object& before, const Edit& edit) {
  if (edit.verb != Verb::SetStatus) {
    const auto part = edit.verb == Verb::SetFinalizers ? Part::Finalizers : Part::AllButStatus;
    return merge_difference(encode(before, part), encode(edit.applied_to(before), part));
  }
  const auto after = encode(edit.object, Part::Status);
  const Change change{edit.object};
  const auto whole = change.as<OtherObject>() ? as_other(before) : nullptr;
  auto patch = merge_difference(encode(whole ? Object(whole) : before, Part::Status), after);
  if (!change.as<ClusterQueue>() && !change.as<LocalQueue>() && !change.as<Cohort>()) return patch;
  // The typed object cannot tell a count of zero from a missing one, so a queue's status is written whole.
  patch.update(status_with_defaults(edit.object), true);
  return patch;
}

Json applied_status(const Workload& workload) {
  constexpr std::array own{names::quota_reserved,
                           names::admitted,
                           names::evicted,
                           names::preempted,
                           names::requeued,
                           names::pods_ready,
                           names::finished,
                           names::deactivation_target,
                           names::preemption_notice,
                           names::waiting_for_replacement_pods,
                           names::quota_history,
                           names::over_budget,
                           names::fenced,
                           names::blocked_on_preemption_gates};
  auto status = workload.status;
  std::erase_if(status.conditions, [&](const Condition& each) { return !contains(own, each.type); });
  status.reclaimable_pods.clear();
  auto document = with_header(status_with_defaults(share(Workload{.status = std::move(status)})),
                              *find_kind(Workload::kind));
  // An outside dispatcher may own the nomination. Leaving it out would keep it, and the write would be refused.
  if (!workload.status.cluster_name.empty()) document["status"]["nominatedClusterNames"] = Json::array();
  document["metadata"] = {{"name", workload.metadata.name}, {"namespace", workload.metadata.namespace_}};
  return document;
}

}  // namespace oncue
