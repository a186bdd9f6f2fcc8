#pragma once

#include <functional>

#include "core/scheduling/cycle/cycle_state.hpp"

namespace oncue {

enum class PreemptionReason {
  InClusterQueue,
  InCohortReclamation,
  InCohortFairSharing,
  InCohortReclaimWhileBorrowing
};

struct Victim {
  Tenant* tenant = nullptr;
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
Victims find_victims(const Contender& contender, const Need& need);

/// Takes tenants off the `planned` ledgers of quota and nodes for as long as it lives.
class Absence {
 public:
  explicit Absence(Tree& tree, const Victims& victims = {});
  Absence(const Absence&) = delete;
  Absence& operator=(const Absence&) = delete;
  ~Absence();

  const Victims& victims() const { return victims_; }
  void add(Victim victim);
  /// Brings back, last taken first, each tenant without whose room `enough` stays true.
  void spare(const std::function<bool()>& enough);

 private:
  void bring_back(Tenant& tenant);

  Tree& tree_;
  Victims victims_;
};

/// Counts tenants that are Leaving as Running for as long as it lives.
class Reprieve {
 public:
  explicit Reprieve(std::vector<Tenant*> leavers);
  Reprieve(const Reprieve&) = delete;
  Reprieve& operator=(const Reprieve&) = delete;
  ~Reprieve();

 private:
  void set_tenure(Tenant::Tenure tenure) const;

  std::vector<Tenant*> leavers_;
};

Preempt preemption_notice(const Contender& preemptor, const Victim& victim);

}  // namespace oncue
