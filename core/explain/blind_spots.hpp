#pragma once

#include <functional>

#include "core/explain/explanation.hpp"

// For a reader who may not see everything.
namespace oncue {

/// Whether a kind is worth reading, given those that come before it in `ClusterView::kinds`.
bool bears_on_decisions(std::string_view kind, const ClusterView& view);

/// Puts stand-ins in the place of what was not seen, where that can be done, and says how much can then be
/// told.
Sight cover_blind_spots(ClusterView& view, const std::function<bool(std::string_view)>& saw_all);

}  // namespace oncue
