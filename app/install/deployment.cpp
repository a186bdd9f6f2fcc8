#include "app/install/deployment.hpp"

#include <boost/describe/enum_to_string.hpp>
#include <fmt/core.h>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/reflection.hpp"
#include "core/validation/user_recording.hpp"

namespace oncue {
namespace {

Json rule(const Kind& kind, std::vector<std::string> resources, std::vector<std::string> operations) {
  return {{"apiGroups", Json::array({kind.group})},
          {"apiVersions", Json::array({kind.version})},
          {"resources", std::move(resources)},
          {"operations", std::move(operations)},
          {"scope", "*"}};
}

Json system_namespaces(const char* operator_name, const WebhookRoute& route) {
  return {{"key", names::namespace_name_label},
          {"operator", operator_name},
          {"values", Json::array({"kube-system", route.namespace_name})}};
}

/// Never selects kube-system or oncue's namespace, so that an outage of oncue cannot block its own repair.
Json managed_namespaces(const LabelSelector& managed, const WebhookRoute& route) {
  Json selector{{"matchExpressions", Json::array({system_namespaces("NotIn", route)})}};
  if (!managed.match_labels.empty()) selector["matchLabels"] = managed.match_labels;
  for (const auto& each : managed.match_expressions) {
    Json requirement{{"key", each.key}, {"operator", boost::describe::enum_to_string(each.operator_, "")}};
    if (!each.values.empty()) requirement["values"] = each.values;
    selector["matchExpressions"].push_back(std::move(requirement));
  }
  return selector;
}

Json every_namespace() {
  return {
      {"matchExpressions", Json::array({Json{{"key", names::namespace_name_label}, {"operator", "Exists"}}})}};
}

/// Selects at least the namespaces that `managed_namespaces` does not. No selector can negate several
/// requirements, so then it selects all.
Json other_namespaces(const LabelSelector& managed, const WebhookRoute& route) {
  if (managed != LabelSelector{}) return every_namespace();
  return {{"matchExpressions", Json::array({system_namespaces("In", route)})}};
}

Json match_condition(const char* name, const std::string& expression) {
  return {{"name", name}, {"expression", expression}};
}

Json webhook(const char* name, const char* path, const WebhookRoute& route, Json rules, Json namespaces,
             Json conditions) {
  return {{"name", fmt::format("{}.oncue.kueue.x-k8s.io", name)},
          {"admissionReviewVersions", Json::array({"v1"})},
          {"clientConfig", route.client_config(path)},
          {"failurePolicy", "Fail"},
          {"sideEffects", "None"},
          {"rules", std::move(rules)},
          {"namespaceSelector", std::move(namespaces)},
          {"matchConditions", std::move(conditions)}};
}

/// In CEL: the annotation of "object" or of "oldObject", or an empty string.
std::string annotation_in(const char* object, const char* name) {
  return fmt::format(
      "({0} != null && has({0}.metadata.annotations) && '{1}' in {0}.metadata.annotations ? "
      "{0}.metadata.annotations['{1}'] : '')",
      object, name);
}

std::string annotation_changes(const char* name) {
  return fmt::format("{} != {}", annotation_in("object", name), annotation_in("oldObject", name));
}

std::string is_tenant() {
  return fmt::format("!authorizer.group('{}').resource('clusterqueues').check('patch').allowed()",
                     names::kueue_group);
}

/// For the writes that bear on `oncue/user`, and that the webhook `mutate` does not get.
Json user_webhook(const WebhookRoute& route, const JobKinds& kinds, const Json& namespaces,
                  const std::string& from_others) {
  auto rules = Json::array({rule(*find_kind("Workload"), {"workloads"}, {"CREATE", "UPDATE"})});
  if (kinds.gates_pods()) rules.push_back(rule(*find_kind("Pod"), {"pods"}, {"UPDATE"}));
  for (const auto& [kind, makes_pods] : owner_kinds()) {
    if (recorded_kind(kind.api_version, kind.name, kinds) == &kind)
      rules.push_back(rule(kind, {kind.plural}, {"CREATE", "UPDATE"}));
  }
  const auto expression = fmt::format(
      "{} && (request.operation != 'CREATE' ? {} : request.kind.kind != 'Workload' || "
      "(has(object.metadata.ownerReferences) && {}))",
      from_others, annotation_changes(names::user_annotation), is_tenant());
  return webhook("record-user", "/mutate", route, std::move(rules), namespaces,
                 Json::array({match_condition("bears-on-the-user", expression)}));
}

/// It is called only if a time limit is changed by someone who may not edit ClusterQueues. The conditions are
/// one expression, so that the API server asks its authorizer about no other write.
Json tenant_webhook(const WebhookRoute& route, const std::string& from_others) {
  const auto raises_deadline = fmt::format(
      "has(oldObject.metadata.labels) && '{}' in oldObject.metadata.labels && "
      "has(oldObject.spec.activeDeadlineSeconds) && "
      "(!has(object.spec.activeDeadlineSeconds) || object.spec.activeDeadlineSeconds > "
      "oldObject.spec.activeDeadlineSeconds)",
      names::queue_label);
  const auto expression = fmt::format("{} && (request.kind.kind == 'Job' ? {} : {} || {}) && {}", from_others,
                                      raises_deadline, annotation_changes(names::extension_annotation),
                                      annotation_changes(names::active_deadline_annotation), is_tenant());
  return webhook("validate-tenant", "/validate-tenant", route,
                 Json::array({rule(*find_kind("Job"), {"jobs"}, {"UPDATE"}),
                              rule(*find_kind("Workload"), {"workloads"}, {"CREATE", "UPDATE"})}),
                 every_namespace(), Json::array({match_condition("tenant-changes-a-time-limit", expression)}));
}

/// It is called only if an annotation that starts like oncue's is involved, and an outage of oncue blocks no
/// Node.
Json node_webhook(const WebhookRoute& route) {
  const auto* expression =
      "has(object.metadata.annotations) && object.metadata.annotations.exists(key, key.startsWith('oncue') && "
      "(oldObject == null || "
      "!has(oldObject.metadata.annotations) || !(key in oldObject.metadata.annotations) || "
      "oldObject.metadata.annotations[key] != object.metadata.annotations[key]))";
  auto hook = webhook("validate-nodes", "/validate", route,
                      Json::array({rule(*find_kind("Node"), {"nodes"}, {"CREATE", "UPDATE"})}),
                      every_namespace(), Json::array({match_condition("annotation-changes", expression)}));
  hook["failurePolicy"] = "Ignore";
  return hook;
}

Json configuration(const char* kind, Json webhooks) {
  return {{"apiVersion", "admissionregistration.k8s.io/v1"},
          {"kind", kind},
          {"metadata", {{"name", deployment_name}, {"labels", {{name_label, deployment_name}}}}},
          {"webhooks", std::move(webhooks)}};
}

}  // namespace

Json WebhookRoute::client_config(const char* path) const {
  Json config;
  if (url.empty()) {
    config["service"] = {
        {"namespace", namespace_name}, {"name", deployment_name}, {"path", path}, {"port", 443}};
  } else {
    config["url"] = url + path;
  }
  if (!authority.empty()) config["caBundle"] = to_base64(authority);
  return config;
}

Json WebhookRoute::conversion() const {
  return {{"strategy", "Webhook"},
          {"webhook",
           {{"clientConfig", client_config("/convert")}, {"conversionReviewVersions", Json::array({"v1"})}}}};
}

std::vector<Json> definitions(const WebhookRoute& route) {
  std::vector<Json> all;
  for (const auto* kind : custom_kinds()) {
    auto& definition = all.emplace_back(definition_of(*kind));
    definition["metadata"]["labels"][maker_label] = deployment_name;
    if (needs_conversion(*kind)) definition["spec"]["conversion"] = route.conversion();
  }
  return all;
}

bool is_own_definition(const Json& definition) {
  // Helm overwrites the label.
  return member(at_path(definition, "metadata.labels"), maker_label) == deployment_name ||
         at_path(definition, "metadata.annotations").contains("oncue/chart");
}

std::vector<Json> webhook_configurations(const WebhookRoute& route, const JobKinds& kinds,
                                         const std::optional<LabelSelector>& managed) {
  const auto& job = *find_kind("Job");
  auto validated = Json::array({rule(job, {job.plural}, {"CREATE", "UPDATE"}),
                                rule(*find_kind("Workload"), {"workloads/status"}, {"UPDATE"}),
                                rule(*find_kind("Pod"), {"pods/resize"}, {"UPDATE"})});
  auto validated_elsewhere = Json::array({validated[1]});
  for (const auto* kind : custom_kinds()) {
    if (kind->name == UsageRecord::kind) continue;
    validated.push_back(rule(*kind, {kind->plural}, {"CREATE", "UPDATE"}));
    if (kind->namespaced) validated_elsewhere.push_back(validated.back());
  }
  auto mutated = Json::array(
      {rule(job, {job.plural}, {"CREATE", "UPDATE"}), rule(*find_kind("Workload"), {"workloads"}, {"CREATE"})});
  const auto add = [&](const Kind& kind, bool changes_edits) {
    validated.push_back(rule(kind, {kind.plural}, {"CREATE", "UPDATE"}));
    mutated.push_back(changes_edits ? validated.back() : rule(kind, {kind.plural}, {"CREATE"}));
  };
  if (kinds.gates_pods()) add(*find_kind("Pod"), false);
  for (const auto& kind : kinds.all()) add(kind->resource, true);

  const auto from_others = fmt::format("request.userInfo.username != 'system:serviceaccount:{}:{}'",
                                       route.namespace_name, deployment_name);
  const auto not_own_edit = match_condition("not-own-edit", "request.operation == 'CREATE' || " + from_others);
  // oncue validates its own status writes before it sends them, which saves a webhook call for each admission.
  const auto not_own_status = match_condition(
      "not-own-status", "!has(request.subResource) || request.subResource != 'status' || " + from_others);
  const auto queued_resize =
      match_condition("resize-of-queued-pod",
                      fmt::format("!has(request.subResource) || request.subResource != 'resize' || "
                                  "(has(object.metadata.annotations) && '{}' in object.metadata.annotations)",
                                  names::workload_annotation));
  const auto ownerless = match_condition(
      "not-a-jobs-workload", "request.kind.kind != 'Workload' || !has(object.metadata.ownerReferences)");
  const auto selector = managed.value_or(LabelSelector{});
  const auto namespaces = managed_namespaces(selector, route);
  return {configuration("MutatingWebhookConfiguration",
                        Json::array({webhook("mutate", "/mutate", route, mutated, namespaces,
                                             Json::array({not_own_edit, ownerless})),
                                     user_webhook(route, kinds, namespaces, from_others)})),
          configuration("ValidatingWebhookConfiguration",
                        Json::array({webhook("validate", "/validate", route, validated, namespaces,
                                             Json::array({not_own_status, queued_resize})),
                                     webhook("validate-elsewhere", "/validate", route, validated_elsewhere,
                                             other_namespaces(selector, route), Json::array({not_own_status})),
                                     tenant_webhook(route, from_others), node_webhook(route)}))};
}

}  // namespace oncue
