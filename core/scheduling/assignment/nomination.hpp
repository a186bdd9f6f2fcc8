#pragma once

#include "core/scheduling/preemption/victims.hpp"

namespace oncue {

/// The flavor at which each search starts, by the positions of its pod set and resource group. Absent for the
/// first.
using SearchStarts = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;

/// The best that a contender can do, as things stand.
struct Nomination {
  enum class Mode {
    /// No flavor will do.
    Unfit,
    /// Flavors were found, but their quota is taken by workloads that it may not evict.
    Blocked,
    Preempt,
    Fit,
  };

  Mode mode = Mode::Unfit;
  Admission admission;
  Need need;
  /// How far up the tree it reaches for quota: zero for the queue's own.
  int borrowing = 0;
  Victims victims;
  /// Empty for a fit.
  std::vector<reason::PodSetProblems> problems;
  /// No release of quota can make the workload fit.
  bool unresolvable = false;
  /// Where the searches that stopped early would go on.
  SearchStarts untried;
  /// It is blocked only by workloads that are already on their way out.
  bool room_is_coming = false;
};

/// Whether the quota of workloads that are evicted, but have not stopped, counts as taken or as free.
enum class Horizon { Now, NowWithoutPreempting, AfterEvictions };

/// Chooses flavors for as many pods as the contender can get, and victims if it needs any.
Nomination nominate(const CycleState& cycle, Horizon horizon = Horizon::Now);

std::int64_t pod_count(const Admission& admission);

}  // namespace oncue
