#pragma once

#include <functional>

#include "core/quota/decisions.hpp"
#include "core/scheduling/cycle/cycle_state.hpp"

namespace oncue {

struct Victim {
  Reservation* reservation = nullptr;
  PreemptionReason reason = PreemptionReason::InClusterQueue;
};

using Victims = std::vector<Victim>;

struct Need {
  Claims claims;
  /// The slots that are short. Only a tenant that uses one of them is a candidate.
  std::vector<Slot> contested;
  /// Whether the pods could be placed, once the evictions under way are over. Empty if they need not be.
  std::function<bool()> placeable;
};

/// The tenants that the contender may evict and must, to fit: enough of them, and none that could be spared.
/// Empty if no such set exists, or if the evictions under way already make room.
Victims find_victims(const CycleState& cycle, const Need& need);

/// Takes tenants off the `planned` ledgers of quota and nodes for as long as it lives.
class SimulatedEviction {
 public:
  explicit SimulatedEviction(CohortTree& tree, const Victims& victims = {});
  SimulatedEviction(const SimulatedEviction&) = delete;
  SimulatedEviction& operator=(const SimulatedEviction&) = delete;
  ~SimulatedEviction();

  const Victims& victims() const { return victims_; }
  void add(Victim victim);
  /// Brings back, last taken first, each tenant without whose room `enough` stays true.
  void spare(const std::function<bool()>& enough);

 private:
  void bring_back(Reservation& reservation);

  CohortTree& tree_;
  Victims victims_;
};

/// Counts tenants that are Leaving as Running for as long as it lives.
class IgnoredEvictions {
 public:
  explicit IgnoredEvictions(std::vector<Reservation*> evicting);
  IgnoredEvictions(const IgnoredEvictions&) = delete;
  IgnoredEvictions& operator=(const IgnoredEvictions&) = delete;
  ~IgnoredEvictions();

 private:
  void set_state(Reservation::State state) const;

  std::vector<Reservation*> evicting_;
};

Preempt preemption_of(const CycleState& cycle, const Victim& victim);

}  // namespace oncue
