#pragma once

#include <gmock/gmock.h>

#include "core/common/lookup.hpp"
#include "tests/support/clusters_test.hpp"

namespace oncue::test {

using std::chrono::minutes;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class DispatchTest : public ClustersTest {
 public:
  void submit(const std::string& job, int cores = 1, const std::string& more = "{}") {
    create(manager(), "Job", job, cpu_job("main", cores, more));
  }
  /// A Job of the worker's own, which takes its cores.
  void occupy(int number, int cores, const std::string& more = "{}") {
    create(worker(number), "Job", "local", cpu_job("main", cores, more));
  }

  WorkloadStatus status_of(const std::string& job) { return workload_of(job)->status; }
  AdmissionCheckState check_of(const std::string& job) {
    const auto workload = workload_of(job);
    return *named(workload->status.admission_checks, "multikueue");
  }
  Ref<Workload> copy_on(int number, const std::string& job) {
    return worker(number).get<Workload>(workload_of(job)->metadata.name);
  }
  void set_active(const VirtualCluster& cluster, const std::string& job, bool active) {
    patch(cluster, "Workload", workload_of(job)->metadata.name, fmt::format("spec: {{active: {}}}", active));
  }
  std::string activity_of(const std::string& cluster) {
    return state_of(manager().get<MultiKueueCluster>(cluster)->status.conditions, names::active);
  }
  /// Such as "worker1, worker2: it is not connected", with a line for each reason.
  std::string notes_of(const std::string& job) {
    std::vector<std::string> lines;
    for (const auto& [clusters, why] : worker_notes_in(check_of(job)))
      lines.push_back(joined(clusters, ", ") + ": " + why);
    return joined(lines, "\n");
  }
};

}  // namespace oncue::test
