#pragma once

#include "core/jobs/job_workload.hpp"
#include "core/lifecycle/reports.hpp"
#include "core/quota/footprint.hpp"

// The steps that jobs of every kind share.
namespace oncue {

/// One result of reconciling a job: a write, reports for the workload controller, an Event, or a time to
/// reconcile again.
struct JobStep {
  std::optional<JobControllerEdit> edit;
  std::vector<JobReport> reports;
  /// An Event. With `edit`, it is emitted once the write has succeeded. Without, it describes a lasting state.
  std::optional<Notice> notice;
  /// The job waits for an object other than itself and its Workloads, and is reconciled again when one changes.
  bool lacks_input = false;
  std::optional<Time> reconcile_at;
  /// Reported if the API server keeps refusing `edit`. Otherwise the Workload would hold its quota for ever.
  std::vector<JobReport> if_refused;
  /// The job can do without the edit, which is therefore given up at the first refusal.
  bool optional = false;
};

/// What every rule of the job controller is given.
struct JobContext {
  const JobInputs& inputs;
  const Configuration& configuration;
  Time now;
  const FootprintInputs& costs;
  /// Until when the job's controller may still start a Pod that cleans up after it, on its quota.
  std::optional<Time> cleanup_until;
};

using Workloads = std::vector<Ref<Workload>>;
using Pods = std::vector<Ref<Pod>>;

JobStep lacking(std::string_view kind, const std::string& name);
/// Creates the job's Workload once its priority is known. `adapt` may change it first.
JobStep create_workload(const JobOutline& job, const JobContext& context,
                        const std::function<void(Workload&)>& adapt = {});
/// Whether the Workload has the `resource-in-use` finalizer, which keeps it and its quota until its Pods are
/// gone.
bool has_in_use_finalizer(const Workload& workload);
/// Whether its job may be running on a worker cluster.
bool is_on_worker(const Workload& workload);
/// A manager's copy of a job takes only that manager's copy of a Workload, whatever else has the name.
bool may_adopt(const Metadata& job, const Workload& workload);
/// Makes the job the controller of a prebuilt Workload.
JobStep adopt(const Workload& workload, const JobOutline& job);
/// Removes the Workload's finalizer. Call it only once the Pods are gone, or their quota could be reused early.
JobStep remove_finalizer(Workload workload);
/// Deletes the Workload, or finishes it if that is refused.
JobStep discard_workload(const Workload& workload, const std::string& why);
JobStep end(const Workload& workload, std::string reason, std::string message);
JobStep retire_orphan(const Workload& workload);
/// Reports the job's readiness and reclaimable Pods, where the Workload's status differs.
JobStep report_progress(const Workload& workload, const JobOutline& job, const JobContext& context);

/// Adds to `pods` what the admission gives to a pod set. Returns the step to take instead, if it cannot.
std::optional<JobStep> prepare(PodTemplateSpec& pods, const Workload& workload, const std::string& pod_set,
                               std::int32_t index_offset, const JobInputs& inputs);

}  // namespace oncue
