#pragma once

#include "core/model/nodes.hpp"
#include "core/model/workload.hpp"
#include "core/topology/host_ports.hpp"

namespace oncue {

/// What each pod of a pod set asks of the node that it runs on.
struct NodeNeeds {
  /// As the kubelet counts them: without the mappings and transformations of quota.
  Resources requests;
  Labels selector;
  std::vector<NodeSelectorTerm> affinity;
  std::vector<Toleration> tolerations;
  /// Without the fields that only rank pods, so that it is empty unless a placement is asked for.
  std::optional<TopologyRequest> topology;
  std::vector<HostPort> ports;

  /// `pod` must have its defaults.
  static NodeNeeds of(const PodSpec& pod, const std::optional<TopologyRequest>& request);

  /// Whether the selector and the affinity allow the node.
  bool selects(const Node& node) const;
  bool shares_group_with(const NodeNeeds& other) const;
  auto operator<=>(const NodeNeeds&) const = default;
};

/// The slices of a request, from the largest. Empty if it has none.
std::vector<SliceConstraint> slice_layers(const std::optional<TopologyRequest>& request);

/// Whether a pod's annotations ask for a required, a preferred or an unconstrained topology. Those of every pod
/// that is placed do.
bool states_closeness(const Labels& annotations);

/// Whether `labels` has each of `wanted`.
bool has_labels(const Labels& labels, const Labels& wanted);

}  // namespace oncue
