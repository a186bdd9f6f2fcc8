#pragma once

#include "core/jobs/steps.hpp"

namespace oncue {

/// Gathers steps for Pods, which it takes oldest first. A Pod cannot be suspended, so to stop it is to delete
/// it.
class PodPlan {
 public:
  explicit PodPlan(const JobContext& context) : context_(context) {}

  void add(JobStep step) { steps_.push_back(std::move(step)); }
  void warn(std::string reason, std::string message);
  /// Takes the finalizer off.
  void release(const Pod& pod);
  void remove(const Pod& pod, Notice notice);
  /// True once none of them runs.
  bool stop(const Pods& pods, const std::string& reason, const std::string& message);
  /// Stops them unless the Workload may run, and says so once an eviction is over. False if it may not run.
  bool may_run(const Workload& workload, const Pods& pods);
  /// Lets as many of a pod set's Pods through as it has room for, beside `done` that have succeeded.
  void start(const Workload& workload, const PodSet& pod_set, const Pods& pods, std::int32_t done,
             std::int32_t index_offset = 0);
  bool any_running(const Pods& pods);

  /// Where several edit one object, only the first counts.
  std::vector<JobStep> steps() && { return std::move(steps_); }

 private:
  std::int32_t count_running(const Pods& pods);

  const JobContext& context_;
  std::vector<JobStep> steps_;
};

std::int32_t count_ready(const Pods& pods);

}  // namespace oncue
