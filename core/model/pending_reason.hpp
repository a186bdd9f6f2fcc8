#pragma once

#include "core/model/flavor_problem.hpp"
#include "core/model/metadata.hpp"

// Why a workload is not admitted, as values. pending_reason.cpp is the only place that puts them into words.
//
// A reason that is stored holds nothing that an admission or a finish could change: no free amount, and no
// other workload. Otherwise it would go stale, or every finish would rewrite all pending Workloads. `oncue
// explain` asks the scheduler for the live reason. `StartPromise` is the one exception.
namespace oncue::reason {

// Found by the scheduler, about quota and order.

struct PodSetProblems {
  std::string pod_set;
  std::vector<FlavorProblem> problems;
  bool operator==(const PodSetProblems&) const = default;
};

struct NoFlavorFits {
  std::vector<PodSetProblems> pod_sets;
  bool operator==(const NoFlavorFits&) const = default;
};

/// The workload would fit in an idle cluster, so it lacks at least one of these.
struct AwaitingRoom {
  /// One for each resource group of each pod set.
  std::vector<PodSetProblems> needs;
  /// The room may also be free, but kept for a workload that goes first.
  bool or_its_turn = false;
  /// Or be kept for a workload with a `StartPromise`, or on Nodes that it would not leave before their
  /// maintenance.
  bool or_promised = false;
  bool or_maintenance = false;
  bool operator==(const AwaitingRoom&) const = default;
};

/// Room is kept for the workload. A cohort tree has few of these, so they may change with every finish.
struct StartPromise {
  enum class Kind {
    Assured,
    /// It must borrow, so the owners of that quota can still delay it.
    Borrowing,
    /// It waits to preempt or for a borrower's promise, or kube-scheduler chooses the Nodes within its domains.
    Expected,
  };

  Kind kind = Kind::Assured;
  /// `never` if it waits for a workload without a time limit.
  Time start;
  /// The workload that is the last to make room, if one is, and until when that one is safe from preemption.
  std::optional<Key> awaited;
  std::optional<Time> protected_until;
  AwaitingRoom room;

  bool operator==(const StartPromise&) const = default;
};

/// It would fit, but could delay `head`. It is never stored.
struct WouldDelay {
  Key head;
  /// When it would have to be gone.
  Time by;

  bool operator==(const WouldDelay&) const = default;
};

/// It would fit, but only on Nodes whose maintenance begins before its time limit ends. It is never stored.
struct AwaitingMaintenance {
  bool operator==(const AwaitingMaintenance&) const = default;
};

struct TimeLimitTooLong {
  std::int32_t seconds = 0;
  Duration most{};

  bool operator==(const TimeLimitTooLong&) const = default;
};

/// `oncue/max-per-user` does not let the workload's user hold that much more.
struct OverUserLimit {
  std::string user;
  std::string resource;
  Quantity most;
  /// The workload asks for more than that by itself.
  bool too_large = false;

