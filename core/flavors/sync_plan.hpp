#pragma once

#include <set>

#include "core/flavors/sync_inputs.hpp"
#include "core/model/edit.hpp"

namespace oncue {

struct SyncStep {
  SyncerEdit edit;
  /// Such as "create", or "stop admissions to".
  std::string action;
  /// Only if the step is part of a replacement: why the object cannot be updated in place.
  std::string replaces_because;
  /// What must happen first, if anything. The edit of such a step is not sent; a later plan repeats the step.
  std::string awaits;

  Subject subject() const;
  /// Such as "create ResourceFlavor spot".
  std::string text() const;
};

/// A problem that keeps a declared object from being applied until a user fixes it.
struct Obstacle {
  /// Invalid, NameTaken or Refused.
  std::string reason;
  std::string message;
};

/// The writes that would make the cluster match the KaiwoQueueConfig, and what prevents them.
struct SyncPlan {
  /// Node labels, then Topologies, ResourceFlavors, ClusterQueues, LocalQueues and WorkloadPriorityClasses, and
  /// then removals in the reverse order.
  std::vector<SyncStep> steps;
  std::vector<Obstacle> obstacles;
  /// Objects that are no longer declared and are deleted, but not yet gone.
  std::vector<std::string> lingering;
  /// Problems that do not keep the KaiwoQueueConfig from being Ready.
  std::vector<std::string> warnings;

  /// The steps that can be sent now, in parallel. A step whose object is in `refused` is included, but does not
  /// block later steps.
  std::vector<const SyncStep*> next_steps(const std::set<Subject>& refused = {}) const;
};

/// The plan depends only on `inputs`, so a syncer that restarts after any step continues where it stopped.
SyncPlan plan_sync(const SyncInputs& inputs);

/// The status that the KaiwoQueueConfig should have, once no step can be sent.
SyncStatus sync_status(const KaiwoQueueConfig& declaration, const SyncPlan& plan, Time now);

}  // namespace oncue
