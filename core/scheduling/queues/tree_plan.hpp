#pragma once

#include <set>

#include "core/quota/catalog.hpp"

namespace oncue {

/// The structure of a cohort tree as the `Catalog` describes it, from which a `CohortTree` is built. A
/// ClusterQueue without a cohort is a tree by itself.
struct TreePlan {
  struct Member {
    std::string name;
    std::optional<std::size_t> parent;
    /// Both are null for an implicit cohort, which has no Cohort object.
    Ref<ClusterQueue> queue;
    Ref<Cohort> cohort;
    /// Why this ClusterQueue admits nothing. Null if it is active.
    Ref<PendingReason> closed;
    /// The queue's flavors that have a topology, and those among them whose Nodes are not known when quota is
    /// reserved, because they are provisioned later or are in a worker cluster.
    std::set<std::string> placed_flavors;
    std::set<std::string> delayed_flavors;
    bool dispatches = false;
    TimePolicy time_policy;

    Subject subject() const { return {queue ? ClusterQueue::kind : Cohort::kind, {.name = name}}; }
  };

  /// The root comes first, and every parent before its children.
  std::vector<Member> members;
  std::map<std::string, Ref<ResourceFlavor>> flavors;
  std::set<std::string> held_flavors;
};

/// The tree of a ClusterQueue or a cohort, if it has one. A ClusterQueue whose cohorts form a cycle is a tree
/// by itself, and admits nothing.
std::optional<TreePlan> plan_tree(const Catalog& catalog, const Subject& member);

/// The ClusterQueues and cohorts that are among the edited objects, or that name them directly or through
/// others.
std::set<Subject> members_affected(const Catalog& catalog, const std::set<Subject>& edited);

}  // namespace oncue
