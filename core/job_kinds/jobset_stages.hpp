#pragma once

#include "core/model/cluster.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Counts of a JobSet's Jobs, which `dependsOn` can make start in stages.
struct Stages {
  std::int64_t all = 0;
  /// Jobs that have started. The others wait for their `dependsOn`, and have no Pods.
  std::int64_t started = 0;
  /// Jobs that are ready or have ended.
  std::int64_t settled = 0;
};

/// Takes a JobSet's `spec.replicatedJobs` and `status.replicatedJobsStatus`.
Stages stages_of(const Json& replicated_jobs, const Json& statuses);

/// Whether some of these JobSets have Jobs still to start, while all started Jobs are ready or have ended. That
/// counts as ready, though an AppWrapper's own condition also waits for the later Jobs.
bool only_later_stages_are_missing(const std::vector<Ref<OtherObject>>& job_sets);

}  // namespace oncue
