#pragma once

#include <set>

#include "core/model/placement.hpp"
#include "core/topology/node_ledger.hpp"

namespace oncue {

/// Tracks the Pods that are bound to nodes, and counts their requests in the `NodeLedger`.
///
/// A Pod that oncue placed is counted only for what its workload's `Booking` on that node does not cover. So it
/// is never counted twice, and still fills the node when its Workload is gone or holds no quota.
class BoundPods {
 public:
  /// The changes since the last `take_changes`.
  struct News {
    /// The workloads of which a Pod was bound, was deleted or has gone.
    std::set<Key> workloads;
    /// The nodes on which a workload has lost its last running Pod.
    std::set<std::string> deserted;
  };

  explicit BoundPods(NodeLedger& ledger) : ledger_(ledger) {}

  /// False if the change has no bearing on any node.
  bool observe(const Pod& pod, bool deleted);
  /// Forgets the deleted Pods that are past their `termination_deadline`.
  void expire(Time now);
  News take_changes();

  /// Records what a `Booking` has taken for a workload or, with a `sign` of -1, has given back.
  void cover(const Key& workload, const Loads& booked, int sign);
  /// Brings the ledger up to date. Returns true if pending workloads should be retried: a node may have gained
  /// room since the last call, or Pods that were expected to leave now count as staying.
  bool settle(Time now);
  /// When `expire` or `settle` next has work without further input.
  std::optional<Time> next_deadline() const;

  /// What a workload's Pods take of a node. `present` includes Pods that are being deleted, and `running` does
  /// not.
  Load present(const Key& workload, const std::string& node) const;
  Load running(const Key& workload, const std::string& node) const;
  /// Whether each of the workload's Pods on the node has a controller that replaces a Pod as soon as it is
  /// deleted.
  bool are_replaceable(const Key& workload, const std::string& node) const;
  /// Counts a pod set's Pods by domain, which is read from a Pod's node selector or else from its node's
  /// labels. Pods that are being deleted, or whose Node is gone, are left out.
  std::map<DomainPath, std::int32_t> by_domain(const Key& workload, const std::string& pod_set,
                                               const std::vector<std::string>& levels) const;

 private:
  struct BoundPod {
    std::string node;
    Load load;
    /// Only for a Pod that is being deleted.
    std::optional<Time> deadline;
    // Only for a Pod that oncue placed.
    std::optional<Key> workload;
    std::string pod_set;
    Labels selector;
    bool replaceable = false;

    bool operator==(const BoundPod&) const = default;
  };

  /// A workload and a node.
  using WorkloadOnNode = std::pair<Key, std::string>;

  struct Balance {
    Load present;
    Load running;
    Load booked;
    /// What was last counted in the `NodeLedger`.
    NodeLedger::Unbooked counted;
    /// Until then, running Pods without a booking count as leaving, and afterwards as staying.
    std::optional<Time> expected_gone;
  };

  bool replace(const Key& pod, std::optional<BoundPod> bound);
  void count(const Key& pod, const BoundPod& bound, int sign);
  void settle(const WorkloadOnNode& place, Time now);

  NodeLedger& ledger_;
  std::map<Key, BoundPod> pods_;
  std::map<Key, std::set<Key>> pods_by_workload_;
  std::map<WorkloadOnNode, Balance> balances_;
  std::set<std::pair<Time, Key>> deadlines_;
  std::set<std::pair<Time, WorkloadOnNode>> expectations_;
  std::set<WorkloadOnNode> unsettled_;
  bool eased_ = false;
  News news_;
};

}  // namespace oncue
