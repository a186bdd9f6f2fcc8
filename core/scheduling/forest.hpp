#pragma once

#include "core/scheduling/catalog.hpp"

namespace oncue {

/// A cohort tree as the catalog describes it. A ClusterQueue without a cohort is a tree by itself.
struct TreePlan {
  struct Member {
    std::string name;
    std::optional<std::size_t> parent;
    /// Both are null for a cohort that is only named.
    Ref<ClusterQueue> queue;
    Ref<Cohort> cohort;
    /// Why this queue admits nothing, if so.
    std::optional<Cause> closed;
  };

  /// The root comes first, and every parent before its children.
  std::vector<Member> members;
  std::map<std::string, Ref<ResourceFlavor>> flavors;
  /// Equal for two plans that decide alike.
  std::string signature;
};

/// A queue under a cycle of cohorts is a tree by itself too, and is closed.
std::vector<TreePlan> plan_forest(const Catalog& catalog);

}  // namespace oncue
