#pragma once

#include <utility>

#include "core/scheduling/cohort_forest.hpp"
#include "core/scheduling/events.hpp"

namespace oncue {

/// The only place that makes inadmissible workloads candidates again, and that says which ClusterQueues need a
/// scheduling cycle. Nothing is retried on a poll: a workload that no event here requeues waits for ever.
class Requeuer {
 public:
  Requeuer(const Catalog& catalog, CohortForest& forest) : catalog_(catalog), forest_(forest) {}

  void on(const QuotaReleased& event);
  void on(const QueueChanged& event) { due_.insert(event.queue->name); }
  void on(const QueueEdited& event);
  void on(const NamespaceRelabelled& event);
  void on(const PreemptorLeft& event) const;
  static void on(const CohortShareRose& event);
  void on(NodeRoomFreed /*event*/) { nodes_have_room_ = true; }
  void on(AdmissionBlocked /*event*/) { admission_blocked_ = true; }
  void on(AllPodsReady event);
  void on(const RetryAt& event);

  /// Whether `requeue_for_nodes` has work.
  bool nodes_have_room() const { return nodes_have_room_; }
  /// If room on nodes was freed, requeues in every ClusterQueue that places Pods, and returns true. It visits
  /// every queue, so it is done once for many events.
  bool requeue_for_nodes();

  void run_timers(Time now);
  std::optional<Time> next_timer() const;

  /// The names of the ClusterQueues that need a cycle.
  const std::set<std::string>& due() const { return due_; }
  std::set<std::string> take_due() { return std::exchange(due_, {}); }

 private:
  void requeue_resolvable(ClusterQueueState& queue);

  const Catalog& catalog_;
  CohortForest& forest_;
  std::set<std::string> due_;
  /// By the name of the ClusterQueue, which may be gone when the time comes.
  std::set<std::pair<Time, std::string>> timers_;
  Time timers_ran_at_ = Time::min();
  bool nodes_have_room_ = false;
  bool admission_blocked_ = false;
};

}  // namespace oncue
