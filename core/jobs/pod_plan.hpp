#pragma once

#include "core/jobs/steps.hpp"

namespace oncue {

/// Collects the steps of one reconcile, with helpers that start and stop Pods. Pass Pods oldest first. A Pod
/// cannot be suspended, so stopping it means deleting it.
class PodPlan {
 public:
  explicit PodPlan(const JobContext& context) : context_(context) {}

  void add(JobStep step) { steps_.push_back(std::move(step)); }
  void warn(std::string reason, std::string message);
  /// Removes the finalizer `kueue.x-k8s.io/managed`.
  void release(const Pod& pod);
  void remove(const Pod& pod, Notice notice);
  /// Takes the next step to stop each running Pod. Returns true once none runs.
  bool stop(const Pods& pods, const std::string& reason, const std::string& message);
  /// Returns whether the Workload is admitted and not evicted. If not, stops `pods`, and reports `Stopped` once
  /// an evicted Workload's Pods are gone.
  bool may_run(const Workload& workload, const Pods& pods);
  /// Tells a running job, by an Event and by an annotation of its Pods, when its preemption will stop it. Takes
  /// the annotation off again if the preemption is withdrawn.
  void pass_on_notice(const Workload& workload, const Pods& pods);
  /// Ungates as many of a pod set's Pods as its admission has room for. `done` of its Pods need not run again.
  void start(const Workload& workload, const PodSet& pod_set, const Pods& pods, std::int32_t done,
             std::int32_t index_offset = 0);
  bool any_running(const Pods& pods);

  /// If several steps edit one object, only the first edit is sent.
  std::vector<JobStep> steps() && { return std::move(steps_); }

 private:
  std::int32_t count_running(const Pods& pods);

  const JobContext& context_;
  std::vector<JobStep> steps_;
};

std::int32_t count_ready(const Pods& pods);

}  // namespace oncue
