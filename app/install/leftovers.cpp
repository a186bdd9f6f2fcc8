#include "app/install/leftovers.hpp"

#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_key.hpp"
#include "core/model/all_kinds.hpp"
#include "core/model/elastic.hpp"
#include "core/schema/codec.hpp"

namespace oncue {
namespace {

bool is_own_gate(const Json& gate) {
  const auto& name = member(gate, "name");
  return name == names::admission_gate || name == names::topology_gate || name == names::elastic_gate;
}

bool is_own_finalizer(const Json& finalizer) {
  return finalizer == names::in_use_finalizer || finalizer == names::managed;
}

/// Sets the list at `path` in `patch`, if `object` has items there that must go.
void drop_items(const Json& object, const char* path, bool (*must_go)(const Json&), Json& patch) {
  const Json::json_pointer pointer(path);
  if (!object.contains(pointer)) return;
  auto kept = object.at(pointer).get<std::vector<Json>>();
  if (std::erase_if(kept, must_go) > 0) patch[pointer] = kept;
}

}  // namespace

QueuedJobs find_queued_jobs(ApiClient& client) {
  std::set<std::string> running;
  std::set<std::string> suspended;
  std::set<std::string> gated_pods;
  std::set<std::string> with_gated_template;
  std::set<std::string> dispatched;
  std::set<std::string> leased;
  for_each_item(client, path_of(*find_kind(Workload::kind), {}), [&](const Json& item) {
    const auto workload = Change{decode_text(Workload::kind, to_text(item))}.as<Workload>();
    const auto& [metadata, spec, status] = *workload;
    if (status.finished() || metadata.owner_references.empty()) return;
    const auto& owner = metadata.owner_references.front();
    const bool gates_pods = owner.kind == Pod::kind || !metadata.controller();
    const auto title = Subject{owner.kind, {metadata.namespace_, owner.name}}.text();
    const bool runs = status.admitted() && !status.evicted();
    if (runs || !gates_pods) (runs ? running : suspended).insert(title);
    if (!status.cluster_name.empty()) {
      dispatched.insert(title);
      if (holds(status.conditions, names::fenced)) leased.insert(title);
    } else if (is_elastic(metadata) || (runs && !gates_pods && status.admission->has_topology())) {
      with_gated_template.insert(title);
    }
  });
  // An elastic job runs while its larger slice waits.
  for (const auto& title : running) suspended.erase(title);
  for_each_item(client, path_of(*find_kind(Pod::kind), {}), [&](const Json& pod) {
    const auto& gates = at_path(pod, "spec.schedulingGates");
    if (std::any_of(gates.begin(), gates.end(), is_own_gate) &&
        at_path(pod, "metadata.deletionTimestamp").is_null())
      gated_pods.insert(Subject{Pod::kind, key_in(pod)}.text());
  });
  const auto listed = [](const std::set<std::string>& all) { return std::vector(all.begin(), all.end()); };
  return {listed(running),    listed(suspended), listed(gated_pods), listed(with_gated_template),
          listed(dispatched), listed(leased)};
}

std::size_t remove_finalizers_and_gates(ClusterEditor& editor) {
  std::size_t count = 0;
  for (const auto name : {Pod::kind, Workload::kind, ClusterQueue::kind, ResourceFlavor::kind, Topology::kind,
                          AdmissionCheck::kind}) {
    const auto& kind = *find_kind(name);
    for_each_item(editor.client(), path_of(kind, {}), [&](const Json& object) {
      Json patch;
      drop_items(object, "/metadata/finalizers", is_own_finalizer, patch);
      drop_items(object, "/spec/schedulingGates", is_own_gate, patch);
      if (patch.is_null()) return;
      patch["metadata"]["resourceVersion"] = at_path(object, "metadata.resourceVersion");
      const auto key = key_in(object);
      editor.patch(path_of(kind, {key.namespace_}), key.name, patch);
      ++count;
    });
  }
  return count;
}

void clear_own_reclaimable_pods(ClusterEditor& editor) {
  const auto& kind = *find_kind(Workload::kind);
  for_each_item(editor.client(), path_of(kind, {}), [&](const Json& item) {
    if (at_path(item, "status.reclaimablePods").empty()) return;
    const auto workload = Change{decode_text(Workload::kind, to_text(item))}.as<Workload>();
    const auto& [metadata, spec, status] = *workload;
    if (!status.reserved() || status.finished() || metadata.owner_references.empty()) return;
    const bool of_a_set = !metadata.controller() && metadata.owner_references.front().kind != Pod::kind;
    const auto is_partial = [&admission = *status.admission](const PodSet& pod_set) {
      const auto* given = named(admission.pod_set_assignments, pod_set.name);
      return pod_set.min_count && given && given->count.value_or(pod_set.count) < pod_set.count;
    };
    if (of_a_set || std::ranges::any_of(spec.pod_sets, is_partial))
      editor.patch_status(path_of(kind, {metadata.namespace_}), metadata.name, {{"reclaimablePods", nullptr}});
  });
}

void clear_workers_of_evicted(ClusterEditor& editor) {
  const auto& kind = *find_kind(Workload::kind);
  for_each_item(editor.client(), path_of(kind, {}), [&](const Json& item) {
    const auto is = [&](const char* type) {
      return at_path(item, fmt::format("status.conditions[{}].status", type)) == "True";
    };
    if (at_path(item, "status.clusterName").is_null() || !is(names::evicted) || is(names::finished)) return;
    const auto key = key_in(item);
    editor.patch_status(path_of(kind, {key.namespace_}), key.name, {{"clusterName", nullptr}});
  });
}

void migrate_storage(ClusterEditor& editor, const Json& definition) {
  const auto& kind = *find_kind(text_of(at_path(definition, "spec.names.kind")));
  if (at_path(definition, "status.storedVersions") == Json::array({kind.version})) return;
  for_each_item(editor.client(), path_of(kind, {}), [&](const Json& object) {
    const auto key = key_in(object);
    editor.patch(path_of(kind, {key.namespace_}), key.name, Json::object());
  });
}

}  // namespace oncue
