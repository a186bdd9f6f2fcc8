#pragma once

#include "core/scheduling/cycle/cycle_state.hpp"

namespace oncue {

/// The placements that failed when all the pending workloads of a cohort tree were last tried. Nodes are shared
/// between trees, so room is freed far more often than a tree changes. Until it does, this tells from the
/// domains in which room was freed whether any of its workloads need be tried again.
class NodeShortages {
 public:
  explicit NodeShortages(const NodeLedger& ledger) : ledger_(ledger), seen_(ledger.freed.version()) {}

  /// `cycle.pending` found no room for these gangs, which were surveyed in `View::Planned`.
  void add(const CycleState& cycle, const std::vector<GangRoom>& gangs);
  /// For a workload that a change of the nodes could help in a way that `may_be_over` does not see.
  void mark_incomplete() { complete_ = false; }
  bool is_complete() const { return complete_; }

  /// False only if the room that was freed since the last call ends none of the shortages, whatever their
  /// workloads may preempt.
  bool may_be_over(CohortTree& tree);

 private:
  /// For the workloads of one queue and priority: the best rank, and the fewest pods.
  struct Preemptors {
    const ClusterQueueState* queue = nullptr;
    Rank rank;
    std::int32_t count = 0;
  };

  /// The shortages of one kind of pod.
  struct Wanted {
    std::weak_ptr<RoomSurvey> survey;
    std::int32_t fewest = 0;
    std::vector<Preemptors> preemptors;
  };

  using Occupants = std::unordered_map<std::uint32_t, std::vector<Reservation*>>;

  bool may_be_over(CohortTree& tree, const Wanted& wanted);
  const Occupants& occupants(const CohortTree& tree, const RoomSurvey& survey, std::size_t level);

  const NodeLedger& ledger_;
  ChangeLog::Version seen_;
  bool complete_ = true;
  std::map<std::weak_ptr<RoomSurvey>, Wanted, std::owner_less<>> wanted_;
  /// The tree's workloads in each domain, by `DomainIndex` and level. Filled in on first use.
  std::map<std::pair<const void*, std::size_t>, Occupants> occupants_;
};

}  // namespace oncue
