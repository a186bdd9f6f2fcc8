#pragma once

#include <functional>

#include "core/explain/explanation.hpp"

// Lets `oncue explain` work for a user whose RBAC rules do not allow listing every kind.
namespace oncue {

/// Whether objects of `kind` can affect admission, and so are worth listing. `view` must already have the kinds
/// that come before it in `ClusterView::kinds`.
bool bears_on_decisions(std::string_view kind, const ClusterView& view);

/// Adds placeholders to `view` for objects that could not be listed, where possible, and returns how much can
/// then be explained. `saw_all` tells whether a kind was listed in full.
Visibility cover_blind_spots(ClusterView& view, const std::function<bool(std::string_view)>& saw_all);

}  // namespace oncue
