#pragma once

#include "core/scheduling/nomination.hpp"

namespace oncue {

/// Gives each pod set, at its entry of `counts`, one flavor from each resource group that it uses. It names no
/// victims: a choice that needs any comes back as Blocked.
Nomination choose_flavors(const Contender& contender, const std::vector<std::int32_t>& counts,
                          const SearchStarts& starts, Horizon horizon);

}  // namespace oncue
