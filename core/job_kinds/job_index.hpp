#pragma once

#include <set>

#include "core/job_kinds/child_objects.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_step.hpp"
#include "core/jobs/set_steps.hpp"
#include "core/jobs/steps.hpp"

namespace oncue {

/// All that the job controller knows, and which of it belongs together.
class JobIndex {
 public:
  struct Reconciliation {
    std::vector<JobStep> steps;
    /// What a notice is about, unless its step edits a Pod.
    std::optional<Object> job;
    /// That of a described kind.
    std::string api_version;
  };

  /// `configuration` must outlive it.
  explicit JobIndex(const Configuration& configuration)
      : configuration_(configuration), kinds_(configuration) {}

  std::vector<std::string_view> kinds() const;
  /// Returns the jobs that need a look.
  std::vector<JobKey> observe(const Change& change);
  /// A notice of a state that lasts is left out if it was given the last time. It must not be called while a
  /// write for the job is in flight.
  Reconciliation reconcile(const JobKey& job, Time now);
  /// A write of the job's templates was refused, or changed nothing. It is not tried again until the job
  /// changes.
  void note_unwritable(const JobKey& job, const Metadata& tried);

 private:
  enum class Parent { None, Managed, Unknown };

  void observe(const Change& change, const Ref<Job>& job, std::vector<JobKey>& touched);
  void observe(const Change& change, const Ref<Workload>& workload, std::vector<JobKey>& touched);
  void observe(const Change& change, const Ref<Pod>& pod, std::vector<JobKey>& touched);
  void observe(const Change& change, const Ref<OtherObject>& object, std::vector<JobKey>& touched);
  void touch_waiting(std::vector<JobKey>& touched) const;
  /// What the Pod's own marks make it a member of.
  std::optional<JobKey> job_key_of_pod(const Pod& pod) const;
  /// Files a Pod, which stays a member though it sheds its marks. `job_key` is empty once it has gone.
  void file_member(const Key& pod, const std::optional<JobKey>& job_key, std::vector<JobKey>& touched);
  Parent parent_of(const Metadata& child) const;
  /// Those that stand for the job, and the one of the name `claimed`.
  Workloads workloads_of(const JobKey& job, const std::string& claimed) const;
  std::vector<Ref<Pod>> pods_of(const JobKey& job) const;
  /// Where what its controller has made shows more than its status, `active` and `ready` go by that.
  SetOutline outline_with_children(const JobKind& kind, const Ref<OtherObject>& object,
                                   const Workloads& workloads) const;
  /// For a job that can be suspended, which is null if it is gone.
  std::vector<JobStep> steps_for(const JobKey& key, const JobOutline* job, const Workloads& workloads,
                                 const JobContext& context);
  Reconciliation reconcile_job(const JobKey& key, const JobContext& context);
  Reconciliation reconcile_pods(const JobKey& key, const JobContext& context) const;

  const Configuration& configuration_;
  JobKinds kinds_;
  JobInputs inputs_;
  Objects<Job> jobs_;
  OtherObjects others_;
  Objects<Workload> workloads_;
  Objects<Pod> pods_;
  ChildPods children_;
  ChildObjects made_{kinds_};
  FootprintInputs costs_;
  std::map<JobKey, JobMemory> memories_;
  /// What each Pod is a member of.
  std::map<Key, JobKey> job_keys_;
  std::map<JobKey, std::set<Key>> owned_;
  std::map<JobKey, std::set<Key>> members_;
  /// Jobs that wait for another object or are otherwise stuck, and what was said of that.
  std::map<JobKey, std::vector<Notice>> waiting_;
};

}  // namespace oncue
