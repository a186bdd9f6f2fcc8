#pragma once

#include <set>

#include "core/model/placement.hpp"
#include "core/topology/node_ledger.hpp"

namespace oncue {

/// The Pods that are bound to nodes, and the room that they take in the ledger.
///
/// A placed Pod is counted only for what the booking of its workload on that node does not cover. So it is
/// never counted twice, and still fills the node when its Workload is gone or holds no quota.
class BoundPods {
 public:
  /// What has happened since the last call.
  struct News {
    /// The workloads of which a Pod was bound, was deleted or has gone.
    std::set<Key> workloads;
    /// The nodes on which a workload has lost its last running Pod.
    std::set<std::string> deserted;
  };

  explicit BoundPods(NodeLedger& ledger) : ledger_(ledger) {}

  /// False if the change has no bearing on any node.
  bool observe(const Pod& pod, bool deleted);
  /// Forgets the deleted Pods that have outlived their grace period and the margin.
  void expire(Time now);
  News take_news();

  /// Adds to or, with a `sign` of -1, takes from what is booked for a workload.
  void cover(const Key& workload, const Loads& booked, int sign);
  /// Brings the ledger up to date. True if it may have more room than at the last call, or less that is coming.
  bool settle(Time now);
  /// When `expire` or `settle` next has work without further input.
  std::optional<Time> next_deadline() const;

  /// What a workload's Pods take of a node, with and without those that are being deleted.
  Load present(const Key& workload, const std::string& node) const;
  Load running(const Key& workload, const std::string& node) const;
  /// The Pods of a pod set that are not being deleted and whose nodes exist, by the domain that they are tied
  /// to.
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

    bool operator==(const BoundPod&) const = default;
  };

  /// A workload and a node.
  using WorkloadOnNode = std::pair<Key, std::string>;

  struct Balance {
    Load present;
    Load running;
    Load booked;
    /// What the ledger has.
    NodeLedger::Unbooked counted;
    /// Until then, running Pods without a booking are expected to go.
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
