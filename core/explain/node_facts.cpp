#include "core/explain/node_facts.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"
#include "core/explain/target.hpp"
#include "core/topology/domain_capacity.hpp"

namespace oncue {
namespace {

bool follows_node_state(const Taint& taint) {
  return contains(std::array{"node.kubernetes.io/unschedulable", "node.kubernetes.io/not-ready",
                             "node.kubernetes.io/unreachable"},
                  taint.key);
}

/// Empty if the Node takes the Pods of some pod set, or if none of them selects it.
std::optional<Outage> outage_of(const Ref<Node>& node, const ResourceFlavor& flavor,
                                const Footprint& footprint) {
  std::optional<Outage> least;
  for (const auto& needs : footprint.needs()) {
    if (!needs.selects(*node)) continue;
    const auto tolerations = tolerations_in(flavor, needs);
    Outage outage{node};
    std::ranges::copy_if(node->spec.taints, std::back_inserter(outage.taints), [&](const Taint& taint) {
      return !follows_node_state(taint) && repelling_taint({taint}, tolerations);
    });
    if (!least || outage.taints.size() < least->taints.size()) least = std::move(outage);
  }
  return least && least->taints.empty() && node->takes_pods() ? std::nullopt : least;
}

std::vector<std::string> domain_of(const Node& node, const Topology& topology) {
  std::vector<std::string> path;
  path.reserve(topology.spec.levels.size());
  for (const auto& level : topology.spec.levels)
    path.push_back(value_of(node.metadata.labels, level.node_label));
  return path;
}

std::string node_names(std::vector<std::string> all) {
  constexpr std::size_t most_named = 4;
  const auto count = all.size();
  if (count > most_named) {
    all.resize(most_named - 1);
    all.push_back(fmt::format("{} more", count - all.size()));
  }
  return (count == 1 ? "Node " : "Nodes ") + listed_with_and(std::move(all));
}

}  // namespace

std::vector<Ref<Node>> nodes_of(const ClusterView& view, const ResourceFlavor& flavor) {
  auto nodes = view.all<Node>();
  std::erase_if(nodes,
                [&](const auto& node) { return !has_labels(node->metadata.labels, flavor.spec.node_labels); });
  return nodes;
}

std::vector<Ref<ResourceFlavor>> placed_flavors_of(const ClusterView& view, const std::string& cluster_queue) {
  std::vector<Ref<ResourceFlavor>> placed;
  const auto queue = value_of(view.catalog.cluster_queues, Key{.name = cluster_queue});
  if (!queue || view.catalog.dispatches(*queue)) return placed;
  for (const auto& name : flavor_names(queue->spec)) {
    auto flavor = value_of(view.catalog.flavors, Key{.name = name});
    if (flavor && view.catalog.topologies.contains({.name = flavor->spec.topology_name}))
      placed.push_back(std::move(flavor));
  }
  return placed;
}

Ref<Node> Outage::restored() const {
  auto whole = *node;
  whole.spec.unschedulable = false;
  std::erase_if(whole.spec.taints,
                [&](const Taint& taint) { return follows_node_state(taint) || contains(taints, taint); });
  set_condition(whole.status.conditions, "Ready", {true}, {}, 0);
  return share(std::move(whole));
}

std::string Outage::state() const {
  std::vector<std::string> states;
  if (node->spec.unschedulable) states.emplace_back("cordoned");
  if (!node->ready()) states.emplace_back("not Ready");
  for (const auto& taint : taints) states.push_back("tainted " + taint.key);
  return listed_with_and(std::move(states));
}

std::vector<Outage> outages_for(const ClusterView& view, const std::string& cluster_queue,
                                const Footprint& footprint) {
  const auto flavors = placed_flavors_of(view, cluster_queue);
  if (flavors.empty()) return {};
  std::set<std::string> in_service;
  for (const auto& node : view.all<Node>()) {
    for (const auto& taint : node->takes_pods() ? node->spec.taints : std::vector<Taint>{})
      in_service.insert(taint.key);
  }
  std::set<std::string> seen;
  std::multimap<std::pair<bool, std::vector<std::string>>, Outage> ordered;
  for (const auto& flavor : flavors) {
    const auto& topology = *view.catalog.topologies.at({.name = flavor->spec.topology_name});
    for (const auto& node : nodes_of(view, *flavor)) {
      auto outage = outage_of(node, *flavor, footprint);
      if (!outage || !seen.insert(node->metadata.name).second) continue;
      const bool is_lasting =
          std::ranges::any_of(outage->taints, [&](const Taint& each) { return in_service.contains(each.key); });
      outage->is_lasting = is_lasting;
      ordered.emplace(std::pair(is_lasting, domain_of(*node, topology)), std::move(*outage));
    }
  }
  std::vector<Outage> outages;
  outages.reserve(ordered.size());
  for (auto& entry : ordered) outages.push_back(std::move(entry.second));
  return outages;
}

std::string describe(const std::vector<Outage>& outages) {
  std::map<std::string, std::vector<std::string>> by_state;
  for (const auto& outage : outages) by_state[outage.state()].push_back(outage.node->metadata.name);
  std::vector<std::string> parts;
  parts.reserve(by_state.size());
  for (const auto& [state, nodes] : by_state)
    parts.push_back(fmt::format("{} {} {}", node_names(nodes), nodes.size() == 1 ? "is" : "are", state));
  return joined(parts, "; ");
}

std::string how_to_end(const std::vector<Outage>& outages) {
  std::map<std::string, std::vector<std::string>> by_step;
  for (const auto& outage : outages) {
    const auto& name = outage.node->metadata.name;
    if (outage.node->spec.unschedulable) by_step["uncordon"].push_back(name);
    if (!outage.node->ready()) by_step["repair"].push_back(name);
    for (const auto& taint : outage.taints)
      by_step[fmt::format("remove the taint {} from", taint.key)].push_back(name);
  }
  std::vector<std::string> steps;
  steps.reserve(by_step.size());
  for (const auto& [step, nodes] : by_step) steps.push_back(step + " " + node_names(nodes));
  return joined(steps, ", and ");
}

std::optional<OversizedPod> oversized_in(const ClusterView& view, const std::string& flavor,
                                         const Resources& pod_requests) {
  const auto object = value_of(view.catalog.flavors, Key{.name = flavor});
  const auto nodes = object ? nodes_of(view, *object) : std::vector<Ref<Node>>{};
  if (nodes.empty()) return std::nullopt;
  std::optional<OversizedPod> found;
  for (const auto& [resource, amount] : pod_requests) {
    Quantity largest;
    for (const auto& node : nodes) largest = std::max(largest, value_of(node->status.allocatable, resource));
    // A device says more than the CPUs that go with it.
    if (amount > largest && (!found || contains(resource, '/'))) found = {flavor, resource, amount, largest};
  }
  return found;
}

std::string describe(const OversizedPod& pod) {
  if (pod.largest.is_zero()) return fmt::format("no Node of flavor {} has any {}", pod.flavor, pod.resource);
  return fmt::format(
      "one pod asks for {} {}, and the largest Node of flavor {} has {}. A pod cannot span Nodes, "
      "so use more pods of at most {} each",
      pod.requested.text(), pod.resource, pod.flavor, pod.largest.text(), pod.largest.text());
}

std::vector<FailedNode> failed_nodes_of(const ClusterView& view, const Workload& workload) {
  std::set<std::string> bound;
  for (const auto& pod : view.all<Pod>(workload.metadata.namespace_)) {
    if (!pod->ended() && workload_of(view, *pod) == workload.metadata.key()) bound.insert(pod->spec.node_name);
  }
  std::set<std::string> hosts;
  for (const auto& assignment : workload.status.admission->pod_set_assignments) {
    const auto placement =
        assignment.topology_assignment ? expand(*assignment.topology_assignment) : Placement{};
    for (const auto& domain : placement.domains) {
      if (placement.by_host()) hosts.insert(domain.path.back());
    }
  }
  std::vector<FailedNode> failed;
  for (const auto& node : view.all<Node>()) {
    if (node->ready() || !(bound.contains(node->metadata.name) ||
                           hosts.contains(value_of(node->metadata.labels, names::hostname_label))))
      continue;
    const auto* ready = find_condition(node->status.conditions, "Ready");
    failed.push_back({node->metadata.name});
    if (ready && ready->last_transition_time != Time{}) failed.back().since = ready->last_transition_time;
  }
  return failed;
}

}  // namespace oncue
