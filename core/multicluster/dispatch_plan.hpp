#pragma once

#include "core/lifecycle/reports.hpp"
#include "core/model/edit.hpp"
#include "core/model/notice.hpp"
#include "core/multicluster/dispatch_view.hpp"

namespace oncue {

/// The result of reconciling one job.
struct DispatchSteps {
  /// By the Workload's name.
  std::map<std::string, Dispatch> reports;
  std::vector<DispatcherEdit> edits;
  std::vector<std::pair<std::string, WorkerEdit>> worker_edits;
  /// Whom to ask when this copy would start.
  std::vector<std::pair<std::string, Ref<Workload>>> questions;
  std::optional<Time> reconcile_at;
};

/// Collects the steps for one job, for the rules that share them.
class DispatchPlan {
 public:
  DispatchPlan(const DispatchView& of, DispatchMemory& kept) : view(of), memory(kept) {}

  const DispatchView& view;
  DispatchMemory& memory;
  DispatchSteps steps;

  /// If not, it plans a reconcile for then.
  bool is_due(Time time);
  /// Like `is_due`. An empty `deadline` is first set to `delay` from now.
  bool has_waited(std::optional<Time>& deadline, Duration delay);
  WorkerState worker(const std::string& cluster) const { return view.workers.state_of(cluster, view.now); }
  const Objects<OtherObject>& jobs_on(const std::string& cluster) const;
  AttemptMemory& attempt(const Workload& original);

  Dispatch& report(const Workload& original);
  /// Reports nothing if the MultiKueue check says that already, or the Workload has none.
  void set_check(const Workload& original, CheckState state, const std::string& message);

  /// Does nothing while the worker is not connected, or the object has a write in flight or backs off.
  /// Returns whether the write is planned.
  bool write(const std::string& cluster, WorkerEdit edit);
  template <class T>
  void create(const std::string& cluster, T copy) {
    copy.metadata.annotations[names::worker_annotation] = cluster;
    write(cluster, Create<T>{std::move(copy)});
  }
  /// Writes `wanted` if it differs from `stored`.
  void update(const std::string& cluster, const Workload& stored, Workload wanted);
  void remove(const std::string& cluster, const Workload& copy);
  void remove(const std::string& cluster, const OtherObject& copy);
  /// Null unless the worker has refused the latest write to that object.
  const WriteRefusal* refusal(const std::string& cluster, const Subject& subject) const;

  /// The copy to create of a Workload that holds quota.
  Workload new_copy(const Workload& original) const;
  /// Brings the status of the job's copies on that worker to the manager. Returns whether it has arrived.
  bool copy_status_from(const std::string& cluster);
};

}  // namespace oncue
