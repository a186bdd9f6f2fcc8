#include "core/schema/versions.hpp"

#include <array>

#include <fmt/core.h>

#include "core/model/workload.hpp"
#include "core/schema/assignment_slices.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"

namespace oncue {
namespace {

struct Renaming {
  const char* kind;
  const char* part;
  const char* older;
  const char* newer;
};

constexpr std::array renamings{Renaming{"ClusterQueue", "spec", "cohort", "cohortName"},
                               Renaming{"LocalQueue", "status", "flavorUsage", "flavorsUsage"},
                               Renaming{"Workload", "status", "accumulatedPastExexcutionTimeSeconds",
                                        "accumulatedPastExecutionTimeSeconds"}};

struct PrioritySource {
  const char* source;
  const char* group;
  const char* kind;
};

constexpr std::array priority_sources{
    PrioritySource{"kueue.x-k8s.io/workloadpriorityclass", names::kueue_group, "WorkloadPriorityClass"},
    PrioritySource{"scheduling.k8s.io/priorityclass", "scheduling.k8s.io", "PriorityClass"}};

/// Null if the document has no such object.
Json* part_of(Json& document, const char* name) {
  return member(document, name).is_object() ? &document[name] : nullptr;
}

/// Removes a member, and returns it.
Json take(Json* object, const char* name) {
  if (!object) return {};
  auto value = member(*object, name);
  object->erase(name);
  return value;
}

void for_each_placement(Json& workload, void (*convert)(Json&)) {
  if (!at_path(workload, "status.admission.podSetAssignments").is_array()) return;
  for (auto& assignment : workload["status"]["admission"]["podSetAssignments"]) {
    if (auto* placed = part_of(assignment, "topologyAssignment")) convert(*placed);
  }
}

void require_valid(const Findings& findings) {
  if (findings.errors.empty()) return;
  throw BadInput(
      fmt::format("topologyAssignment: {}: {}", findings.errors[0].field, findings.errors[0].message));
}

void compact_domains(Json& placed) {
  Findings findings;
  conform(placed, type_named("v1beta1.TopologyAssignment"), nullptr, findings);
  require_valid(findings);
  Placement placement{placed["levels"]};
  for (const auto& domain : placed["domains"]) {
    placement.domains.push_back({domain["values"], domain["count"]});
    if (domain["values"].size() != placement.levels.size())
      throw BadInput("topologyAssignment: each domain must have a value for each level");
  }
  placed = encode(compact(placement));
}

void expand_domains(Json& placed) {
  Findings findings;
  conform(placed, type_named("TopologyAssignment"), nullptr, findings);
  require_valid(findings);
  const auto assignment = decode_assignment(placed);
  check_assignment_slices(assignment, "topologyAssignment", findings);
  require_valid(findings);
  placed.erase("slices");
  auto& domains = placed["domains"] = Json::array();
  for (const auto& [path, pods] : expand(assignment).domains)
    domains.push_back({{"values", path}, {"count", pods}});
}

void upgrade_queue(Json& spec) {
  const auto checks = take(&spec, "admissionChecks");
  if (!checks.empty() && spec.contains("admissionChecksStrategy")) {
    throw BadInput("spec.admissionChecks: give either this or spec.admissionChecksStrategy");
  }
  for (const auto& name : checks)
    spec["admissionChecksStrategy"]["admissionChecks"].push_back({{"name", name}});
  auto* fungibility = part_of(spec, "flavorFungibility");
  for (const auto& [field, word] : {std::pair{"whenCanBorrow", "Borrow"}, {"whenCanPreempt", "Preempt"}}) {
    if (fungibility && member(*fungibility, field) == word) (*fungibility)[field] = "MayStopSearch";
  }
}

void upgrade_worker(Json& spec) {
  auto source = Json::object();
  for (const auto* name : {"kubeConfig", "clusterProfileRef"}) {
    if (auto value = take(&spec, name); !value.is_null()) source[name] = std::move(value);
  }
  // Kueue's v1beta1 requires a kubeConfig, so a cluster with a ClusterProfile has an empty one there.
  if (source.contains("clusterProfileRef") && text_of(at_path(source, "kubeConfig.location")).empty())
    source.erase("kubeConfig");
  spec["clusterSource"] = std::move(source);
}

void upgrade(Json& document, const std::string& kind) {
  auto* spec = part_of(document, "spec");
  if (kind == "ClusterQueue") take(part_of(document, "status"), "pendingWorkloadsStatus");
  if (kind == "ClusterQueue" && spec) upgrade_queue(*spec);
  if (kind == "LocalQueue") take(part_of(document, "status"), "flavors");
  if (kind == "AdmissionCheck") take(spec, "retryDelayMinutes");
  if (kind == "MultiKueueCluster" && spec) upgrade_worker(*spec);
  if (kind != Workload::kind) return;
  const auto name = take(spec, "priorityClassName");
  const auto source = take(spec, "priorityClassSource");
  for (const auto& each : priority_sources) {
    if (spec && source == each.source)
      (*spec)["priorityClassRef"] = {{"group", each.group}, {"kind", each.kind}, {"name", name}};
  }
  for_each_placement(document, compact_domains);
}

void downgrade_workload(Json& document) {
  const auto reference = take(part_of(document, "spec"), "priorityClassRef");
  for (const auto& each : priority_sources) {
    if (member(reference, "kind") != each.kind) continue;
    document["spec"].update(
        {{"priorityClassSource", each.source}, {"priorityClassName", member(reference, "name")}});
  }
  for_each_placement(document, expand_domains);
}

void downgrade(Json& document, const std::string& kind) {
  auto* spec = part_of(document, "spec");
  if (kind == Workload::kind) downgrade_workload(document);
  if (kind == "MultiKueueConfig") take(spec, "quotaManagement");
  if (kind != "MultiKueueCluster") return;
  if (const auto source = take(spec, "clusterSource"); source.is_object()) spec->update(source);
}

}  // namespace

Json converted(Json document, const std::string& api_version) {
  const auto& present = member(document, "apiVersion");
  if (present == api_version) return document;
  const bool up = present == older_api_version && api_version == names::kueue_api_version;
  if (!up && (present != names::kueue_api_version || api_version != older_api_version)) {
    throw BadInput(fmt::format("{:.80} cannot be converted to {:.80}", to_text(present), api_version));
  }
  const auto kind = text_of(member(document, "kind"));
  for (const auto& each : renamings) {
    auto value = kind == each.kind ? take(part_of(document, each.part), up ? each.older : each.newer) : Json();
    if (!value.is_null()) document[each.part][up ? each.newer : each.older] = std::move(value);
  }
  up ? upgrade(document, kind) : downgrade(document, kind);
  document["apiVersion"] = api_version;
  return document;
}

}  // namespace oncue
