#pragma once

#include "core/common/lookup.hpp"
#include "core/scheduling/queues/cohort_tree.hpp"

namespace oncue {

/// Owns the state of every ClusterQueue, and the cohort trees that they form.
///
/// A ClusterQueue that exists is in exactly one tree. One that only a workload names has a state but no tree.
class CohortForest {
 public:
  struct Position {
    std::shared_ptr<CohortTree> tree;
    Account account = 0;
  };

  struct Rebuilt {
    /// The ClusterQueues and cohorts of the trees that were rebuilt, including those that have gone.
    std::set<Subject> members;
    /// A preemptor, or a workload with a promise, has lost the nodes that were kept for it.
    bool freed_nodes = false;
  };

  explicit CohortForest(const Catalog& catalog) : catalog_(catalog) {}

  /// Makes a state without a tree if there is none.
  ClusterQueueState& queue_named(const std::string& name);
  ClusterQueueState* find(const std::string& name) { return lookup(queues_, name); }
  const ClusterQueueState* find(const std::string& name) const { return lookup(queues_, name); }
  std::map<std::string, ClusterQueueState>& queues() { return queues_; }
  /// Forgets a ClusterQueue that does not exist, once no workload is left in it.
  void drop_if_unused(const std::string& name);
  /// Of a ClusterQueue or a cohort. Null if it is in no tree.
  const Position* position_of(const Subject& member) const { return lookup(positions_, member); }

  /// The trees that may promise room on nodes, which they share with all other trees.
  const std::vector<CohortTree*>& promising_nodes() const { return promising_nodes_; }

  /// Notes a change in the catalog. The trees stay as they are until `rebuild`, so that applying a thousand
  /// ClusterQueues rebuilds their tree once.
  void mark_edited(Subject subject) { edited_.insert(std::move(subject)); }
  bool has_edits() const { return !edited_.empty(); }
  /// Rebuilds only the trees that the edits touch, so that inadmissible workloads in the others are not
  /// retried.
  Rebuilt rebuild();

 private:
  void remove_tree_of(const Subject& member, std::set<Subject>& unplaced, Rebuilt& result);
  void add_tree(TreePlan plan);

  const Catalog& catalog_;
  std::map<std::string, ClusterQueueState> queues_;
  /// A tree lives as long as it has a member.
  std::map<Subject, Position> positions_;
  std::vector<CohortTree*> promising_nodes_;
  std::set<Subject> edited_;
};

}  // namespace oncue
