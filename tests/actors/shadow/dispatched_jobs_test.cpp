#include "core/shadow/dry_run.hpp"
#include "tests/support/clusters_test.hpp"

namespace oncue::test {
namespace {

class DryRunInMidDispatch : public ClustersTest, public testing::WithParamInterface<const char*> {
 public:
  std::string would_stop(const VirtualCluster& cluster) {
    DryRun run(cluster.environment.configuration);
    for (const auto kind : run.kinds()) {
      for (const auto& [key, stored] : cluster.database->table(kind)) run.observe({stored->object});
    }
    std::string found;
    for (const auto& each : run.outlook(system.now()).disruptions) found += each.job + ": " + each.why + "\n";
    return found;
  }
};

TEST_P(DryRunInMidDispatch, StopsNothingOnTheManagerOrTheWorker) {
  start_clusters({0});
  create_example(manager(), GetParam());
  wait(Seconds(5));
  ASSERT_NE(copies_on(worker(1)), "");
  EXPECT_EQ(would_stop(manager()) + would_stop(worker(1)), "") << "while it is offered";
  must(worker(1).patch("ClusterQueue", "main", cpu_queue(100)));
  wait(Seconds(20));
  ASSERT_TRUE(manager().all<Workload>().at(0)->status.admitted());
  EXPECT_EQ(would_stop(manager()) + would_stop(worker(1)), "") << "while it runs";
}

INSTANTIATE_TEST_SUITE_P(All, DryRunInMidDispatch,
                         testing::Values("job", "jobset", "raycluster", "pod", "pod-group", "statefulset",
                                         "leaderworkerset"));

}  // namespace
}  // namespace oncue::test
