#pragma once

#include <tuple>

#include "core/model/queues.hpp"
#include "core/quota/footprint.hpp"

// The words in which the workload controller and the scheduler speak of a workload.
namespace oncue {

/// What a decision is based on. The revision grows each time the workload is queued anew: for another attempt,
/// or with another size, queue or priority.
struct Ticket {
  Key key;
  std::string uid;
  std::uint64_t revision = 0;

  bool operator==(const Ticket&) const = default;
};

/// A place in the total order of workloads. The lesser rank goes first.
struct Rank {
  std::int32_t priority = 0;
  Time timestamp;
  std::uint64_t arrival = 0;

  bool operator<(const Rank& other) const {
    return std::tie(other.priority, timestamp, arrival) < std::tie(priority, other.timestamp, other.arrival);
  }
  bool operator==(const Rank&) const = default;
};

struct Identity {
  Ticket ticket;
  Key local_queue;
  Rank rank;
  std::string job_uid;
  /// The UID of the workload for which this one was last preempted, until it has quota again.
  std::string preempted_by;

  bool operator==(const Identity&) const = default;
};

/// A workload that asks for quota.
struct PendingWorkload : Identity {
  Ref<Footprint> footprint;

  bool operator==(const PendingWorkload& other) const {
    return Identity::operator==(other) && (footprint == other.footprint || *footprint == *other.footprint);
  }
};

/// A workload that counts as pending, but cannot ask for quota.
struct BlockedWorkload : Identity {
  bool operator==(const BlockedWorkload&) const = default;
};

/// A workload that holds quota.
struct ReservingWorkload : Identity {
  /// Less the pods that have since been reclaimed.
  Admission admission;
  Time reserved_at;
  bool admitted = false;
  /// It is evicted or deleted, so its quota is free once its pods have gone.
  bool evicting = false;
  bool pods_ready = false;
  bool checks_passed = false;
  /// One for each entry of the admission, or none if that has no topology.
  std::vector<NodeNeeds> needs;
  /// Only the scheduler sets these: the admissions that may still be the stored one, though it has placed the
  /// workload anew. Their hosts stay booked, because a lost node can come back.
  std::vector<Admission> superseded;

  bool operator==(const ReservingWorkload&) const = default;
};

/// A workload as the scheduler is to see it. The first alternative: it neither holds quota nor waits for any.
using WorkloadState = std::variant<std::monostate, PendingWorkload, BlockedWorkload, ReservingWorkload>;

/// For news of the same reservation. The placement is the scheduler's own, and its latest may not be stored
/// yet.
void keep_placement(const ReservingWorkload& known, ReservingWorkload& told);

/// With several schedulers: the queues, cohorts, flavors, topologies and checks that are now another's, and
/// those that no longer are. A scheduler owns all that it is not told of.
struct Reassignment {
  std::vector<Subject> foreign;
  std::vector<Subject> own;
};

/// What a workload's queues demand of it.
struct QueueRequirements {
  std::vector<std::string> checks;
  StopPolicy stop = StopPolicy::None;
  /// The eviction reason and message, if a queue is stopped.
  std::string stop_reason;
  std::string stop_message;

  bool operator==(const QueueRequirements&) const = default;
};

/// Why a workload waits.
struct PendingReason {
  /// The kind of cause, the resource and the flavor, without amounts or names of other workloads. A new message
  /// is worth a write only when this changes.
  std::string topic;
  std::string message;
  std::string reason = "Pending";

  bool operator==(const PendingReason&) const = default;
};

/// How the message begins of a workload that was not tried, because another is first.
inline constexpr std::string_view waiting_behind = "Waiting behind workload";

// The scheduler's decisions.

/// The quota is already charged, and stays so until the workload is queued anew or released.
struct Reserve {
  Ticket ticket;
  Admission admission;
  QueueRequirements requirements;
  Time time;
};

struct Unfit {
  Ticket ticket;
  PendingReason cause;
  QueueRequirements requirements;
};

struct Preempt {
  Ticket ticket;
  std::string reason;
  std::string message;
};

/// The terms of a workload that holds quota: once for each reservation, and again when they change.
struct Restate {
  Ticket ticket;
  QueueRequirements requirements;
};

/// New placements for a workload that holds quota: after provisioning, or in place of lost nodes. The room is
/// already booked.
struct Place {
  Ticket ticket;
  Admission admission;
};

/// Its checks have passed, but there is no room on the nodes yet.
struct Unplaced {
  Ticket ticket;
  std::string message;
};

/// It has lost a node that nothing can replace, and must be evicted.
struct Displace {
  Ticket ticket;
  std::string message;
};

using Decision = std::variant<Reserve, Unfit, Preempt, Restate, Place, Unplaced, Displace>;

/// The wording that names a preemptor in a `Preempted` condition, and the UID read back from it.
std::string name_preemptor(const Identity& preemptor);
std::string preemptor_named_in(const std::string& message);
std::string preempting_queue_named_in(const std::string& message);

}  // namespace oncue
