#pragma once

#include <utility>

#include "core/model/edit.hpp"
#include "core/scheduling/workload_cache.hpp"

namespace oncue {

/// Works out the status of ClusterQueues, LocalQueues and Cohorts, and the in-use finalizers of ClusterQueues,
/// ResourceFlavors, Topologies and AdmissionChecks. It only reads the other parts.
class QueueStatusWriter {
 public:
  QueueStatusWriter(const Configuration& configuration, const Catalog& catalog, const CohortForest& forest,
                    const WorkloadCache& cache, const LocalQueueUsage& local_queues,
                    const NodeCache& node_cache)
      : configuration_(configuration),
        catalog_(catalog),
        forest_(forest),
        cache_(cache),
        local_queues_(local_queues),
        node_cache_(node_cache) {}

  // Each of these notes the objects that may now need a write.
  void observe(const Change& change);
  void reassign(const Reassignment& change);
  void on(CountsChanged event);
  void on(const FlavorUnused& event);
  void on_rebuilt(const std::set<Subject>& members);
  void mark_stale(Subject subject) { stale_.insert(std::move(subject)); }

  std::set<Subject> take_stale() { return std::exchange(stale_, {}); }
  /// Empty if the object is up to date, is gone or belongs to another scheduler. The cohort trees must have
  /// been rebuilt since the catalog last changed.
  std::optional<SchedulerEdit> update_for(const Subject& subject, Time now) const;

 private:
  bool has_reservations(const Subject& subject) const;
  template <class T>
  std::optional<SchedulerEdit> finalizer_update(const Objects<T>& objects, const Key& key) const;
  std::optional<SchedulerEdit> update_for(const ClusterQueue& object, Time now) const;
  std::optional<SchedulerEdit> update_for(const LocalQueue& object, Time now) const;
  std::optional<SchedulerEdit> update_for(const Cohort& object) const;

  const Configuration& configuration_;
  const Catalog& catalog_;
  const CohortForest& forest_;
  const WorkloadCache& cache_;
  const LocalQueueUsage& local_queues_;
  const NodeCache& node_cache_;
  std::set<Subject> stale_;
  std::set<Subject> terminating_;
  /// The objects that other schedulers keep up to date.
  std::set<Subject> foreign_;
};

}  // namespace oncue
