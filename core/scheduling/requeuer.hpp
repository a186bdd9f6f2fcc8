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
  void on(const QueueChanged& event);
  void on(const QueueEdited& event);
  void on(const NamespaceRelabelled& event);
  static void on(const PreemptorLeft& event);
  static void on(const PromisesChanged& event);
  static void on(const CohortShareRose& event);
  void on(NodeRoomFreed /*event*/) { nodes_have_room_ = true; }
  void on(PromisedNodesMoved /*event*/) { promised_nodes_moved_ = true; }
  void on(AdmissionBlocked /*event*/) { admission_blocked_ = true; }
  void on(AllPodsReady event);
  void on(const RetryAt& event);

  /// Whether `requeue_for_nodes` has work.
  bool nodes_have_room() const { return nodes_have_room_ || promised_nodes_moved_; }
  /// If room on nodes was freed, requeues in every ClusterQueue that places Pods. It visits every queue, so it
  /// is done once for many events.
  void requeue_for_nodes();

  void run_timers(Time now);
  std::optional<Time> next_timer() const;

  bool has_due() const { return std::ranges::any_of(due_, &ClusterQueueState::due); }
  /// The ClusterQueues that need a cycle.
  std::vector<ClusterQueueState*> take_due();
  static void note_cycle(const CohortTree& tree);

 private:
  void mark_due(ClusterQueueState& queue);

  const Catalog& catalog_;
  CohortForest& forest_;
  /// It may also list queues that have had their cycle since.
  std::vector<ClusterQueueState*> due_;
  /// By the name of the ClusterQueue, which may be gone when the time comes.
  std::set<std::pair<Time, std::string>> timers_;
  Time timers_ran_at_ = Time::min();
  bool nodes_have_room_ = false;
  bool promised_nodes_moved_ = false;
  bool admission_blocked_ = false;
};

}  // namespace oncue
