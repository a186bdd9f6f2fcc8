#pragma once

#include "core/model/cluster.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// The Jobs of a JobSet, counted.
struct Stages {
  std::int64_t all = 0;
  /// The others wait for what they depend on, and have no pods.
  std::int64_t started = 0;
  /// Those that are ready, or have ended.
  std::int64_t settled = 0;
};

/// By a JobSet's `replicatedJobs`, and the list of their statuses.
Stages stages_of(const Json& replicated_jobs, const Json& statuses);

/// Whether some of these JobSets have Jobs still to start, and all that they have started are settled. An
/// AppWrapper's own condition waits for those too.
bool only_later_stages_are_missing(const std::vector<Ref<OtherObject>>& job_sets);

}  // namespace oncue
