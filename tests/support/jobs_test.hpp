#pragma once

#include "core/common/lookup.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {

/// A control plane on which the test acts as the jobs' controllers and the kubelet. The queue "main" has 4
/// cores.
class JobsTest : public KindsTest {
 public:
  void start_jobs(const std::string& more = "{}") {
    start_kinds(more);
    stand_ins.reset();
  }

  /// Creates a Job whose pods request one core each.
  Json job_of(const std::string& name, int pods, const std::string& more = "{}") {
    return create(
        "Job", name,
        merged(cpu_job("main", 1, fmt::format("spec: {{parallelism: {0}, completions: {0}}}", pods)), more));
  }

  /// Creates a running Pod. Once deleted, a finalizer keeps it, as if the kubelet had yet to stop it.
  Json pod_of(const Json& owner, const std::string& name, const std::string& path = "spec.template") {
    const auto now = stored(owner);
    auto pod = merged(at_path(now, path), "metadata: {finalizers: [example.com/kubelet]}");
    pod["metadata"]["ownerReferences"].push_back({{"apiVersion", now["apiVersion"]},
                                                  {"kind", now["kind"]},
                                                  {"name", now["metadata"]["name"]},
                                                  {"uid", now["metadata"]["uid"]},
                                                  {"controller", true}});
    create("Pod", name, pod);
    return patch("Pod", name, "status: {phase: Running}", "/status");
  }

  void end_pod(const std::string& name) { patch("Pod", name, "status: {phase: Failed}", "/status"); }

  /// The cores that the ClusterQueue shows as reserved.
  std::string charged() {
    wait(Seconds(1));
    return get<ClusterQueue>("main")->status.flavors_reservation.at(0).resources.at(0).total.text();
  }

  bool is_suspended(const Json& job) const { return at_path(stored(job), "spec.suspend") == true; }
};

}  // namespace oncue::test
