#pragma once

#include "core/scheduling/queues/cluster_queue_state.hpp"
#include "core/topology/promised_room.hpp"

namespace oncue {

/// Quota and nodes that a pending workload is to get at a later time. Until then, another workload may take
/// them only if it will have given them back, and otherwise only what the promised one leaves spare.
struct Promise {
  enum class Kind {
    /// To a head that its ClusterQueue's own quota is enough for.
    Assured,
    /// To a head that must borrow.
    Estimated,
    /// To a workload that will preempt once its victims have had their minimum run time.
    Preemption,
  };

  Kind kind = Kind::Assured;
  ClusterQueueState* queue = nullptr;
  /// A copy, because the workload may be gone before the promises are next made.
  PendingWorkload head;
  /// Without `room`, which the head's assessment has.
  reason::StartPromise shown;
  /// When the head fits, or can preempt. It is `never` if that takes the end of a workload without a limit.
  Time room_at;
  /// When the head will have gone again.
  Time end;
  /// How long the head has been in line.
  Duration waited{};
  Admission admission;
  Claims claims;
  /// The workloads that it would evict at `room_at`, and those of them that are its overtakers.
  std::vector<Key> victims;
  std::vector<Key> overtakers;

  /// In each slot of `claims`, what will be available beside the head: to its ClusterQueue, and to each cohort
  /// above that.
  boost::container::small_vector<std::pair<Account, Claims>, 2> spare;
  PromisedRoom room;

  // The rest is only for an assured promise.

  /// What its ClusterQueue's `nominalQuota` will have left.
  Claims own_spare;
  /// By account, in a tree of several queues: what the others will be able to take without borrowing.
  std::vector<Claims> unused_then;
  /// Other queues must leave it room even within their own quotas, because it could not take that back from the
  /// borrowers who would then be in its way.
  bool binds_owners = false;

  /// Its queue has yielded to a borrower that starts first, so its time is no surer than that one's.
  bool follows_borrower = false;

  bool is_firm() const { return is_assured() && !follows_borrower; }
  bool is_assured() const { return kind == Kind::Assured; }
  /// Whether another queue of the tree must leave it room even within its own quota.
  bool binds_owner(const ClusterQueueState& other) const {
    return binds_owners || (kind == Kind::Estimated && head.limit.left && room_at != never &&
                            other.time_policy.yields_to_a_wait_of(waited));
  }
};

}  // namespace oncue
