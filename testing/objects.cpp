#include "testing/objects.hpp"

#include <fmt/core.h>

#include "core/job_kinds/job_kinds.hpp"
#include "core/schema/yaml.hpp"
#include "core/validation/admission.hpp"

namespace oncue::test {

Json yaml(const std::string& text) { return parse_yaml_document(text); }

Json merged(Json base, const std::string& patch) {
  base.merge_patch(yaml(patch));
  return base;
}

Json document(std::string_view kind, const std::string& name, const Json& body) {
  const auto& row = *find_kind(kind);
  Json whole{{"apiVersion", row.api_version}, {"kind", row.name}, {"metadata", {{"name", name}}}};
  if (row.namespaced) whole["metadata"]["namespace"] = "default";
  whole.merge_patch(body);
  return whole;
}

Object admitted(Json document) {
  auto& metadata = document["metadata"];
  metadata.emplace("uid", "uid-" + text_of(metadata["name"]));
  metadata.emplace("resourceVersion", "1");
  metadata.emplace("generation", 1);
  metadata.emplace("creationTimestamp", "2026-01-01T00:00:00Z");
  const Configuration configuration;
  const JobKinds kinds(configuration);
  Findings findings;
  auto object = admit_document(*find_kind(text_of(document["kind"])), document, nullptr,
                               {.configuration = configuration, .kinds = &kinds}, findings);
  if (!findings.unknown_fields.empty()) throw BadInput(findings.unknown_fields.front().text());
  if (!object) throw BadInput(findings.errors.front().field + ": " + findings.errors.front().message);
  return *object;
}

Json cpu_queue(int cores, const std::string& spec) {
  const auto base =
      yaml(fmt::format("{{namespaceSelector: {{}}, resourceGroups: [{{coveredResources: [cpu], flavors: "
                       "[{{name: standard, resources: [{{name: cpu, nominalQuota: {}}}]}}]}}]}}",
                       cores));
  return {{"spec", merged(base, spec)}};
}

Json leading_to(const std::string& cluster_queue) { return {{"spec", {{"clusterQueue", cluster_queue}}}}; }

Json pod_template(const std::string& requests) {
  return yaml("spec: {restartPolicy: Never, containers: [{name: main, image: busybox, resources: {requests: " +
              requests + "}}]}");
}

Json cpu_workload(const std::string& queue, int cores, int priority) {
  const Json pod_set{{"template", pod_template(fmt::format("{{cpu: {}}}", cores))}};
  return {{"spec", {{"queueName", queue}, {"priority", priority}, {"podSets", Json::array({pod_set})}}}};
}

Json cpu_job(const std::string& queue, int cores, const std::string& more) {
  return merged({{"metadata", {{"labels", {{names::queue_label, queue}}}}},
                 {"spec", {{"template", pod_template(fmt::format("{{cpu: {}}}", cores))}}}},
                more);
}

std::string state_of(const Conditions& conditions, std::string_view type) {
  const auto* condition = find_condition(conditions, type);
  return condition ? condition->status + " " + condition->reason : "absent";
}

std::string message_of(const Conditions& conditions, std::string_view type) {
  const auto* condition = find_condition(conditions, type);
  return condition ? condition->message : "";
}

}  // namespace oncue::test
