#include <fmt/core.h>

#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

/// The parameter is the weight of the heaviest queue. The site has 2 cores for each unit of weight in the lab,
/// and 4 that the queue "spare" keeps.
class Weights : public PlaneTest, public testing::WithParamInterface<int> {
 public:
  void add_queue(const std::string& name, const char* cohort, double weight, const char* reclaim) {
    create_queue(name, cpu_queue(0, fmt::format("{{cohortName: {}, fairSharing: {{weight: '{}'}}, "
                                                "preemption: {{reclaimWithinCohort: {}}}}}",
                                                cohort, weight, reclaim)));
  }

  std::int32_t admitted_in(const std::string& queue) const {
    return get<ClusterQueue>(queue)->status.admitted_workloads;
  }
};

TEST_P(Weights, HoldWhenQuotaIsWonFromVictimsThatAreSlowToStop) {
  const auto heavy = GetParam();
  const auto lab = 2 * (2 + heavy);
  environment.configuration.fair_sharing = {
      {PreemptionStrategy::LessThanOrEqualToFinalShare, PreemptionStrategy::LessThanInitialShare}};
  start_plane();
  create("WorkloadPriorityClass", "high", yaml("value: 10"));
  create("Cohort", "site", {{"spec", {{"resourceGroups", cpu_queue(lab + 4)["spec"]["resourceGroups"]}}}});
  create("Cohort", "lab", yaml(fmt::format("spec: {{parentName: site, fairSharing: {{weight: {}}}}}", lab)));
  add_queue("one", "lab", 1, "LowerPriority");
  add_queue("other", "lab", 1, "LowerPriority");
  add_queue("heavy", "lab", heavy, "LowerPriority");
  add_queue("spare", "site", 4, "Never");
  for (int index = 0; index < lab + 4; ++index) {
    create(
        "Job", fmt::format("low-{}", index),
        cpu_job(index % 2 == 0 ? "spare" : "other", 1, "metadata: {annotations: {play.oncue/stop-time: 5s}}"));
  }
  for (int index = 0; index < lab; ++index) {
    for (const auto* queue : {"one", "other", "heavy"}) {
      create("Job", fmt::format("{}-{}", queue, index),
             cpu_job(queue, 1, "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}"));
    }
  }
  wait(std::chrono::minutes(5));
  EXPECT_EQ((std::vector{admitted_in("one"), admitted_in("other"), admitted_in("heavy")}),
            (std::vector{2, 2, 2 * heavy}));
}

INSTANTIATE_TEST_SUITE_P(OfTheHeaviestQueue, Weights, testing::Values(2, 3, 5));

}  // namespace
}  // namespace oncue::test
