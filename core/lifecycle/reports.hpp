#pragma once

#include <variant>

#include "core/model/workload.hpp"

// What the job controller, the provisioning controller and the dispatcher tell the workload controller. Each
// report states a fact, so a repeat does no harm. The sender repeats it until the Workload shows it.
namespace oncue {

/// The version of the Workload that a report was made from. A report is dropped if the workload has gained or
/// lost quota since. Otherwise a late `Stopped` could release the quota of the next attempt.
struct Basis {
  Key key;
  std::string uid;
  Version version{};

  static Basis of(const Workload& workload) {
    return {workload.metadata.key(), workload.metadata.uid, workload.metadata.resource_version};
  }
};

struct Ready {
  Basis basis;
  bool pods_ready = true;
};

/// The job of an evicted workload has no pods left, and nothing is under way that could start any.
struct Stopped {
  Basis basis;
};

/// The job has finished. Unlike the other reports, this one is accepted even if it is from an earlier attempt,
/// unless it is about a slice.
struct End {
  Basis basis;
  std::string reason;
  std::string message;
  /// When it ended, which is what accounting charges it until. By default, when the report is stored.
  std::optional<Time> at;
};

/// The new value of `status.reclaimablePods`.
struct Reclaim {
  Basis basis;
  std::vector<ReclaimablePod> pods;
};

/// Whether a Pod group lacks Pods that only their creator can replace. Its Workload is not queued meanwhile.
struct PodsMissing {
  Basis basis;
  bool missing = true;
};

/// The API server keeps refusing the write that would start the job.
struct StartRefused {
  Basis basis;
  std::string message;
};

using JobReport = std::variant<Ready, Stopped, End, Reclaim, PodsMissing, StartRefused>;

/// A new state for one entry of `status.admissionChecks`. It is dropped unless the sender is that
/// AdmissionCheck's `controllerName`.
struct Verdict {
  Basis basis;
  /// With Retry, `retry_count` is the new total, so a repeated verdict is not counted twice.
  AdmissionCheckState check;
};

/// All that the dispatcher wants changed in a Workload's status. It replaces the previous one.
struct Dispatch {
  Basis basis;
  std::optional<std::vector<std::string>> nominated;
  /// A nominated worker, or an empty name once nothing of the job is left on the one that was chosen.
  std::optional<std::string> cluster;
  /// As in `Verdict`.
  std::optional<AdmissionCheckState> check;
  std::optional<ConditionState> fenced;
  /// Only for a set, whose status is not copied back.
  std::optional<bool> pods_ready;
  /// The job has finished on its worker.
  std::optional<ConditionState> ending;
};

}  // namespace oncue
