#pragma once

#include <span>

#include "core/jobs/pod_plan.hpp"

// When the pods of a job that can be suspended have gone, and its quota may follow.
namespace oncue {

/// Without pod sets, Kubernetes' default.
Seconds longest_grace(std::span<const PodSet> pod_sets);

/// What the job controller remembers of a job between two looks. After a restart a wait begins anew.
struct JobMemory {
  std::string uid;
  bool running = false;
  /// It was resumed, and neither its status nor a Pod has shown yet that its controller knows.
  bool starting = false;
  /// When it was first seen to be suspended, ended or gone.
  std::optional<Time> stopped_at;
  /// The generation at which a write of its templates was refused, or changed nothing.
  std::optional<std::int64_t> unwritable_at;

  /// `job` is null if it is gone. `pods_are_made` is false on a plane where nothing makes Pods.
  void update(const JobOutline* job, bool has_pods, bool pods_are_made, Time now);
};

/// For a suspended job. It plans the look at which that may change, and deletes the Pods that the job's own
/// controller has left behind.
bool pods_have_gone(const JobOutline& job, const JobMemory& memory, const Pods& pods, const JobContext& context,
                    PodPlan& plan);

/// For a Workload whose job has ended or gone. It keeps its quota while Pods run, and to evict it is to delete
/// them. `job_uid` is empty if the job is gone.
bool leftovers_have_gone(const Workload& workload, const std::string& job_uid, const JobMemory& memory,
                         const Pods& pods, const JobContext& context, PodPlan& plan);

}  // namespace oncue
