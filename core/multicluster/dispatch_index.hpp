#pragma once

#include "core/multicluster/dispatch_plan.hpp"

namespace oncue {

/// The dispatcher's cache of the manager's objects and of their copies, filed by job. A copy of a Workload that
/// holds no quota here counts as a job of its own. Each function that returns jobs returns those to reconcile.
class DispatchIndex {
 public:
  using Jobs = std::vector<JobKey>;

  DispatchIndex(const Configuration& configuration, Time now);

  /// What to watch on the manager, and on each worker.
  std::vector<std::string_view> kinds() const;
  std::vector<Kind> worker_kinds() const;
  Workers& workers() { return workers_; }

  /// For any kind but those that `Workers` observes.
  Jobs observe(const Change& change);
  Jobs observe(const std::string& cluster, const Change& change, Time now);
  /// Drops what is known of a worker's objects, and of the writes to them.
  void forget(const std::string& cluster);
  Jobs all_jobs() const;
  bool has_copies_on(const std::string& cluster) const;

  DispatchSteps reconcile(const JobKey& job, Time now, std::function<bool(const Subject&)> is_status_refused);

  /// Ends one of `DispatchSteps::worker_edits`. `problem` is empty if it has changed the object.
  void settle(const JobKey& job, const std::string& cluster, const Subject& subject,
              const std::optional<std::string>& problem, Time now);
  /// Takes the job that one of `DispatchSteps::edits` has read.
  void take_read(const JobKey& job, const Change& current);
  /// Whether the Workload still needs copies.
  bool is_waiting(const Key& workload) const;
  bool awaits_estimate(const Key& workload, const std::string& cluster);
  Jobs take_estimate(const Key& workload, const std::string& cluster, StartEstimate estimate, Time now);

 private:
  JobKey job_of(const Key& workload) const;
  static JobKey job_of(const DispatchedKind& kind, const Metadata& object);
  Jobs observe_workload(const Ref<Workload>& workload, bool deleted);
  /// These leave out what was made for another worker.
  ByCluster<Ref<Workload>> copies_of(const Key& workload) const;
  ByCluster<Objects<OtherObject>> copies_of(const JobKey& job) const;
  Survey* survey_of(const Key& workload);
  void hold_back(const JobKey& job, const std::string& cluster, const Subject& subject, Time now);
  void tidy(const JobKey& job, const DispatchView& view);

  const Configuration& configuration_;
  DispatchedKinds kinds_;
  Workers workers_;
  /// Only those that hold quota and have a check or a worker, and the replaced slices that had a worker.
  Objects<Workload> workloads_;
  std::map<JobKey, std::set<Key>> owned_;
  std::map<JobKey, std::map<Key, Object>> jobs_;
  /// The group that each Pod in `jobs_` is filed under.
  std::map<Key, JobKey> pod_jobs_;
  OtherObjects runtimes_;
  std::map<Key, ByCluster<Ref<Workload>>> copies_;
  std::map<JobKey, ByCluster<Objects<OtherObject>>> job_copies_;
  std::map<JobKey, DispatchMemory> memories_;
};

}  // namespace oncue
