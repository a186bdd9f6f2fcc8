#include "core/jobs/keyed_lists.hpp"

#include "core/schema/codec.hpp"

namespace oncue {
namespace {

/// Of items with the same `keys`, keeps the last, in the position of the first. Kueue does so for environment
/// variables, and compares the result with the Workload. Without `keys`, an item is its own key.
void merge_repeats(Json& holder, const char* name, std::initializer_list<const char*> keys) {
  if (!member(holder, name).is_array() || holder[name].size() < 2) return;
  std::map<Json, std::size_t> positions;
  auto merged = Json::array();
  for (auto& item : holder[name]) {
    auto key = std::empty(keys) ? item : Json::array();
    for (const auto* field : keys) key.push_back(member(item, field).is_null() ? Json("") : item[field]);
    merged[positions.emplace(std::move(key), merged.size()).first->second] = std::move(item);
  }
  holder[name] = std::move(merged);
}

void merge_ports(Json& container) {
  if (!member(container, "ports").is_array()) return;
  auto& ports = container["ports"];
  for (auto& port : ports) {
    if (text_of(member(port, "protocol")).empty()) port["protocol"] = "TCP";
  }
  const auto all = ports;
  merge_repeats(container, "ports", {"containerPort", "protocol"});
  // Placement must still see every host port, so one that was merged away comes back under its own number.
  for (auto port : all) {
    if (port.value("hostPort", 0) == 0 || std::find(ports.begin(), ports.end(), port) != ports.end()) continue;
    port["containerPort"] = port["hostPort"];
    port.erase("name");
    ports.push_back(std::move(port));
  }
  merge_repeats(container, "ports", {"containerPort", "protocol"});
}

void merge_claims(Json& holder) {
  if (holder.contains("resources")) merge_repeats(holder["resources"], "claims", {"name"});
}

void merge_container(Json& container) {
  merge_repeats(container, "env", {"name"});
  merge_repeats(container, "volumeMounts", {"mountPath"});
  merge_repeats(container, "volumeDevices", {"devicePath"});
  merge_ports(container);
  merge_claims(container);
  if (!container.contains("restartPolicyRules")) return;
  for (auto& rule : container["restartPolicyRules"]) {
    if (rule.contains("exitCodes")) merge_repeats(rule["exitCodes"], "values", {});
  }
}

}  // namespace

// Repeated containers and `resourceClaims` stay. No Pod may have them, and dropping one would lower the charge.
PodTemplateSpec with_unique_keys(const PodTemplateSpec& pods) {
  auto document = encode(pods);
  if (!document.contains("spec")) return pods;
  auto& spec = document["spec"];
  for (const auto* list : {"containers", "initContainers", "ephemeralContainers"}) {
    if (!spec.contains(list)) continue;
    for (auto& container : spec[list]) merge_container(container);
  }
  for (const auto* list : {"imagePullSecrets", "volumes", "schedulingGates"})
    merge_repeats(spec, list, {"name"});
  merge_repeats(spec, "hostAliases", {"ip"});
  merge_repeats(spec, "topologySpreadConstraints", {"topologyKey", "whenUnsatisfiable"});
  merge_claims(spec);
  return decode_template(document);
}

}  // namespace oncue
