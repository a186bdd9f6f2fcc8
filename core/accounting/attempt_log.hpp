#pragma once

#include "core/lifecycle/quota_history.hpp"
#include "core/model/object.hpp"
#include "core/quota/workload_state.hpp"

namespace oncue {

/// A record counts all that was noted up to this long before it was written. That allows for writes and watch
/// events that are still on their way.
inline constexpr Seconds counting_lag{60};

struct TrackedAttempt {
  Key workload;
  std::string uid;
  Consumer consumer;
  RecordedAttempt recorded;
  /// What is left of its time limit, counted from `admitted_at`.
  std::optional<Duration> limit;
  std::optional<Time> admitted_at;
};

/// `before` is null for an attempt that is new.
struct AttemptChange {
  Ref<TrackedAttempt> before;
  Ref<TrackedAttempt> after;
};

/// Turns versions of Workloads into changes of attempts. An attempt that has ended never changes again.
class AttemptLog {
 public:
  /// `is_news` is false for the first list. A fact that arrives later than `counting_lag` is taken to have been
  /// noted then, or it would pass for counted.
  std::vector<AttemptChange> observe(const Workload& workload, bool deleted, Time now, bool is_news);

  /// The latest version seen. Empty unless that Workload exists, and has held quota.
  std::optional<Version> version_of(const Key& workload, const std::string& uid) const;

 private:
  struct Seen {
    std::string uid;
    Version version{};
    /// Attempts that began before this have ended.
    Time next_start;
    Time last_start;
    Ref<TrackedAttempt> open;
    bool is_interrupted = false;
  };

  void follow(const Workload& workload, Time now, Time earliest_note, std::vector<AttemptChange>& changes);
  static void take(Seen& seen, TrackedAttempt attempt, std::vector<AttemptChange>& changes);
  static void end_open(Seen& seen, RecordedAttempt::Ending ending, std::vector<AttemptChange>& changes);

  std::map<Key, Seen> seen_;
};

}  // namespace oncue
