#include "core/scheduling/flavor_match.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "core/model/lookup.hpp"

namespace oncue {
namespace {

bool may_select(const PodSetFootprint& pods, const Labels& labels) {
  const auto agrees = [&](const auto& wanted) {
    const auto* value = lookup(labels, wanted.first);
    return !value || *value == wanted.second;
  };
  const auto may_hold = [&](const NodeSelectorTerm& term) {
    return std::ranges::all_of(term.match_expressions, [&](const Requirement& requirement) {
      return !labels.contains(requirement.key) || requirement.met_by(labels);
    });
  };
  return std::ranges::all_of(pods.node_selector, agrees) &&
         (pods.affinity.empty() || std::ranges::any_of(pods.affinity, may_hold));
}

}  // namespace

std::optional<std::string> mismatch(const PodSetFootprint& pods, const ResourceFlavor& flavor) {
  auto tolerations = pods.tolerations;
  tolerations.insert(tolerations.end(), flavor.spec.tolerations.begin(), flavor.spec.tolerations.end());
  if (const auto* taint = repelling_taint(flavor.spec.node_taints, tolerations)) {
    return fmt::format("untolerated taint {}={}:{} in flavor {}", taint->key, taint->value, taint->effect,
                       flavor.metadata.name);
  }
  if (may_select(pods, flavor.spec.node_labels)) return std::nullopt;
  return fmt::format("flavor {} doesn't match node affinity", flavor.metadata.name);
}

}  // namespace oncue
