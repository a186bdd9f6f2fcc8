#pragma once

#include "core/model/flavor_problem.hpp"
#include "core/topology/booking.hpp"
#include "core/topology/node_needs.hpp"

// Placing a whole admission. `needs` has an entry for each of its pod sets, in the same order.
namespace oncue {

/// A pod set, or a group's leader and workers, that is placed in one search. Members are positions in the
/// admission.
struct Gang {
  const DomainTree* tree = nullptr;
  std::size_t workers = 0;
  std::optional<std::size_t> leader;

  std::vector<std::size_t> members() const {
    return leader ? std::vector{workers, *leader} : std::vector{workers};
  }
};

/// Those whose flavor has a topology.
std::vector<Gang> gangs_of(const NodeCache& node_cache, const Admission& admission,
                           const std::vector<NodeNeeds>& needs);

/// With the node labels and the tolerations that each pod set gets from its flavors that have no topology.
std::vector<NodeNeeds> with_plain_flavors(const NodeCache& node_cache, const Admission& admission,
                                          std::vector<NodeNeeds> needs);

/// Why a gang found no room.
struct Shortage {
  Gang gang;
  FlavorProblem problem;
};

/// What becomes of the placements that an admission has. Those that are kept must be booked.
enum class Existing { Replace, Keep };

/// Gives a placement to each gang that is not delayed. After a shortage only some have one.
std::optional<Shortage> place(NodeCache& node_cache, Admission& admission, const std::vector<NodeNeeds>& needs,
                              View view, Existing existing = Existing::Replace);

/// Whether the placements that an admission has would fit, if they were booked now.
bool placements_fit(NodeCache& node_cache, const Admission& admission, const std::vector<NodeNeeds>& needs,
                    View view);

/// Books the placements of a workload's admission, and the room of `earlier` ones that it has left. No domain
/// is booked for more pods than its pod set still needs.
Booking book(NodeCache& node_cache, const Key& workload, const Admission& admission,
             const std::vector<NodeNeeds>& needs, Booking::Presence presence,
             const std::vector<Admission>& earlier = {});

}  // namespace oncue
