#pragma once

#include "core/scheduling/requeuer.hpp"
#include "core/scheduling/workload_cache.hpp"

namespace oncue {

/// Keeps the `topologyAssignment` of each workload that holds quota true to the nodes. It places workloads
/// whose nodes had to be provisioned first, replaces lost nodes, and evicts a workload for which there is no
/// replacement.
class PlacementRepair {
 public:
  PlacementRepair(CohortForest& forest, WorkloadCache& cache, NodeCache& node_cache, Requeuer& requeuer)
      : forest_(forest), cache_(cache), node_cache_(node_cache), requeuer_(requeuer) {}

  void recheck(Key workload) { unchecked_.insert(std::move(workload)); }
  void forget(const Key& workload) { unplaced_.erase(workload); }
  /// Books again the room of the workloads whose Nodes or Pods have changed.
  void follow_nodes(Time now);
  /// For when nodes may have gained room.
  void retry_unplaced();
  /// Appends its decisions, and applies them to the cache. It must run before a scheduling cycle, so that
  /// workloads which hold quota get free nodes before pending ones do.
  void repair(std::vector<Decision>& decisions);

 private:
  void follow_pods(const Key& workload, NodeCache::News& news);
  void rebook(Reservation& reservation);
  std::optional<Decision> place_provisioned(WorkloadCache::Entry& entry);
  std::optional<Decision> replace_lost_nodes(const ReservingWorkload& workload);

  CohortForest& forest_;
  WorkloadCache& cache_;
  NodeCache& node_cache_;
  Requeuer& requeuer_;
  std::set<Key> unchecked_;
  /// Workloads that have passed their admission checks, and wait for nodes.
  std::set<Key> unplaced_;
};

}  // namespace oncue
