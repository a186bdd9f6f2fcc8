#pragma once

#include "core/model/metadata.hpp"
#include "core/model/quantity.hpp"

// What became of a trace. Times are on its clock.
namespace oncue {

/// One admission of a job.
struct Attempt {
  Duration admitted{};
  /// When its pods ran. Empty if it was evicted before that.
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
  /// Empty for a job of the trace.
  Key workload;

  std::optional<Duration> last_start() const;
  std::int64_t evictions() const;
  /// All its time in line, up to its last admission. Empty if it had none.
  std::optional<Duration> wait() const;
};

struct Playback {
  std::vector<JobHistory> histories;
  Duration begin{};
  Duration end{};
  /// The nominal quota of each ClusterQueue, over its flavors.
  std::map<std::string, Resources> quotas;
};

struct QueueSummary {
  std::int64_t jobs = 0;
  std::int64_t unfinished = 0;
  /// Sorted.
  std::vector<Duration> waits;
  std::int64_t evictions = 0;
  /// The run time that evictions threw away.
  Duration lost{};
  /// The mean over the whole run, as a share of the quota. Borrowing takes it above one.
  std::map<std::string, double> use;

  /// By nearest rank. Empty if nothing ran.
  std::optional<Duration> wait_at(double quantile) const;
};

/// By ClusterQueue.
std::map<std::string, QueueSummary> summarise(const Playback& playback);

/// The mean usage in each of some equal periods, by ClusterQueue and resource.
using UsageCurves = std::map<std::string, std::map<std::string, std::vector<double>>>;
UsageCurves usage_over_time(const Playback& playback, std::size_t periods);

}  // namespace oncue
