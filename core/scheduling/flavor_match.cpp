#include "core/scheduling/flavor_match.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/model/lookup.hpp"
#include "core/topology/gauge.hpp"
#include "core/topology/shape.hpp"

namespace oncue {
namespace {

bool may_select(const NodeNeeds& pods, const Labels& labels) {
  const auto agrees = [&](const auto& wanted) {
    const auto* value = lookup(labels, wanted.first);
    return !value || *value == wanted.second;
  };
  const auto may_hold = [&](const NodeSelectorTerm& term) {
    return std::ranges::all_of(term.match_expressions, [&](const Requirement& requirement) {
      return !labels.contains(requirement.key) || requirement.met_by(labels);
    });
  };
  return std::ranges::all_of(pods.selector, agrees) &&
         (pods.affinity.empty() || std::ranges::any_of(pods.affinity, may_hold));
}

/// Only the label keys that the flavor sets are compared: about other keys it says nothing.
std::optional<std::string> mismatch(const NodeNeeds& pods, const ResourceFlavor& flavor) {
  const auto tolerations = tolerations_in(flavor, pods);
  if (const auto* taint = repelling_taint(flavor.spec.node_taints, tolerations)) {
    return fmt::format("untolerated taint {}={}:{} in flavor {}", taint->key, taint->value, taint->effect,
                       flavor.metadata.name);
  }
  if (may_select(pods, flavor.spec.node_labels)) return std::nullopt;
  return fmt::format("flavor {} doesn't match node affinity", flavor.metadata.name);
}

/// Pods that ask for no placement are placed only in a queue that has no other flavors. `tree` is null for a
/// flavor without a topology.
std::optional<std::string> topology_mismatch(const NodeNeeds& pods, const std::string& flavor,
                                             const DomainTree* tree, bool only_topology) {
  if (!tree && !pods.topology) return std::nullopt;
  if (!tree) return fmt::format("flavor {} does not support TopologyAwareScheduling", flavor);
  if (!pods.topology && !only_topology) {
    return fmt::format("flavor {} supports only TopologyAwareScheduling, and the pods ask for no topology",
                       flavor);
  }
  const auto shape = shape_in(*tree, pods.topology);
  const auto* problem = std::get_if<std::string>(&shape);
  return problem ? std::optional(*problem) : std::nullopt;
}

}  // namespace

std::optional<std::string> unsuitability(const Queue& queue, const Fleet& fleet, const NodeNeeds& pods,
                                         const std::string& flavor) {
  const auto& plan = queue.tree->plan();
  if (plan.held_flavors.contains(flavor)) return fmt::format("flavor {} is being replaced", flavor);
  const auto problem = topology_mismatch(pods, flavor, fleet.domains(flavor), queue.only_topology);
  return problem ? problem : mismatch(pods, *plan.flavors.at(flavor));
}

}  // namespace oncue
