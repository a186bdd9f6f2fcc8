#pragma once

#include "core/accounting/usage_report.hpp"

// The results of a simulation. Times are on the trace's clock.
namespace oncue {

/// One admission of a job.
struct Attempt {
  Duration admitted{};
  /// When the Pods started. Empty if the job was evicted before that.
  std::optional<Duration> start;
  /// When it gave its quota back. Empty if it never did.
  std::optional<Duration> end;
  bool evicted = false;
  Ref<Resources> usage;
};

struct JobHistory {
  std::string name;
  Key local_queue;
  std::string cluster_queue;
  Duration submit{};
  std::vector<Attempt> attempts;
  std::optional<Duration> finish;
  /// Why it was still waiting at the end, if it was.
  std::string reason;
  /// The Workload, if the job came from the cluster's state. Empty for a job of the trace.
  Key workload;
  /// Its time limit ended it, at `finish`.
  bool timed_out = false;

  std::optional<Duration> last_start() const;
  std::int64_t evictions() const;
  /// The total time that the job was pending, up to its last admission. Empty if it was never admitted.
  std::optional<Duration> wait() const;
};

struct Playback {
  std::vector<JobHistory> histories;
  Duration begin{};
  Duration end{};
  /// The nominal quota of each ClusterQueue, summed over its flavors.
  std::map<std::string, Resources> quotas;
  UsageReport usage;
};

struct QueueSummary {
  std::int64_t jobs = 0;
  std::int64_t unfinished = 0;
  /// Sorted.
  std::vector<Duration> waits;
  std::int64_t evictions = 0;
  std::int64_t timed_out = 0;
  /// The run time that evictions threw away.
  Duration lost{};
  /// For each resource, the mean usage over the whole run as a share of the quota. Borrowing takes it above 1.
  std::map<std::string, double> use;

  /// A quantile of `waits`, by the nearest-rank method. Empty if no job was admitted.
  std::optional<Duration> wait_at(double quantile) const;
};

/// By ClusterQueue.
std::map<std::string, QueueSummary> summarise(const Playback& playback);

/// The mean usage in each of several equal periods, by ClusterQueue and resource.
using UsageCurves = std::map<std::string, std::map<std::string, std::vector<double>>>;
UsageCurves usage_over_time(const Playback& playback, std::size_t periods);

}  // namespace oncue
