#include "core/topology/node_needs.hpp"

#include <algorithm>

namespace oncue {

NodeNeeds NodeNeeds::of(const PodSpec& pod, const std::optional<TopologyRequest>& request) {
  NodeNeeds needs{pod_requests(pod), pod.node_selector, pod.required_terms(), pod.tolerations};
  needs.requests["pods"] = Quantity::of(1);
  needs.ports = host_ports(pod);
  if (request && (!request->required.empty() || !request->preferred.empty() ||
                  request->unconstrained.has_value() || !slice_layers(request).empty())) {
    needs.topology = {.required = request->required,
                      .preferred = request->preferred,
                      .pod_set_group_name = request->pod_set_group_name,
                      .podset_slice_required_topology_constraints = slice_layers(request)};
  }
  return needs;
}

bool NodeNeeds::selects(const Node& node) const {
  const auto& labels = node.metadata.labels;
  const auto by_label = [&](const Requirement& each) { return each.met_by(labels); };
  const auto by_field = [&](const Requirement& each) {
    return each.met_by({{"metadata.name", node.metadata.name}});
  };
  const auto holds = [&](const NodeSelectorTerm& term) {
    return term != NodeSelectorTerm{} && std::ranges::all_of(term.match_expressions, by_label) &&
           std::ranges::all_of(term.match_fields, by_field);
  };
  return has_labels(labels, selector) && (affinity.empty() || std::ranges::any_of(affinity, holds));
}

bool NodeNeeds::shares_group_with(const NodeNeeds& other) const {
  return topology && other.topology && !topology->pod_set_group_name.empty() &&
         topology->pod_set_group_name == other.topology->pod_set_group_name;
}

bool requests_topology(const Labels& annotations) {
  return annotations.contains(names::required_topology_annotation) ||
         annotations.contains(names::preferred_topology_annotation) ||
         annotations.contains(names::unconstrained_topology_annotation);
}

std::vector<SliceConstraint> slice_layers(const std::optional<TopologyRequest>& request) {
  if (!request) return {};
  const auto& layers = request->podset_slice_required_topology_constraints;
  if (!layers.empty() || request->pod_set_slice_required_topology.empty()) return layers;
  return {{request->pod_set_slice_required_topology, request->pod_set_slice_size.value_or(1)}};
}

bool has_labels(const Labels& labels, const Labels& wanted) { return std::ranges::includes(labels, wanted); }

}  // namespace oncue
