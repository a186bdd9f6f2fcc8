#pragma once

#include <list>

#include "core/model/time_policy.hpp"
#include "core/quota/ledger.hpp"
#include "core/scheduling/queues/pending_queue.hpp"
#include "core/scheduling/queues/queue_totals.hpp"
#include "core/topology/gangs.hpp"

namespace oncue {

class CohortTree;
struct ClusterQueueState;

/// A workload that holds quota in a ClusterQueue, or for which quota is held.
struct Reservation {
  enum class State {
    Reserved,
    /// Evicted, but not yet stopped.
    Evicting,
    /// A preemptor that waits for its victims. The quota is held for it.
    Nominated,
  };

  ReservingWorkload workload;
  State state = State::Reserved;
  ClusterQueueState* queue = nullptr;
  Claims claims;
  /// The workload's room on nodes. Like `claims`, it counts as planned, actual or both, according to `state`.
  Booking booking;
  /// What it holds beside `claims` until the Pods that a preemptor shrinks it by have gone. It counts only as
  /// actual.
  Claims leaving;
  /// The parts that a preemptor may take without evicting it. See surplus.hpp. Their quota is part of `claims`.
  std::list<Reservation> surplus;
  /// Set for such a part: the reservation that it belongs to, and its place among the parts.
  Reservation* whole = nullptr;
  std::size_t part = 0;
};

/// The surplus of elastic workloads first. Then the lowest priority, then the one that got its quota last.
/// Priority must stay the first key among whole workloads: `Candidates` stops at the first whose priority is
/// too high, and would miss any victim after it.
struct EvictionOrder {
  bool operator()(const Reservation* left, const Reservation* right) const;
};

/// The scheduler's state for one ClusterQueue. It survives rebuilds of its `CohortTree`, and also exists while
/// workloads name a ClusterQueue that does not.
struct ClusterQueueState {
  std::string name;
  PendingQueue pending_queue;
  std::map<Key, Reservation> reservations;
  /// The same reservations, in the order in which they are preempted.
  std::set<Reservation*, EvictionOrder> by_eviction_order;
  /// The parts of them that can be preempted alone.
  std::set<Reservation*, EvictionOrder> surplus;
  /// The reservations in `State::Evicting`.
  std::set<Reservation*, EvictionOrder> evicting;
  QueueTotals totals;
  /// The pending workload that has preempted others, and stays the head until it is admitted. Null if there is
  /// none.
  const PendingWorkload* preemptor = nullptr;
  /// The quota that one of the preemptor's victims held, and the account of the victim's ClusterQueue.
  struct Vacated {
    Ticket victim;
    Account account = 0;
    Claims claims;
  };
  std::vector<Vacated> vacated;
  /// The latest few different reasons of its assessments.
  std::vector<Ref<PendingReason>> recent_reasons;
  /// It needs a scheduling cycle. The `Requeuer` sets and clears this.
  bool due = false;
  /// The `Restriction` of some of its pending workloads may have changed.
  bool needs_review = false;

  // Set by the `CohortTree`. `closed` says why the queue admits nothing, and is null while it is active.
  CohortTree* tree = nullptr;
  Account account = 0;
  Ref<ClusterQueue> object;
  Ref<PendingReason> closed;
  QuotaLayout layout;
  TimePolicy time_policy;
  /// Whether some of its flavors have a topology, and whether all do.
  bool has_topology = false;
  bool only_topology = false;
  /// It has a MultiKueue check.
  bool dispatches = false;

  const ClusterQueueSpec& spec() const { return object->spec; }
  /// With backfill, a promise takes the place of StrictFIFO's blocking.
  bool strict() const {
    return spec().queueing_strategy == QueueingStrategy::StrictFIFO && !time_policy.backfills;
  }
  /// A time limit counts from admission, which a check can put off for any length of time.
  bool knows_end_of(const Identity& workload) const {
    return workload.limit.left && spec().admission_checks_strategy.admission_checks.empty();
  }
  /// The workload that the queue would try next. Null if there is none, or if the queue is inactive.
  const PendingWorkload* head() const {
    if (closed) return nullptr;
    return preemptor ? preemptor : pending_queue.order().head();
  }
  /// Whether a blocked head keeps the quota and nodes that it needs from the later heads of its round, which
  /// could otherwise starve it. That is not needed with `reclaimWithinCohort: Any`, which can take the quota
  /// back.
  bool keeps_room_when_blocked() const {
    return spec().preemption.reclaim_within_cohort != PreemptionPolicy::Any;
  }
  bool preempts() const {
    return spec().preemption.within_cluster_queue != PreemptionPolicy::Never ||
           spec().preemption.reclaim_within_cohort != PreemptionPolicy::Never;
  }
};

/// Until when its minimum run time, or `oncue/yield-after`, keeps a workload of `preemptor` from evicting this
/// one. Empty if neither does.
std::optional<Time> protected_until(const Reservation& reservation, const ClusterQueueState& preemptor);

/// Adds a reservation to the queue, books its nodes, and charges the queue's tree if it has one.
Reservation& add_reservation(ClusterQueueState& queue, NodeCache& node_cache,
                             const ReservingWorkload& reserving, Reservation::State state);
/// Does nothing if the queue has no such reservation.
void remove_reservation(ClusterQueueState& queue, const Key& key);
void start_evicting(Reservation& reservation);
void stop_evicting(Reservation& reservation);
/// Follows a change of the workload's `shrink_to`.
void start_shrinking(Reservation& reservation);
/// Replaces the reservation's `Booking`, after a change to the Nodes in its domains or to its Pods.
void book_anew(Reservation& reservation, NodeCache& node_cache);
/// Gives back the quota that is held for the queue's preemptor, which becomes an ordinary pending workload.
void dismiss_preemptor(ClusterQueueState& queue);

}  // namespace oncue
