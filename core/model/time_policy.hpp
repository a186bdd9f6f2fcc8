#pragma once

#include "core/model/queue_lineage.hpp"

namespace oncue {

/// How a ClusterQueue schedules with time. Each setting is an annotation of the queue, or else of the nearest
/// Cohort above it that has one. A duration of zero turns its setting off.
struct TimePolicy {
  bool backfills = false;
  /// Whether a workload without a time limit may pass a promised one, to be evicted for it.
  bool passes_without_limit = true;
  Duration promise_after{};
  /// This queue gives way to a borrower with a time limit that has waited this long: it keeps that one's
  /// promise even within its own quota, and then does not preempt it.
  Duration yield_after{};
  Duration default_time_limit{};
  Duration max_time_limit{};
  Duration min_run_time{};
  std::optional<Duration> min_borrowed_run_time;
  Duration preemption_notice{};
  Duration ageing_step{};
  std::optional<Duration> replace_host_after;

  /// How long an admitted workload is safe from a preemptor in its own ClusterQueue, or in another.
  Duration protection(bool from_own_queue) const {
    return from_own_queue ? min_run_time : min_borrowed_run_time.value_or(min_run_time);
  }
  bool yields_to_a_wait_of(Duration wait) const { return yield_after > Duration{} && wait >= yield_after; }
  bool protects() const { return std::max({protection(true), protection(false), yield_after}) > Duration{}; }
  /// For a job that names no time limit. Empty if it runs without one.
  std::optional<Seconds> limit_by_default() const;
  bool allows_limit(Seconds limit) const { return max_time_limit == Duration{} || limit <= max_time_limit; }

  bool operator==(const TimePolicy&) const = default;
};

/// The keys of the annotations that make a `TimePolicy`.
const std::vector<std::string_view>& time_policy_keys();

/// What to write instead, if `value` is not valid for `key`, one of `time_policy_keys`.
std::optional<std::string> time_policy_problem(std::string_view key, const std::string& value);

bool have_same_time_policy(const Metadata& one, const Metadata& other);

/// An annotation that is not valid counts as absent.
TimePolicy time_policy_of(const QueueLineage& lineage);

/// A duration in an annotation: whole seconds, in Go's notation, and few enough for
/// `maximumExecutionTimeSeconds`.
std::optional<Duration> parse_whole_seconds(std::string_view text);
inline constexpr auto whole_seconds_advice =
    "needs the unit h, m or s, such as 90m or 48h, and must be whole seconds and under 68 years";

}  // namespace oncue
