#pragma once

#include "app/install/cluster_editor.hpp"

// What oncue must undo in jobs and Workloads when it leaves a cluster. Each function blocks, and throws
// BadInput.
namespace oncue {

/// What the queued jobs are doing, each as "Job team/train".
struct QueuedJobs {
  std::vector<std::string> running;
  std::vector<std::string> suspended;
  std::vector<std::string> gated_pods;
  /// Elastic jobs, and running jobs that were placed on Nodes. Their pod templates have a scheduling gate.
  std::vector<std::string> with_gated_template;
  /// Those that run on a worker cluster, and those among them that it stops unless oncue renews their lease.
  std::vector<std::string> dispatched;
  std::vector<std::string> leased;
};

QueuedJobs find_queued_jobs(ApiClient& client);

/// Returns how many objects had any. An object that changes meanwhile counts, but may keep them.
std::size_t remove_finalizers_and_gates(ClusterEditor& editor);

/// Clears `status.reclaimablePods` where Kueue would count fewer: for a set that was scaled down, and for a
/// partially admitted Job. Kueue's webhook refuses every write that lowers the count, its own evictions
/// included.
void clear_own_reclaimable_pods(ClusterEditor& editor);

/// Clears `status.clusterName` of the evicted Workloads. oncue keeps it until the job has stopped on its
/// worker. Kueue clears it only as an eviction begins, and would never dispatch such a Workload again.
void clear_workers_of_evicted(ClusterEditor& editor);

/// Has the API server store each object of a CRD in the current version. One that is stored in another loses
/// fields when it is read without the conversion webhook.
void migrate_storage(ClusterEditor& editor, const Json& definition);

}  // namespace oncue
