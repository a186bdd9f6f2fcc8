#pragma once

#include <memory>
#include <set>

#include "core/model/configuration.hpp"
#include "core/model/edit.hpp"
#include "core/quota/decisions.hpp"

namespace oncue {

struct ClusterQueueState;
struct Filters;
class NodeCache;

/// The scheduler, without I/O or a clock. The caller tells it what has changed, calls `decide`, and carries out
/// what that returns.
///
/// `decide` must not be called before the scheduler has been told of every queue and of every workload that
/// holds quota. It would otherwise hand out quota that is in use.
class Scheduler {
 public:
  /// All that follows from the inputs since the last `decide`.
  struct Output {
    /// To be sent to the workload controller, in this order. The scheduler has already applied them to its own
    /// state.
    std::vector<Decision> decisions;
    /// The objects whose status or finalizer may need a write, which `status_update` gives.
    std::set<Subject> stale;
    /// When to call `decide` again if no input comes first.
    std::optional<Time> next_run;
  };

  explicit Scheduler(Configuration configuration);
  /// With other filters than `default_filters()`.
  Scheduler(Configuration configuration, Filters filters);
  Scheduler(const Scheduler&) = delete;
  Scheduler& operator=(const Scheduler&) = delete;
  ~Scheduler();

  /// Takes a change of a queue, Cohort, ResourceFlavor, Topology, AdmissionCheck, Namespace, Node or Pod.
  /// Returns false if no `decide` is needed, as after a Node's heartbeat.
  bool observe(const Change& change, Time now);
  /// Replaces all that was known of the workload, including a reservation that was never stored.
  void update(const Key& workload, WorkloadState state);
  void reassign(const Reassignment& change, Time now);

  Output decide(Time now);

  /// The write that would bring one object up to date, if any. It is not part of `Output` because the caller
  /// limits the rate of these writes, and a status that was computed for a skipped write would be wasted.
  std::optional<SchedulerEdit> status_update(const Subject& subject, Time now) const;

  // For `oncue explain`, which reads the state that `decide` has left.

  /// Null if the ClusterQueue does not exist and no workload names it.
  const ClusterQueueState* queue(const std::string& name) const;
  const NodeCache& node_cache() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace oncue
