#pragma once

#include "core/model/accounting.hpp"
#include "core/model/workload.hpp"

// What quota a Workload has held, and when. Its status shows only its present admission, so what a write would
// erase goes into the condition `QuotaHistory`, in that same write. A watcher that skips versions, or an
// accountant that starts after a crash, then still finds every attempt.
namespace oncue {

/// One period from a reservation to its release. All times are whole seconds. `noted` is when a fact was
/// written to the Workload.
struct RecordedAttempt {
  struct Step {
    Time from;
    FlavorAmounts amounts;
    Time noted;
    /// The worker that had the job.
    std::string cluster;
  };

  struct Ending {
    Time at;
    Time noted;
    /// It was evicted to run again, so its work may be lost.
    bool evicted = false;
  };

  std::string cluster_queue;
  std::string local_queue;
  /// No two attempts of a Workload have the same, unless the earlier lasted no time.
  Time start;
  /// Never empty. There is a new one each time that its worker or its charge changed.
  std::vector<Step> steps;
  std::optional<Ending> ending;

  bool lasted_no_time() const { return ending && ending->at <= start; }
};

/// Oldest first. Only the last can lack an `ending`. A variant has none: its job's usage is its parent's.
std::vector<RecordedAttempt> attempts_of(const Workload& workload);

/// Whether the Workload is evicted, and will be queued again.
bool is_interrupted(const WorkloadStatus& status);

/// Adds to `next`, the status that is to follow that of `stored`, what `attempts_of` could not tell from it.
/// If `next` is the first to be finished, `ended` may say that the job ended before `now`. Until a slice is
/// admitted, it counts only with what it holds beyond its `predecessor`.
void record_quota_history(const Workload& stored, WorkloadStatus& next, Time now,
                          std::optional<Time> ended = {}, const Workload* predecessor = nullptr);
/// Keeps the end of a finished Workload's attempt, before the time of its `Finished` condition is moved.
void pin_quota_history(const Workload& stored, WorkloadStatus& next, Time now);

}  // namespace oncue
