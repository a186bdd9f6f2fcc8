#pragma once

#include "core/scheduling/requeuer.hpp"
#include "core/scheduling/workload_cache.hpp"

namespace oncue {

/// Keeps the `topologyAssignment` of each workload that holds quota true to the nodes. It places workloads
/// whose nodes had to be provisioned first, replaces lost nodes, and evicts a workload for which there is no
/// replacement.
class PlacementRepair {
 public:
  PlacementRepair(const Configuration& configuration, CohortForest& forest, WorkloadCache& cache,
                  NodeCache& node_cache, Requeuer& requeuer)
      : configuration_(configuration),
        forest_(forest),
        cache_(cache),
        node_cache_(node_cache),
        requeuer_(requeuer) {}

  void recheck(Key workload) { unchecked_.insert(std::move(workload)); }
  /// For when the workload's `oncue/replace-host-after` may have changed.
  void recheck_if_down(const Key& workload);
  void forget(const Key& workload);
  /// When the next host has been down for long enough to be replaced.
  std::optional<Time> next_timer() const;
  /// Books again the room of the workloads whose Nodes or Pods have changed.
  void follow_nodes(Time now);
  /// For when nodes may have gained room.
  void retry_unplaced();
  /// Appends its decisions, and applies them to the cache. It must run before a scheduling cycle, so that
  /// workloads which hold quota get free nodes before pending ones do.
  void repair(std::vector<Decision>& decisions, Time now);

 private:
  void follow_pods(const Key& workload, NodeCache::News& news);
  void rebook(Reservation& reservation);
  std::optional<Decision> place_provisioned(WorkloadCache::Entry& entry);
  std::set<std::string> hosts_given_up(const Reservation& reservation, Time now);
  std::optional<Decision> replace_lost_nodes(const Reservation& reservation, Time now);

  const Configuration& configuration_;
  CohortForest& forest_;
  WorkloadCache& cache_;
  NodeCache& node_cache_;
  Requeuer& requeuer_;
  std::set<Key> unchecked_;
  /// Workloads that wait for nodes: after their admission checks, or in place of a host that is down.
  std::set<Key> unplaced_;
  /// Workloads with Pods on a host that is down, and when to give that host up. `never` if no time is set.
  std::map<Key, Time> down_;
};

}  // namespace oncue
