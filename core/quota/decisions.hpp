#pragma once

#include "core/model/pending_reason.hpp"
#include "core/quota/workload_state.hpp"

// What the scheduler decides, and sends to the workload controller. The workload controller drops a decision
// whose `ticket` is no longer the workload's.
namespace oncue {

/// Gives the workload quota. The scheduler has already charged it, and undoes that only when it is told that
/// the workload is pending again or gone.
struct Reserve {
  Ticket ticket;
  Admission admission;
  QueueRequirements requirements;
  Time time;
  /// The Budget that it does not fit in, if that lets it run as the first to be preempted.
  std::string over_budget;
};

/// The workload stays pending.
struct Unfit {
  Ticket ticket;
  /// Shared by all the workloads that wait for the same reason.
  Ref<PendingReason> reason;
  QueueRequirements requirements;
};

/// The reasons of the `Preempted` condition. All but the last are Kueue's.
enum class PreemptionReason {
  InClusterQueue,
  InCohortReclamation,
  InCohortFairSharing,
  InCohortReclaimWhileBorrowing,
  ForPromisedStart
};

struct Preemptor {
  Key key;
  std::string uid;
  /// Empty for a Workload that no job owns.
  std::string job_uid;
  /// The cohorts above its ClusterQueue, and that queue, as in "/company/team/queue".
  std::string queue_path;
};

/// Evicts or shrinks the workload to make room for `preemptor`.
struct Preempt {
  Ticket ticket;
  PreemptionReason reason = PreemptionReason::InClusterQueue;
  Preemptor preemptor;
  /// The same path for the victim's ClusterQueue.
  std::string queue_path;
  Time time;
  /// How long an admitted victim runs on after it is told.
  Duration notice{};
  /// The victim may have been admitted since this was decided. It then runs for this long first.
  Duration min_run_time{};
  /// Unless this is empty, the workload keeps running, and these pod sets shrink at once.
  PodSetCounts shrink_to;
};

/// Withdraws a preemption whose notice has not run out, because no workload needs the room any more.
struct Reprieve {
  Ticket ticket;
};

/// Gives the admission checks and the stop policy that apply to a workload which holds quota. It is sent once
/// for each reservation, and again when a queue's spec changes them.
struct Restate {
  Ticket ticket;
  QueueRequirements requirements;
};

/// Gives a workload that holds quota a new `topologyAssignment`: after provisioning, or in place of lost nodes.
/// The scheduler has already booked the nodes.
struct Place {
  Ticket ticket;
  Admission admission;
};

/// The workload's admission checks have passed, but its Pods fit on no nodes yet.
struct Unplaced {
  Ticket ticket;
  Ref<PendingReason> reason;
};

/// Evicts a workload that has lost nodes which nothing can replace.
struct Displace {
  Ticket ticket;
  /// The hosts, or the lowest topology domains, that it lost.
  std::vector<std::string> lost;
};

using Decision = std::variant<Reserve, Unfit, Preempt, Restate, Place, Unplaced, Displace, Reprieve>;

const Ticket& ticket_of(const Decision& decision);

/// Whether all are `Place`. Those admit nobody further and need not come to an end, so a dry run can stop.
bool only_move_pods(const std::vector<Decision>& decisions);

/// Changes `state` to what it will be once the decision is stored. Returns false if the decision changes
/// nothing that scheduling reads. The scheduler, the hub's `WorkloadRouter` and the `Trial` of `oncue explain`
/// all run ahead of the store, and would disagree about who holds quota if each had its own rule.
bool apply_decision(const Decision& decision, WorkloadState& state);

/// The state of a pending workload that is given `admission` at `now`, before any admission check has passed.
ReservingWorkload as_reserving(PendingWorkload pending, Admission admission, Time now);

}  // namespace oncue
