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

/// `state` must not be the first alternative.
const Identity& identity_of(const WorkloadState& state);
Identity& identity_of(WorkloadState& state);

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

}  // namespace oncue
