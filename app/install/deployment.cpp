#include "app/install/deployment.hpp"

#include <fmt/core.h>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"
#include "core/schema/paths.hpp"

namespace oncue {
namespace {

Json rule(const Kind& kind, std::vector<std::string> resources, std::vector<std::string> operations) {
  return {{"apiGroups", Json::array({kind.group})},
          {"apiVersions", Json::array({kind.version})},
          {"resources", std::move(resources)},
          {"operations", std::move(operations)},
          {"scope", "*"}};
}

Json configuration(const char* kind, const char* path, Json rules, const WebhookRoute& route) {
  // Skip kube-system and oncue's namespace, so that an outage of oncue cannot block its own repair.
  const Json elsewhere{{"key", names::namespace_name_label},
                       {"operator", "NotIn"},
                       {"values", Json::array({"kube-system", route.namespace_name})}};
  // oncue validates its own status writes before it sends them, which saves a webhook call for each admission.
  const Json from_others{
      {"name", "not-own-status"},
      {"expression", fmt::format("!has(request.subResource) || request.subResource != 'status' || "
                                 "request.userInfo.username != 'system:serviceaccount:{}:{}'",
                                 route.namespace_name, deployment_name)}};
  Json hook{{"name", fmt::format("{}.oncue.kueue.x-k8s.io", path + 1)},
            {"admissionReviewVersions", Json::array({"v1"})},
            {"clientConfig", route.client_config(path)},
            {"failurePolicy", "Fail"},
            {"sideEffects", "None"},
            {"namespaceSelector", {{"matchExpressions", Json::array({elsewhere})}}},
            {"rules", std::move(rules)}};
  const Json queued_resize{
      {"name", "resize-of-queued-pod"},
      {"expression", fmt::format("!has(request.subResource) || request.subResource != 'resize' || "
                                 "(has(object.metadata.annotations) && '{}' in object.metadata.annotations)",
                                 names::workload_annotation)}};
  const Json not_own_edit{
      {"name", "not-own-edit"},
      {"expression", fmt::format("request.operation == 'CREATE' || "
                                 "request.userInfo.username != 'system:serviceaccount:{}:{}'",
                                 route.namespace_name, deployment_name)}};
  hook["matchConditions"] = std::string_view(path) == "/validate" ? Json::array({from_others, queued_resize})
                                                                  : Json::array({not_own_edit});
  return {{"apiVersion", "admissionregistration.k8s.io/v1"},
          {"kind", kind},
          {"metadata", {{"name", deployment_name}}},
          {"webhooks", Json::array({hook})}};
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

std::vector<Json> webhook_configurations(const WebhookRoute& route, const JobKinds& kinds) {
  const auto& job = *find_kind("Job");
  auto validated = Json::array({rule(job, {job.plural}, {"CREATE", "UPDATE"}),
                                rule(*find_kind("Workload"), {"workloads/status"}, {"UPDATE"}),
                                rule(*find_kind("Pod"), {"pods/resize"}, {"UPDATE"})});
  for (const auto* kind : custom_kinds())
    validated.push_back(rule(*kind, {kind->plural}, {"CREATE", "UPDATE"}));
  auto mutated = Json::array({rule(job, {job.plural}, {"CREATE", "UPDATE"})});
  const auto add = [&](const Kind& kind, bool changes_edits) {
    validated.push_back(rule(kind, {kind.plural}, {"CREATE", "UPDATE"}));
    mutated.push_back(changes_edits ? validated.back() : rule(kind, {kind.plural}, {"CREATE"}));
  };
  if (kinds.gates_pods()) add(*find_kind("Pod"), false);
  for (const auto& kind : kinds.all()) add(kind->resource, true);
  return {configuration("MutatingWebhookConfiguration", "/mutate", std::move(mutated), route),
          configuration("ValidatingWebhookConfiguration", "/validate", std::move(validated), route)};
}

}  // namespace oncue
