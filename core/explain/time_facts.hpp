#pragma once

#include "core/explain/cluster_view.hpp"

// What the annotations for scheduling with time mean for one Workload, from stored objects alone.
namespace oncue {

/// The times that bear on a running workload. Those that have passed are left out.
struct RunningTimes {
  /// When its minimum run time ends, against its own ClusterQueue and against the others.
  std::optional<Time> protected_until;
  std::optional<Time> protected_from_others_until;
  /// When its preemption will stop it, if it has had notice.
  std::optional<Time> stops_at;
  /// When its time limit ends.
  std::optional<Time> ends_by;
  /// It waited for as long as the `oncue/yield-after` of its own queue, which its cohort most likely shares.
  bool was_yielded_to = false;
  /// It would be evicted whatever its minimum run time, if it has passed a workload that is due its promise.
  bool may_give_way = false;
};

RunningTimes running_times_of(const ClusterView& view, const Workload& workload, Time now);

/// A sentence for each.
std::vector<std::string> in_words(const RunningTimes& times, Time now);

/// The promise that a pending Workload shows, if any.
std::optional<reason::StartPromise> promise_of(const Workload& workload);

/// What it takes for a pending workload of this ClusterQueue to get a promise.
std::string how_to_get_a_promise(const ClusterView& view, const std::string& cluster_queue,
                                 bool is_first_in_line);

}  // namespace oncue
