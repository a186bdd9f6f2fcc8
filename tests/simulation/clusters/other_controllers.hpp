#pragma once

#include "tests/simulation/clusters/submissions.hpp"

namespace oncue::test {

/// What runs in the clusters besides oncue and its stand-ins: a second admission check, an outside dispatcher,
/// the controller of `ttlSecondsAfterFinished`, kubelets that stop Pods slowly, and kube-scheduler.
class OtherControllers {
 public:
  OtherControllers(Fleet& fleet, Timeline& timeline, Dice& dice)
      : fleet_(fleet), timeline_(timeline), dice_(dice) {}

  void observe(const Member& cluster, const Ref<Stored>& stored, Submission& submission);

 private:
  /// Does nothing while work with that name is planned.
  void once_after(const std::string& name, Duration longest, std::function<void()> work);
  void approve(const Workload& workload, Submission& submission);
  void nominate(const std::string& name);
  void expire(const Member& cluster, const Stored& job);
  void run(const Member& worker, const Pod& pod, const Submission& submission);

  Fleet& fleet_;
  Timeline& timeline_;
  Dice& dice_;
  std::set<std::string> planned_;
  /// The UIDs of Pods.
  std::set<std::string> started_;
};

/// A worker's answer to the question when a workload would start there. The observer gives the real one on
/// threads of its own, which virtual time does not have.
HttpResponse estimate_of(const Member& worker, const HttpRequest& question, const Submissions& submissions,
                         Time now);

}  // namespace oncue::test
