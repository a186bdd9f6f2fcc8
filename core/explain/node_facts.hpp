#pragma once

#include "core/explain/cluster_view.hpp"

// What the Nodes of a view mean for a flavor, or for one workload.
namespace oncue {

/// The Nodes that have the flavor's `nodeLabels`.
std::vector<Ref<Node>> nodes_of(const ClusterView& view, const ResourceFlavor& flavor);
/// The flavors of a ClusterQueue that have a Topology.
std::vector<Ref<ResourceFlavor>> placed_flavors_of(const ClusterView& view, const std::string& cluster_queue);

/// A Node that takes none of a workload's new Pods, and why.
struct Outage {
  Ref<Node> node;
  /// The taints that keep the Pods out, apart from those that Kubernetes sets for a cordon or a failure.
  std::vector<Taint> taints;
  /// One of `taints` is on some Node that is otherwise in service, so it is probably there to stay.
  bool is_lasting = false;

  /// The Node without all that.
  Ref<Node> restored() const;
  /// Such as "cordoned" or "not Ready and tainted example.com/repair".
  std::string state() const;
};

/// Of the flavors in which the workload would be placed. The lasting ones come last, and the Nodes of one
/// domain together.
std::vector<Outage> outages_for(const ClusterView& view, const std::string& cluster_queue,
                                const Footprint& footprint);
/// Such as "Nodes a and b are cordoned; Node c is not Ready".
std::string describe(const std::vector<Outage>& outages);
/// Such as "uncordon Nodes a and b, and repair Node c".
std::string how_to_end(const std::vector<Outage>& outages);

/// A Pod asks for more of a resource than any one Node of a flavor has.
struct OversizedPod {
  std::string flavor;
  std::string resource;
  Quantity requested;
  Quantity largest;
};

/// Empty also if the flavor has no Nodes.
std::optional<OversizedPod> oversized_in(const ClusterView& view, const std::string& flavor,
                                         const Resources& pod_requests);
std::string describe(const OversizedPod& pod);

/// A Node that an admitted workload runs or is placed on, and that is not Ready.
struct FailedNode {
  std::string name;
  std::optional<Time> since;
};

std::vector<FailedNode> failed_nodes_of(const ClusterView& view, const Workload& workload);

}  // namespace oncue
