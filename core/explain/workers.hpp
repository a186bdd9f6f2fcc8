#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/model/multikueue.hpp"

// What a manager's own objects tell of its worker clusters, and of the jobs that it dispatches to them.
namespace oncue {

/// A MultiKueueCluster, without its kubeconfig's location and its condition's message, which may quote that.
struct WorkerHealth {
  /// `Unknown` is before the manager has tried to connect, and if the object is missing or not visible.
  enum class Link { Unknown, Active, Unreachable, Gone };

  std::string name;
  Link link = Link::Unknown;
  std::optional<Time> since;
  std::string reason;
  /// The Workloads that are nominated for it. Only `workers_of` counts.
  std::size_t offered = 0;
  /// Those that it was chosen for, and that have not finished.
  std::size_t held = 0;
};

std::string_view name_of(WorkerHealth::Link link);
WorkerHealth worker_named(const ClusterView& view, const std::string& name);
/// With the names in MultiKueueConfigs that lead to no MultiKueueCluster.
std::vector<WorkerHealth> workers_of(const ClusterView& view);

/// Whether `check` names an AdmissionCheck of MultiKueue.
bool dispatches(const ClusterView& view, const std::string& check);
/// Whether the cluster has any such check.
bool is_manager(const ClusterView& view);
/// Null if the workload has no such check.
const AdmissionCheckState* dispatch_check_of(const ClusterView& view, const Workload& workload);

/// Where a workload is that holds quota on a manager, or has finished on a worker.
struct Whereabouts {
  enum class Stage { Offered, Starting, Running, Stopping, Finished };

  Stage stage = Stage::Offered;
  /// It has no name while the workload is `Offered`.
  WorkerHealth worker;
  /// While it is `Offered`: why each worker has not taken it. They may name other teams' workloads.
  std::vector<WorkerNote> notes;
  /// Empty without `workerLostTimeout`.
  std::optional<bool> is_fenced;
  /// Empty unless the worker is lost and `workerLostTimeout` is set.
  std::optional<Time> given_up_at;

  bool is_worker_lost() const {
    return stage != Stage::Finished && worker.link == WorkerHealth::Link::Unreachable;
  }
};

/// Empty if no worker has it, and it does not wait for one yet.
std::optional<Whereabouts> whereabouts_of(const ClusterView& view, const Workload& workload);

/// Whether its job's `managedBy` leaves the job to MultiKueue, but its ClusterQueue has no such check.
bool is_never_dispatched(const ClusterView& view, const Workload& workload);

}  // namespace oncue
