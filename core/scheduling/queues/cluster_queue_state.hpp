#pragma once

#include "core/quota/ledger.hpp"
#include "core/scheduling/queues/pending_queue.hpp"
#include "core/scheduling/queues/queue_totals.hpp"
#include "core/topology/gangs.hpp"

namespace oncue {

class CohortTree;
struct ClusterQueueState;

/// A workload that a tree's ledgers count.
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
  /// Its room on nodes, which counts in the same two ledgers.
  Booking booking;
};

/// Lowest priority first, then the one that got its quota last.
struct EvictionOrder {
  bool operator()(const Reservation* left, const Reservation* right) const;
};

/// One ClusterQueue. It outlives the trees that it belongs to, and also exists while workloads name a
/// ClusterQueue that does not.
struct ClusterQueueState {
  std::string name;
  PendingQueue pending_queue;
  std::map<Key, Reservation> reservations;
  /// The same tenants, in the order in which they give way.
  std::set<Reservation*, EvictionOrder> by_eviction_order;
  /// Those of them that are Leaving.
  std::set<Reservation*, EvictionOrder> evicting;
  QueueTotals totals;
  /// The applicant that has preempted, and stays first until it is admitted. Null if there is none.
  const PendingWorkload* preemptor = nullptr;
  /// What its victims held, by the account that they were in.
  struct Vacated {
    Ticket victim;
    Account account = 0;
    Claims claims;
  };
  std::vector<Vacated> vacated;

  // Set by the tree.
  CohortTree* tree = nullptr;
  Account account = 0;
  Ref<ClusterQueue> object;
  Ref<PendingReason> closed;
  /// Whether some of its flavors have a topology, and whether all do.
  bool has_topology = false;
  bool only_topology = false;

  const ClusterQueueSpec& spec() const { return object->spec; }
  bool strict() const { return spec().queueing_strategy == QueueingStrategy::StrictFIFO; }
  bool preempts() const {
    return spec().preemption.within_cluster_queue != PreemptionPolicy::Never ||
           spec().preemption.reclaim_within_cohort != PreemptionPolicy::Never;
  }
};

/// Adds a tenant to its queue, and to the queue's tree if it has one.
Reservation& add_reservation(ClusterQueueState& queue, NodeCache& node_cache, ReservingWorkload reserving,
                             Reservation::State state);
/// Does nothing if the queue has no such tenant.
void remove_reservation(ClusterQueueState& queue, const Key& key);
void start_evicting(Reservation& reservation);
/// For when the nodes of its domains have changed, or its Pods on them.
void book_anew(Reservation& reservation, NodeCache& node_cache);
/// Gives back the quota that is held for the queue's preemptor, which is then no longer first.
void dismiss_preemptor(ClusterQueueState& queue);

}  // namespace oncue
