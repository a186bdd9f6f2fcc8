#pragma once

#include "core/model/pod.hpp"

namespace oncue {

struct JobSpec {
  bool suspend = false;
  std::int32_t parallelism = 1;
  std::optional<std::int32_t> completions;
  std::string completion_mode;
  std::optional<std::int64_t> active_deadline_seconds;
  PodTemplateSpec template_;
  std::string managed_by;

  /// How many pods run at once.
  std::int32_t pod_count() const { return std::min(parallelism, completions.value_or(parallelism)); }
  bool operator==(const JobSpec&) const = default;
};

struct UncountedTerminatedPods {
  std::vector<std::string> succeeded;

  bool operator==(const UncountedTerminatedPods&) const = default;
};

struct JobStatus {
  Conditions conditions;
  std::optional<Time> start_time;
  std::optional<Time> completion_time;
  std::int32_t active = 0;
  std::int32_t ready = 0;
  std::int32_t succeeded = 0;
  std::string completed_indexes;
  std::string failed_indexes;
  UncountedTerminatedPods uncounted_terminated_pods;
  std::optional<std::int32_t> terminating;

  /// The Complete or Failed condition, or null.
  const Condition* ending() const {
    const auto* complete = if_true(conditions, "Complete");
    return complete ? complete : if_true(conditions, "Failed");
  }
  bool operator==(const JobStatus&) const = default;
};

struct Job {
  static constexpr std::string_view kind = "Job";
  Metadata metadata;
  JobSpec spec;
  JobStatus status;
  /// As in `OtherObject`. It is kept only for a Job that MultiKueue manages, which is copied whole.
  std::string content;
};

}  // namespace oncue
