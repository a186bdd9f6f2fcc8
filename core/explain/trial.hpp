#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/scheduling/scheduler.hpp"

namespace oncue {

using WorkloadStates = std::map<Key, WorkloadState>;

/// The unfinished workloads that can affect admission in a ClusterQueue: those of its cohort tree, or all of
/// them if the tree has a flavor with a Topology, if a Budget may cover the queue, or if `blockAdmission` is
/// set.
WorkloadStates states_around(const ClusterView& view, const std::string& cluster_queue);

/// A dry run of the real scheduler on a copy of the cluster. Time stands still, and evicted workloads stop at
/// once.
class Trial {
 public:
  /// Runs the scheduler until it has nothing more to decide.
  Trial(const ClusterView& view, WorkloadStates states, Time now);

  /// Applies `objects`, which may include Workloads, ends the workloads in `ended`, and runs the scheduler
  /// again.
  void change(const std::vector<Object>& objects, const std::vector<Key>& ended = {});

  bool holds_quota(const Key& workload) const;
  /// Empty if it does not wait.
  std::string why_waiting(const Key& workload) const;
  /// The workloads that the workload with this UID has preempted.
  std::vector<Key> victims_of(const std::string& uid) const;
  const Scheduler& scheduler() const { return scheduler_; }

 private:
  void put(const Key& key, WorkloadState state);
  void requeue(const Key& key, const std::string& preemptor);
  void remove_pods(const Key& workload);
  void settle();
  void carry_out(const Decision& decision);

  const ClusterView& view_;
  Time now_;
  WorkloadStates states_;
  Scheduler scheduler_;
  std::map<Key, std::vector<Change>> pod_deletions_ = view_.pod_deletions();
  std::map<Key, Ref<Workload>> changed_;
  std::map<std::string, std::vector<Key>> victims_;
  std::uint64_t last_revision_ = 1;
};

/// Why the workload would wait even if there were no other workloads. Empty if it would not, or if its
/// LocalQueue or ClusterQueue is missing or inactive.
std::string why_it_never_fits(const ClusterView& view, const PendingWorkload& pending, Time now);

}  // namespace oncue
