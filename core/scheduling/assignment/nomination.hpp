#pragma once

#include "core/scheduling/preemption/victims.hpp"

namespace oncue {

/// The index of the flavor at which each search starts, by the indexes of its pod set and resource group. A
/// search without an entry starts at the first flavor.
using SearchStarts = std::map<std::pair<std::size_t, std::size_t>, std::size_t>;

/// The best way found to admit one pending workload: its flavors, placement and victims, or why there is none.
/// It is like Kueue's flavor assignment together with its preemption targets.
struct Nomination {
  enum class Mode {
    /// No flavor will do.
    Unfit,
    /// Flavors were found, but their quota is taken by workloads that this one may not evict.
    Blocked,
    Preempt,
    Fit,
  };

  Mode mode = Mode::Unfit;
  Admission admission;
  Need need;
  /// How far up the cohort tree the workload has to borrow: zero if its ClusterQueue's own quota is enough.
  int borrowing = 0;
  Victims victims;
  /// Empty for a fit.
  std::vector<reason::PodSetProblems> problems;
  /// No release of quota can make the workload fit.
  bool unresolvable = false;
  /// Where to resume the flavor searches that stopped before their last flavor.
  SearchStarts untried;
  /// The workload is blocked, but its quota will be free once the evictions under way are over.
  bool room_is_coming = false;
  /// The workload is blocked, and `admission` has no valid placement, because the nodes have no room.
  bool lacks_nodes = false;

  /// Whether the workload's turn can do more than keep room from the heads after it.
  bool is_viable() const { return mode >= Mode::Preempt || room_is_coming; }
};

/// Whether the quota of workloads that are evicted, but have not stopped, counts as taken or, with
/// `AfterEvictions`, as free. With `Idle` all quota is free, and nodes are ignored.
enum class Horizon { Now, NowWithoutPreempting, AfterEvictions, Idle };

/// Chooses flavors for as many pods as `cycle.pending` can get, and victims if it needs any.
Nomination nominate(const CycleState& cycle, Horizon horizon = Horizon::Now);

std::int64_t pod_count(const Admission& admission);

}  // namespace oncue
