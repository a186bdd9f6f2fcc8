#pragma once

#include <deque>
#include <list>

#include "core/shadow/difference.hpp"

namespace oncue {

/// Compares each reservation and preemption of Kueue's with what oncue would have chosen just before it.
///
/// Kueue's cache and ours may each lag behind the API server. So a difference is put down to timing if oncue
/// would have agreed at any moment within `cache_lag` of Kueue's decision.
class DecisionAudit {
 public:
  static constexpr Duration cache_lag = Seconds(1);

  struct Output {
    std::size_t agreements = 0;
    std::vector<Difference> differences;
    std::optional<Time> next_run;
  };

  /// `cluster` must outlive this object.
  explicit DecisionAudit(const DryRun& cluster) : cluster_(cluster), chooser_(cluster) {}

  /// Call it before `cluster` observes the change, but not for the initial list.
  void judge(const Change& change, Time now);
  /// Call it once `cluster` has observed the change.
  void observe(const Change& change, Time now);
  /// Returns the results for the decisions that are old enough to be judged.
  Output conclude(Time now);

 private:
  struct Case {
    Ref<Workload> workload;
    std::string title;
    Time time;
    Choice kueue;
    /// The first is for the moment of Kueue's decision.
    std::vector<Choice> oncue;
    /// The victims' states before their eviction.
    std::map<Key, WorkloadState> victims;
  };

  struct Release {
    Time time;
    Key workload;
    WorkloadState state;
  };

  Case& open(Ref<Workload> workload, Choice kueue, Time now);
  void add_victim(const Workload& victim, const Condition& eviction, Time now);

  const DryRun& cluster_;
  Chooser chooser_;
  std::map<std::string, Key> by_uid_;
  std::deque<Release> releases_;
  std::list<Case> cases_;
  std::size_t agreements_ = 0;
};

}  // namespace oncue
