#pragma once

#include "core/jobs/job_facts.hpp"
#include "core/model/cluster.hpp"
#include "core/model/object.hpp"
#include "core/model/queues.hpp"

// The Workload that stands for a Job.
namespace oncue {

/// The objects, apart from Jobs and Workloads, that the job controller reads.
struct JobInputs {
  Objects<Namespace> namespaces;
  Objects<ResourceFlavor> flavors;
  Objects<WorkloadPriorityClass> workload_priority_classes;
  Objects<PriorityClass> priority_classes;

  /// False if the change is of another kind.
  bool observe(const Change& change);
};

struct Priority {
  std::optional<PriorityClassRef> source;
  /// Empty if the class does not exist.
  std::optional<std::int32_t> value;
};

/// From the WorkloadPriorityClass, else the pods' PriorityClass, else the global default, else zero.
Priority priority_of(const Job& job, const JobInputs& inputs);

/// The same name as Kueue gives, such as "job-train-3f2a1".
std::string workload_name(const Job& job);
PodSet pod_set_of(const Job& job);
Workload workload_for(const Job& job, const Priority& priority, const Configuration& configuration);

/// Whether the Workload still describes the Job's size, needs, queue and time limit. As in Kueue, one that is
/// admitted or evicted keeps its queue.
bool describes(const Workload& workload, const Job& job);

/// The Job whose controller must look after a Workload, if any. An orphan gets a name that no Job can have.
std::optional<Key> job_of(const Workload& workload);

}  // namespace oncue
