#pragma once

#include <variant>

#include "core/model/workload.hpp"

// What the job controller and the provisioning controller tell the workload controller. Each report states a
// fact, so a repeat does no harm, and its sender repeats it until the Workload shows it.
namespace oncue {

/// The copy of a Workload that a report is based on. One from before the present attempt is dropped.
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

/// Holds whatever the attempt.
struct End {
  Basis basis;
  std::string reason;
  std::string message;
};

struct Reclaim {
  Basis basis;
  std::vector<ReclaimablePod> pods;
};

/// Whether a group lacks Pods that only its owner can replace. It asks for no quota while it does.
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

/// It is dropped unless the AdmissionCheck that it names has the sender as its controller.
struct Verdict {
  Basis basis;
  /// With Retry, `retry_count` is the count that this retry brings the check to.
  AdmissionCheckState check;
};

}  // namespace oncue
