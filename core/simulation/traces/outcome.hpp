#pragma once

#include "core/simulation/traces/playback.hpp"

// The figures by which policies are compared.
namespace oncue {

/// What all the runs of a comparison are measured by.
struct Yardstick {
  static Yardstick of(const std::vector<const Playback*>& runs);

  /// From the earliest begin to the latest end.
  Duration begin{};
  Duration end{};
  /// The one that sizes are counted in: a device, or else CPUs. Empty if no job asks for anything.
  std::string resource;
};

/// A job that still waits at the end counts with its wait until `Yardstick::end`.
struct Waits {
  struct Quantile {
    Duration wait{};
    /// It would be longer if the period were.
    bool is_lower_bound = false;
  };

  /// By the nearest-rank method. Empty if there are no jobs.
  std::optional<Quantile> at(double quantile) const;

  std::vector<Duration> sorted;
  /// Those that have not ended, sorted too.
  std::vector<Duration> open;
};

/// The mean use of a resource in each of several equal parts of the period.
struct UseCurve {
  std::vector<double> used;
  /// Its own quota or, if it has none, that of the nearest cohort that has. Zero if none has.
  Quantity quota;
  /// That cohort. Empty for its own quota.
  std::string quota_of;

  double mean_share() const;
};

struct JobTotals {
  std::int64_t jobs = 0;
  std::int64_t unfinished = 0;
  std::int64_t never_started = 0;
  std::int64_t timed_out = 0;
  std::int64_t evictions = 0;
  /// The run time that evictions threw away.
  Duration lost{};
  /// The hours of `Yardstick::resource` that evicted attempts held.
  double lost_hours = 0;
  /// The same for the attempts that a time limit ended.
  double timed_out_hours = 0;
  Waits waits;

  /// Those whose work was done.
  std::int64_t finished() const { return jobs - unfinished - timed_out; }
};

struct RunOutcome {
  JobTotals all;
  /// By ClusterQueue.
  std::map<std::string, JobTotals> queues;
  /// By the largest amount of `Yardstick::resource` in the class: 0, 1, 4, 16 and so on.
  std::map<std::int64_t, JobTotals> sizes;
  /// By resource.
  std::map<Subject, std::map<std::string, UseCurve>> use;
  /// Of `Yardstick::resource`, as a share of all quota. Empty if there is none.
  std::optional<double> total_use;
  /// Jain's index over the ClusterQueues, of the share of their jobs' time that was neither waiting nor lost. 1
  /// means that all fared alike. Empty for fewer than two queues.
  std::optional<double> fairness;
};

RunOutcome outcome_of(const Playback& playback, const Yardstick& yardstick, std::size_t periods = 1);

}  // namespace oncue