  bool operator==(const OverUserLimit&) const = default;
};

/// The workload was not tried, because another comes first in its ClusterQueue.
struct Behind {
  std::string cluster_queue;
  /// Empty in a reason that is stored.
  std::optional<Key> head;
  bool operator==(const Behind&) const = default;
};

/// It would fit, but the head of another ClusterQueue in the cohort gets the quota first. It is never stored.
struct OtherQueueFirst {
  bool operator==(const OtherQueueFirst&) const = default;
};

/// It has preempted other workloads, whose Pods have not gone yet.
struct AwaitingVictims {
  bool operator==(const AwaitingVictims&) const = default;
};

/// `waitForPodsReady.blockAdmission` is on, and an admitted workload has Pods that are not ready.
struct AwaitingPodsReady {
  bool operator==(const AwaitingPodsReady&) const = default;
};

/// It would have to preempt, and one of its preemption gates is closed.
struct PreemptionGated {
  bool operator==(const PreemptionGated&) const = default;
};

/// The Workload that this slice is to replace is being stopped or shrunk.
struct AwaitingPredecessor {
  bool operator==(const AwaitingPredecessor&) const = default;
};

/// It has quota and has passed its admission checks, but its Pods cannot be placed yet.
struct AwaitingNodes {
  FlavorProblem problem;
  bool operator==(const AwaitingNodes&) const = default;
};

// Found by the scheduler, about the queues.

struct NamespaceNotSelected {
  bool operator==(const NamespaceNotSelected&) const = default;
};

struct NoQueueName {
  bool operator==(const NoQueueName&) const = default;
};

struct LocalQueueMissing {
  std::string name;
  bool operator==(const LocalQueueMissing&) const = default;
};

struct LocalQueueStopped {
  std::string name;
  bool operator==(const LocalQueueStopped&) const = default;
};

struct ClusterQueueMissing {
  std::string name;
  bool operator==(const ClusterQueueMissing&) const = default;
};

struct ClusterQueueInactive {
  enum class Why {
    Terminating,
    Stopped,
    FlavorNotFound,
    AdmissionCheckNotFound,
    AdmissionCheckInactive,
    SeveralMultiKueueChecks,
    MultiKueueCheckPerFlavor,
    MultiKueueWithProvisioning,
    TopologyNotFound
  };
  std::string name;
  Why why = Why::Stopped;
  /// The ResourceFlavor, AdmissionCheck or Topology at fault, and the flavor that names that Topology.
  std::string object;
  std::string flavor;
  bool operator==(const ClusterQueueInactive&) const = default;
};

struct CohortCycle {
  /// Each is the parent of the one before, and the first is the parent of the last.
  std::vector<std::string> cohorts;
  bool operator==(const CohortCycle&) const = default;
};

// Found by the hub and the workload controller.

struct SchedulerFailed {
  std::string error;
  bool operator==(const SchedulerFailed&) const = default;
};

struct BeingDeleted {
  bool operator==(const BeingDeleted&) const = default;
};

struct Deactivated {
  bool operator==(const Deactivated&) const = default;
};

struct AdmissionGated {
  std::string gates;
  bool operator==(const AdmissionGated&) const = default;
};

struct AwaitingReplacementPods {
  bool operator==(const AwaitingReplacementPods&) const = default;
};

struct BackingOff {
  Time until;
  bool operator==(const BackingOff&) const = default;
};

struct CheckFailed {
  bool operator==(const CheckFailed&) const = default;
};

/// A parent under concurrent admission. Its variants ask for the quota.
struct AwaitingVariants {
  bool operator==(const AwaitingVariants&) const = default;
};

/// A variant whose parent cannot start, or has a variant that is at least as good.
struct VariantNotNeeded {
  bool operator==(const VariantNotNeeded&) const = default;
};

/// The workload has no footprint.
struct InvalidRequests {
  std::string error;
  bool operator==(const InvalidRequests&) const = default;
};

/// The API server keeps refusing to store its status.
struct StatusRefused {
  std::string error;
  bool operator==(const StatusRefused&) const = default;
};

}  // namespace oncue::reason

namespace oncue {

using PendingReason =
    std::variant<reason::NoFlavorFits, reason::AwaitingRoom, reason::StartPromise, reason::WouldDelay,
                 reason::AwaitingMaintenance, reason::TimeLimitTooLong, reason::OverBudget,
                 reason::OverUserLimit, reason::Behind, reason::OtherQueueFirst, reason::AwaitingVictims,
                 reason::AwaitingPodsReady, reason::AwaitingNodes, reason::NamespaceNotSelected,
                 reason::NoQueueName, reason::LocalQueueMissing, reason::LocalQueueStopped,
                 reason::ClusterQueueMissing, reason::ClusterQueueInactive, reason::CohortCycle,
                 reason::SchedulerFailed, reason::BeingDeleted, reason::Deactivated, reason::AdmissionGated,
                 reason::AwaitingReplacementPods, reason::BackingOff, reason::CheckFailed,
                 reason::InvalidRequests, reason::StatusRefused, reason::PreemptionGated,
                 reason::AwaitingPredecessor, reason::AwaitingVariants, reason::VariantNotNeeded>;

std::string describe(const PendingReason& why);
std::string describe(const FlavorProblem& problem);
/// The False `QuotaReserved` condition that shows the reason. For `AwaitingNodes`, the `Admitted` condition.
ConditionState as_condition(const PendingReason& why);
/// A ClusterQueue's own `Active` condition.
ConditionState as_active_condition(const reason::ClusterQueueInactive& inactive);

/// Whether a stored `QuotaReserved` condition shows `reason::Behind`.
bool shows_behind(const Condition& quota_reserved);
/// The promise that a stored `QuotaReserved` condition shows, if any. Kueue's API has no field for one. It has
/// no `room`, and its kind tells only whether it is `Assured`.
std::optional<reason::StartPromise> promise_in(const Condition& quota_reserved);

}  // namespace oncue
