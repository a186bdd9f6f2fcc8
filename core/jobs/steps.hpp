#pragma once

#include "core/jobs/job_workload.hpp"
#include "core/lifecycle/reports.hpp"
#include "core/quota/footprint.hpp"

// The steps that jobs of every kind share.
namespace oncue {

struct JobStep {
  std::optional<JobControllerEdit> edit;
  std::vector<JobReport> reports;
  /// With an edit, it is due once that has succeeded. Without, it tells of a state that lasts.
  std::optional<Notice> notice;
  /// It waits for an object that is neither the job nor one of its Workloads.
  bool lacks_input = false;
  std::optional<Time> reconcile_at;
  /// What to report once the API server's refusal of the edit lasts, so that no quota waits for it for ever.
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
};

using Workloads = std::vector<Ref<Workload>>;
using Pods = std::vector<Ref<Pod>>;

JobStep lacking(std::string_view kind, const std::string& name);
/// Creates the job's Workload once its priority is known. `adapt` may change it first.
JobStep create_workload(const JobOutline& job, const JobContext& context,
                        const std::function<void(Workload&)>& adapt = {});
/// Whether it has the finalizer that keeps it, and so its quota, until its pods have gone.
bool is_guarded(const Workload& workload);
/// Takes a prebuilt Workload.
JobStep adopt(const Workload& workload, const JobOutline& job);
/// Takes the finalizer off, once the pods have gone.
JobStep let_go(Workload workload);
JobStep end(const Workload& workload, std::string reason, std::string message);
JobStep retire_orphan(const Workload& workload);
/// Tells what the Workload does not show yet: whether the pods are ready, and which will not run again.
JobStep report_progress(const Workload& workload, const JobOutline& job, const JobContext& context);

/// Adds to `pods` what the admission gives to a pod set. Returns the step to take instead, if it cannot.
std::optional<JobStep> prepare(PodTemplateSpec& pods, const Workload& workload, const std::string& pod_set,
                               std::int32_t index_offset, const JobInputs& inputs);

}  // namespace oncue
