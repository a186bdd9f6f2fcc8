#pragma once

#include "core/jobs/job_workload.hpp"
#include "core/lifecycle/relatives.hpp"
#include "core/quota/catalog.hpp"

namespace oncue {

/// A read-only copy of the objects that affect admission, for explaining and simulating.
struct ClusterView {
  struct Listed {
    Ref<Workload> workload;
    /// The order in which it was first observed, which breaks ties in the queue.
    std::uint64_t arrival = 0;
  };

  static std::vector<std::string_view> kinds();
  void observe(const Change& change);
  /// For a job of a described kind, in place of `observe`. Returns whether `left_to_multikueue` has changed.
  bool follow_managed_by(const Change& change);

  Relatives relatives_of(const Workload& workload) const;
  /// Of a slice that is not admitted: the admitted one that its job runs on meanwhile. Otherwise null.
  Ref<Workload> grows_from(const Workload& slice) const;
  /// The reverse of `grows_from`.
  Ref<Workload> growth_of(const Workload& running) const;
  /// The state that the workload controller would send to the scheduler, but see `merges_variants`.
  WorkloadState state_of(const Listed& listed) const;
  /// The ClusterQueue in which the workload holds quota, or else that of its LocalQueue. Empty if the
  /// LocalQueue does not exist.
  std::string cluster_queue_of(const Workload& workload) const;
  std::optional<Key> workload_with(const std::string& uid) const;
  /// The cohort at the top of a ClusterQueue's tree, or the queue itself if it is in none.
  Subject root_of(const std::string& cluster_queue) const;
  /// The pending workloads of a ClusterQueue, in the order in which the scheduler tries them.
  std::vector<PendingWorkload> pending_in(const std::string& cluster_queue) const;
  /// The same for each ClusterQueue that is `wanted`, in one pass over the Workloads.
  std::map<std::string, std::vector<PendingWorkload>> pending_by_queue(
      const std::function<bool(const std::string&)>& wanted) const;
  /// For each Workload with a topology assignment, the deletions of its Pods. A simulation must apply them when
  /// the workload stops, or the Pods would keep their room on the Nodes.
  std::map<Key, std::vector<Change>> pod_deletions() const;
  /// When the last planned maintenance of a Node ends. A time long past if there is none.
  Time maintenance_end() const;
  /// The LocalQueue's weighted past usage. Call it only if `admissionFairSharing` is configured.
  double past_use_of(const LocalQueue& queue) const;
  /// The longest that one run lasts, by `play.oncue/run-time` and the Job's `activeDeadlineSeconds`. The
  /// Workload's `maximumExecutionTimeSeconds` is not considered.
  std::optional<Duration> run_time_of(const Workload& workload) const;
  /// Such as "Job team/train", or "Workload team/train" if nothing owns it. A key without a namespace is a
  /// placeholder from `cover_blind_spots`.
  std::string title_of(const Key& workload) const;

  /// The `surroundings` of one kind, in all namespaces or in one.
  template <class T>
  std::vector<Ref<T>> all(const std::string& namespace_name = "") const {
    std::vector<Ref<T>> found;
    for (auto at = surroundings.lower_bound({T::kind, {namespace_name}});
         at != surroundings.end() && at->first.kind == T::kind &&
         (namespace_name.empty() || at->first.key.namespace_ == namespace_name);
         ++at)
      found.push_back(std::get<Ref<T>>(at->second));
    return found;
  }

  Configuration configuration;
  /// All objects except Workloads and Jobs.
  std::map<Subject, Object> surroundings;
  Catalog catalog;
  FootprintInputs inputs;
  Objects<Job> jobs;
  /// By UID: the jobs of described kinds whose text names MultiKueue's controller, as `managedBy` does.
  std::map<std::string, Ref<OtherObject>> left_to_multikueue;
  std::map<Key, Listed> workloads;
  RelativesIndex relatives;
  /// Makes a parent that waits stand in line in place of its variants, as one workload that may use any of
  /// their flavors. That is how its user thinks of it.
  bool merges_variants = true;
  std::uint64_t last_arrival = 0;
  /// Long computations on the view call this often. It throws to cancel them.
  std::function<void()> checkpoint = [] {};
};

}  // namespace oncue
