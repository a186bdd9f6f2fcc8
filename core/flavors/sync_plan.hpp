#pragma once

#include <set>

#include "core/flavors/sync_inputs.hpp"
#include "core/model/edit.hpp"

namespace oncue {

struct SyncStep {
  SyncerEdit edit;
  /// Such as "create", or "stop admissions to".
  std::string action;
  /// For a step of a replacement: why there is no other way.
  std::string replaces_because;
  /// What must happen first, if anything. The edit of such a step is never sent: a later plan has it anew.
  std::string awaits;

  Subject subject() const;
  /// Such as "create ResourceFlavor spot".
  std::string text() const;
};

/// Something declared that cannot be brought about until someone acts.
struct Obstacle {
  /// Invalid, NameTaken or Refused.
  std::string reason;
  std::string message;
};

struct SyncPlan {
  /// Node labels, then Topologies, ResourceFlavors, ClusterQueues, LocalQueues and WorkloadPriorityClasses, and
  /// then removals in the reverse order.
  std::vector<SyncStep> steps;
  std::vector<Obstacle> obstacles;
  /// Objects that are no longer declared and are deleted, but not yet gone.
  std::vector<std::string> lingering;
  /// What is amiss, but does not keep the rest from being in step.
  std::vector<std::string> warnings;

  /// The steps that can be taken now, side by side. One that is `refused` is among them, but holds no other up.
  std::vector<const SyncStep*> next_steps(const std::set<Subject>& refused = {}) const;
};

/// What it takes to bring what exists in step with what is declared. It follows from the inputs alone, so a
/// syncer that starts again after any step goes on where it was.
SyncPlan plan_sync(const SyncInputs& inputs);

/// What the declaration's status should say, once there is no step left to take.
SyncStatus sync_status(const KaiwoQueueConfig& declaration, const SyncPlan& plan, Time now);

}  // namespace oncue
