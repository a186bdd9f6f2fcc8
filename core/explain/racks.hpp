#pragma once

#include "core/explain/viewer.hpp"

namespace oncue {

/// A domain of the lowest level above the hosts, in one flavor. If the Topology has only hosts, it is a host.
struct Rack {
  struct Placed {
    Key workload;
    std::string cluster_queue;
    std::int32_t pods = 0;
    Quantity amount;
  };

  std::string flavor;
  /// Its label values, from the widest level.
  DomainPath path;
  /// The one that the amounts are of.
  std::string resource;
  std::size_t nodes = 0;
  /// Cordoned, or not Ready.
  std::vector<std::string> nodes_out;
  Quantity allocatable;
  Quantity in_service;
  std::vector<Placed> placed;
};

/// Of the flavors that the viewer can use. The workloads in them may be anyone's.
std::vector<Rack> racks_of(const ClusterView& view, const Viewer& viewer);

}  // namespace oncue
