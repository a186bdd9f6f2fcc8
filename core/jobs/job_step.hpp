#pragma once

#include "core/jobs/job_workload.hpp"
#include "core/lifecycle/reports.hpp"
#include "core/model/edit.hpp"
#include "core/model/notice.hpp"

namespace oncue {

struct JobStep {
  std::optional<JobControllerEdit> edit;
  std::vector<JobReport> reports;
  /// About the Job. With an edit, it is due once that has succeeded. Without, it tells of a state that lasts.
  std::optional<Notice> notice;
  /// It waits for an object that is neither the Job nor one of its Workloads.
  bool lacks_input = false;
  std::optional<Time> review_at;
};

/// The next thing to do for one Job, which is null if it is gone. `workloads` are those that name it as their
/// owner, and the prebuilt one that it names.
///
/// It must not be called while a write for the Job is in flight, or `Stopped` could be untrue.
JobStep next_job_step(const Job* job, const std::vector<Ref<Workload>>& workloads, const JobInputs& inputs,
                      const Configuration& configuration, Time now);

}  // namespace oncue
