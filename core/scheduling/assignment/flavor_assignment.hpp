#pragma once

#include "core/scheduling/assignment/nomination.hpp"

namespace oncue {

/// Pairs of a pod set's index and a flavor whose nodes had no room for it.
using ExcludedFlavors = std::set<std::pair<std::size_t, std::string>>;

/// Gives each pod set, with the number of pods in `counts`, one flavor from each resource group that it uses.
/// It chooses no victims: a choice that needs preemption comes back as `Mode::Blocked`.
Nomination choose_flavors(const CycleState& cycle, const std::vector<std::int32_t>& counts,
                          const SearchStarts& starts, const ExcludedFlavors& excluded, Horizon horizon);

}  // namespace oncue
