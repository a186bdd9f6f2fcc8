#include "core/scheduling/flavor_match.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/model/lookup.hpp"
#include "core/topology/gauge.hpp"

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

}  // namespace

std::optional<std::string> mismatch(const NodeNeeds& pods, const ResourceFlavor& flavor) {
  const auto tolerations = tolerations_in(flavor, pods);
  if (const auto* taint = repelling_taint(flavor.spec.node_taints, tolerations)) {
    return fmt::format("untolerated taint {}={}:{} in flavor {}", taint->key, taint->value, taint->effect,
                       flavor.metadata.name);
  }
  if (may_select(pods, flavor.spec.node_labels)) return std::nullopt;
  return fmt::format("flavor {} doesn't match node affinity", flavor.metadata.name);
}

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

}  // namespace oncue
