#pragma once

#include <set>

#include "core/job_kinds/child_objects.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_step.hpp"
#include "core/jobs/set_steps.hpp"
#include "core/jobs/steps.hpp"

namespace oncue {

/// The job controller's cache of jobs, Workloads and Pods. It tracks which of them belong together, and applies
/// the rules in core/jobs to one job at a time.
class JobIndex {
 public:
  struct Reconciliation {
    std::vector<JobStep> steps;
    /// The object that Events are attached to, unless their step edits a Pod.
    std::optional<Object> job;
    /// The API version of `job`, if its kind has a JobKind.
    std::string api_version;
  };

  /// `configuration` must outlive this object.
  explicit JobIndex(const Configuration& configuration)
      : configuration_(configuration), kinds_(configuration) {}

  std::vector<std::string_view> kinds() const;
  /// Returns the jobs to reconcile.
  std::vector<JobKey> observe(const Change& change);
  /// Omits a notice without an edit if the previous reconcile gave it too. Do not call it while a write for the
  /// job is in flight: it could report `Stopped` while that write starts Pods.
  Reconciliation reconcile(const JobKey& job, Time now);
  /// When the objects say that the job of this report ended. Empty if they do not.
  std::optional<Time> recorded_end(const JobKey& job, const std::optional<Object>& object,
                                   const End& report) const;
  /// Records that a write of the job's templates was refused, or changed nothing. The write is not tried again
  /// until the job's generation changes.
  void note_unwritable(const JobKey& job, const Metadata& tried);

 private:
  enum class Parent { None, Managed, Unknown };

  void observe(const Change& change, const Ref<Job>& job, std::vector<JobKey>& touched);
  void observe(const Change& change, const Ref<Workload>& workload, std::vector<JobKey>& touched);
  void observe(const Change& change, const Ref<Pod>& pod, std::vector<JobKey>& touched);
  void observe(const Change& change, const Ref<OtherObject>& object, std::vector<JobKey>& touched);
  void touch_waiting(std::vector<JobKey>& touched) const;
  /// The single Pod, Pod group or set that the Pod belongs to, by its own labels and annotations.
  std::optional<JobKey> job_key_of_pod(const Pod& pod) const;
  /// Records which job a Pod belongs to. It stays a member even if it loses Kueue's labels and annotations.
  /// `job_key` is empty once the Pod is gone.
  void file_member(const Key& pod, const std::optional<JobKey>& job_key, std::vector<JobKey>& touched);
  void file_slice(const Workload& slice, bool present);
  Parent parent_of(const Metadata& child) const;
  std::vector<Key> admitted_copies_after(const Workload& slice) const;
  std::vector<JobStep> steps_for_set(const JobKey& key, const SetOutline* set, const JobContext& context) const;
  std::vector<JobStep> adopt_copies(const SetOutline& set) const;
  /// The job's own Workloads, and the one named `claimed`, whoever owns that.
  Workloads workloads_of(const JobKey& job, const std::string& claimed) const;
  std::vector<Ref<Pod>> pods_of(const JobKey& job) const;
  /// The job's outline, with `active` and `ready` taken from its child objects where those show more than its
  /// status.
  SetOutline outline_with_children(const JobKind& kind, const Ref<OtherObject>& object,
                                   const Workloads& workloads) const;
  /// For a job that can be suspended. `job` is null if it is gone.
  std::vector<JobStep> steps_for(const JobKey& key, const JobOutline* job, const Workloads& workloads,
                                 JobContext context);
  /// See `JobContext::cleanup_until`.
  std::optional<Time> cleanup_deadline(const JobOutline* job, const Workloads& workloads) const;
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
  FootprintInputs costs_{.devices = DeviceCatalog(DeviceCatalog::Supply::Assumed)};
  std::map<JobKey, JobMemory> memories_;
  /// What each Pod is a member of.
  std::map<Key, JobKey> job_keys_;
  std::map<JobKey, std::set<Key>> owned_;
  std::map<JobKey, std::set<Key>> members_;
  /// The unfinished slices of elastic jobs, by the first of their chain, which is the one that Pods name.
  std::map<Key, std::set<Key>> chains_;
  /// Jobs that wait for another object or are otherwise stuck, with the notices already given for each.
  std::map<JobKey, std::vector<Notice>> waiting_;
};

}  // namespace oncue
