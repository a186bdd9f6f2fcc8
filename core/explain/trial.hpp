#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/scheduling/scheduler.hpp"

namespace oncue {

using WorkloadStates = std::map<Key, WorkloadState>;

/// The workloads that can bear on a decision in a ClusterQueue: those of its tree, and those on nodes.
WorkloadStates states_around(const ClusterView& view, const std::string& cluster_queue);

/// The real scheduler, tried out on a copy. Time stands still, and what is evicted stops at once.
class Trial {
 public:
  /// Decides all that can be decided as things stand.
  Trial(const ClusterView& view, WorkloadStates states, Time now);

  /// Changes objects, Workloads too, and ends some workloads. Then it decides again.
  void change(const std::vector<Object>& objects, const std::vector<Key>& ended = {});

  bool holds_quota(const Key& workload) const;
  /// Empty if it does not wait.
  std::string why_waiting(const Key& workload) const;
  /// Those that it has preempted.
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
  std::map<Key, Ref<PendingReason>> reasons_;
  std::map<std::string, std::vector<Key>> victims_;
  std::uint64_t last_revision_ = 1;
};

/// Why it would wait even if there were no other work. Empty if it would not, or if its queues are not open.
std::string why_it_never_fits(const ClusterView& view, const PendingWorkload& pending, Time now);

}  // namespace oncue
