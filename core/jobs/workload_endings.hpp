#pragma once

#include "core/jobs/job_key.hpp"
#include "core/jobs/steps.hpp"

namespace oncue {

/// Makes the end of a job's Workload exact for accounting. It dates each `End` report. And it keeps the
/// Workload's finalizer until the totals have its usage, since after a crash the Workload is the only record.
class WorkloadEndings {
 public:
  /// When the job's own objects say that it ended, if they do.
  using RecordedEnd = std::function<std::optional<Time>(const End&)>;

  /// If the accountant does not answer for this long, the finalizer is removed all the same.
  static constexpr std::chrono::minutes patience{10};

  /// The finalizer is about to be removed from this Workload. Null unless that is what the step does, and the
  /// Workload has held quota.
  static Ref<Workload> released_by(const JobStep& step);

  /// Gives the report the time at which it was first made. But if it follows from the objects that were listed
  /// at the start, the job ended while no job controller ran, and its recorded end counts.
  void date(End& report, bool is_first_look, const RecordedEnd& recorded, Time now);

  /// Whether the finalizer may go now. If not, the accountant is to be asked.
  bool may_release(const JobKey& job, const Workload& workload, Time now);
  /// Returns the job that has waited for this.
  std::optional<JobKey> note_stored(const std::string& workload_uid);

  void observe(const Change& change);

 private:
  struct Wait {
    JobKey job;
    Time since;
    bool is_over = false;
  };

  /// Both by the Workload's UID.
  std::map<std::string, Time> ends_;
  std::map<std::string, Wait> waits_;
};

/// When a Job, or a job of another kind, has finished by its own status.
std::optional<Time> recorded_end_of(const Object& job);
/// When the last of the Pods stopped.
std::optional<Time> recorded_end_of(const Pods& pods);

}  // namespace oncue
