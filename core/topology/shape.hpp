#pragma once

#include <variant>

#include "core/model/flavor_problem.hpp"
#include "core/topology/domain_tree.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {

/// A pod set's `topologyRequest`, with its labels resolved to the level numbers of one `DomainTree`. The widest
/// level is 0.
struct TopologyShape {
  enum class Closeness { Required, Preferred, Unconstrained };

  Closeness closeness = Closeness::Unconstrained;
  /// The level at which the search starts: the required or preferred one, if any.
  std::size_t level = 0;
  /// The level at which each of the largest slices must fit in one domain. Without slices, the lowest level.
  std::size_t slice_level = 0;
  /// By level: a domain there gets a multiple of this many pods.
  std::vector<std::int64_t> units;

  bool is_required() const { return closeness == Closeness::Required; }
  /// Reclaimed pods can leave the last slice short. It gets the room of a whole one.
  std::int64_t in_whole_slices(std::int64_t pods) const {
    return (pods + units.front() - 1) / units.front() * units.front();
  }
  auto operator<=>(const TopologyShape&) const = default;
};

/// The shape, or why the request does not suit the tree's levels. Without a request the pods are unconstrained.
std::variant<FlavorProblem, TopologyShape> shape_in(const DomainTree& tree,
                                                    const std::optional<TopologyRequest>& request);

}  // namespace oncue
