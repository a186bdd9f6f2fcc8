#pragma once

#include <variant>

#include "core/model/flavor_problem.hpp"
#include "core/topology/domain_tree.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

/// A topology request, in the level numbers of one tree. The widest level is 0.
struct TopologyShape {
  enum class Closeness { Required, Preferred, Unconstrained };

  Closeness closeness = Closeness::Unconstrained;
  /// Where the search starts.
  std::size_t level = 0;
  /// The level at which one domain holds each of the largest slices. Without slices, a pod is one.
  std::size_t slice_level = 0;
  /// By level: a domain there gets a multiple of this many pods.
  std::vector<std::int64_t> units;
};

/// The shape, or why the tree cannot give it. Without a request the pods are unconstrained.
std::variant<FlavorProblem, TopologyShape> shape_in(const DomainTree& tree,
                                                    const std::optional<TopologyRequest>& request);

}  // namespace oncue
