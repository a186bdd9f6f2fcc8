#pragma once

#include "core/scheduling/assignment/nomination.hpp"

namespace oncue {

/// The flavors in which a pod set, by its position, has found no nodes.
using ExcludedFlavors = std::set<std::pair<std::size_t, std::string>>;

/// Gives each pod set, at its entry of `counts`, one flavor from each resource group that it uses. It names no
/// victims: a choice that needs any comes back as Blocked.
Nomination choose_flavors(const CycleState& cycle, const std::vector<std::int32_t>& counts,
                          const SearchStarts& starts, const ExcludedFlavors& excluded, Horizon horizon);

}  // namespace oncue
