#include "core/validation/admission.hpp"

#include <fmt/core.h>

#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/defined_kinds.hpp"
#include "core/schema/formats.hpp"
#include "core/validation/annotation_rules.hpp"
#include "core/validation/budget_rules.hpp"
#include "core/validation/elastic_rules.hpp"
#include "core/validation/multikueue_rules.hpp"
#include "core/validation/optional_feature_rules.hpp"
#include "core/validation/priority_class_rules.hpp"
#include "core/validation/rules.hpp"
#include "core/validation/secret_rules.hpp"
#include "core/validation/suspend_on_create.hpp"
#include "core/validation/suspend_on_edit.hpp"
#include "core/validation/time_limit_rules.hpp"
#include "core/validation/user_recording.hpp"

namespace oncue {
namespace {

void default_to(Json& object, const char* name, const Json& value) {
  if (!object.contains(name)) object[name] = value;
}

void default_new_job(Json& document) {
  auto& metadata = document["metadata"];
  auto& spec = document["spec"];
  if (member(spec, "manualSelector") != true) {
    auto& labels = spec["template"]["metadata"]["labels"];
    labels["controller-uid"] = labels["batch.kubernetes.io/controller-uid"] = member(metadata, "uid");
    labels["job-name"] = labels["batch.kubernetes.io/job-name"] = member(metadata, "name");
    spec["selector"]["matchLabels"]["batch.kubernetes.io/controller-uid"] = member(metadata, "uid");
  }
}

void default_limit_range(Json& item) {
  if (item["type"] != "Container") return;
  for (const auto& [target, source] :
       {std::pair{"default", "max"}, {"defaultRequest", "default"}, {"defaultRequest", "min"}}) {
    for (const auto& [name, amount] : member(item, source).items())
      default_to(item[target], name.c_str(), amount);
  }
}

/// Sets the defaults that depend on other fields. The document must already have passed `conform`.
void complete(const Kind& kind, Json& document, const Json& before, const ValidationContext& context) {
  if (kind.name == Job::kind) {
    auto& spec = document["spec"];
    if (!spec.contains("parallelism")) default_to(spec, "completions", 1);
    default_to(spec, "parallelism", 1);
    if (before.is_null()) default_new_job(document);
  } else if (kind.name == Namespace::kind) {
    document["metadata"]["labels"][names::namespace_name_label] = at_path(document, "metadata.name");
    document["status"]["phase"] = document["metadata"].contains("deletionTimestamp") ? "Terminating" : "Active";
  } else if (kind.name == Pod::kind) {
    default_to(document["status"], "phase", "Pending");
  } else if (kind.name == LimitRange::kind && at_path(document, "spec.limits").is_array()) {
    for (auto& item : document["spec"]["limits"]) default_limit_range(item);
  } else if (kind.name == definition_kind) {
    document["status"] = status_of_definition(document);
  }
  hold_for_admission(document, before, context);
  hold_elastic_pods(document, before, context);
}

void check_name(const Kind& kind, const std::string& name, Findings& findings) {
  if (name.empty()) return findings.refuse("metadata.name", "Required value: give name or generateName");
  auto problem = format_problem(kind.name == Namespace::kind ? "label" : "subdomain", name);
  // A Job's name becomes a label of its pods.
  if (!problem && kind.name == Job::kind) problem = format_problem("labelValue", name);
  if (problem) findings.refuse("metadata.name", fmt::format("Invalid value: \"{}\": {}", name, *problem));
}

}  // namespace

QueueLineage ValidationContext::lineage(const std::string& cluster_queue) const {
  return {get<ClusterQueue>({.name = cluster_queue}),
          [&](const std::string& name) { return get<Cohort>({.name = name}); }};
}

QueueLineage ValidationContext::lineage(const Key& local_queue) const {
  const auto local = get<LocalQueue>(local_queue);
  return local ? lineage(local->spec.cluster_queue) : QueueLineage{};
}

std::vector<Object> objects_of_kind(const std::map<Subject, Object>& objects, std::string_view kind) {
  std::vector<Object> found;
  for (auto at = objects.lower_bound({kind}); at != objects.end() && at->first.kind == kind; ++at)
    found.push_back(at->second);
  return found;
}

Apply kind_of_apply(std::string_view manager, bool server_side) {
  if (server_side || manager == "helm") return Apply::Unrecorded;
  return manager == "kubectl-client-side-apply" || manager == "argocd-controller" ? Apply::Recorded
                                                                                  : Apply::None;
}

std::optional<Object> admit_document(const Kind& kind, Json& document, const Previous* previous,
                                     const ValidationContext& context, Findings& findings) {
  static const Json nothing;
  const auto& earlier = previous ? previous->document : nothing;
  if (kind.name == secret_kind) settle_secret(document, earlier, findings);
  if (kind.name == secret_kind && !findings.errors.empty()) return std::nullopt;
  fill_kind_defaults(document, context);
  conform(document, *kind.type, earlier, findings);
  if (!previous) check_name(kind, text_of(at_path(document, "metadata.name")), findings);
  if (!findings.errors.empty()) return std::nullopt;
  complete(kind, document, earlier, context);
  if (previous) hold_edited_job(document, previous->document, context);
  record_user(document, earlier, context, findings);
  if (kind.name == definition_kind) check_definition(document, earlier, findings);
  check_multikueue_object(kind.name, document, earlier, context.configuration.multi_kueue, findings);
  check_time_limit(document, earlier, context, findings);
  check_priority_classes(document, earlier, context, findings);
  auto object = decode(kind.name, document);
  if (previous) check_extension(object, previous->object, context, findings);
  warn_about_limits(object, previous ? &previous->object : nullptr, context, findings);
  check_optional_features(object, previous ? &previous->object : nullptr, context.configuration.features,
                          findings);
  std::visit(
      [&]<class T>(const Ref<T>& typed) {
        const T* before = previous ? std::get<Ref<T>>(previous->object).get() : nullptr;
        check_own_annotations(kind.name, typed->metadata, before ? &before->metadata : nullptr, findings);
        if constexpr (std::same_as<T, Job>) {
          check_rules(*typed, before, context.has_default_queue, findings);
        } else if constexpr (std::same_as<T, Workload>) {
          check_rules(*typed, before, findings, context.by_oncue);
        } else if constexpr (std::same_as<T, Pod>) {
          check_queueing(*typed, before, context, findings);
        } else if constexpr (std::same_as<T, OtherObject>) {
          check_queueing(typed, previous ? std::get<Ref<T>>(previous->object) : nullptr, context, findings);
        } else if constexpr (requires { check_rules(*typed, before, findings); }) {
          check_rules(*typed, before, findings);
        }
      },
      object);
  if (!findings.errors.empty()) return std::nullopt;
  return object;
}

}  // namespace oncue
