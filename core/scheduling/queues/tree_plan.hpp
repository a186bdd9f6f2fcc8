#pragma once

#include <set>

#include "core/quota/catalog.hpp"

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
    Ref<PendingReason> closed;
    /// Of its flavors: those with a topology, and those whose nodes a check provisions.
    std::set<std::string> placed_flavors;
    std::set<std::string> provisioned_flavors;

    Subject subject() const { return {queue ? ClusterQueue::kind : Cohort::kind, {.name = name}}; }
  };

  /// The root comes first, and every parent before its children.
  std::vector<Member> members;
  std::map<std::string, Ref<ResourceFlavor>> flavors;
  std::set<std::string> held_flavors;
};

/// The tree of a ClusterQueue or a cohort, if it has one. A queue under a cycle of cohorts is a tree by itself,
/// and is closed.
std::optional<TreePlan> plan_tree(const Catalog& catalog, const Subject& member);

/// The ClusterQueues and cohorts that are among the edited objects, or that name them directly or through
/// others.
std::set<Subject> members_affected(const Catalog& catalog, const std::set<Subject>& edited);

}  // namespace oncue
