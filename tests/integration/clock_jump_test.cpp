#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

/// With and without a restart of the controllers after the jump.
class ClockJump : public PlaneTest, public testing::WithParamInterface<bool> {
 public:
  std::shared_ptr<Duration> skipped = std::make_shared<Duration>();

  void start(const std::string& metadata) {
    environment.now = [this, skipped = skipped] { return system.now() + *skipped; };
    environment.skipped = [skipped = skipped] { return *skipped; };
    start_plane();
    create_queue("main", cpu_queue(4));
    create("Job", "job", cpu_job("main", 1, "metadata: " + metadata));
  }

  /// Jumps the clock two hours ahead, and lets 20 s pass.
  void jump() {
    *skipped += std::chrono::hours(2);
    wait(Seconds(19));
    GetParam() ? restart_controllers() : wait(Seconds(1));
  }

  void expect_change_after(Seconds left, const std::string& before, const std::string& after) {
    wait(left - Seconds(1));
    EXPECT_EQ(running(), before);
    wait(Seconds(1));
    EXPECT_EQ(running(), after);
  }
};

TEST_P(ClockJump, ATimeLimitKeepsTheTimeThatItHadLeft) {
  start("{labels: {kueue.x-k8s.io/max-exec-time-seconds: '100'}}");
  wait(Seconds(10));
  jump();
  jump();
  expect_change_after(Seconds(50), "job", "");
  EXPECT_EQ(workload_of("job")->status.accumulated_past_execution_time_seconds, 100);
}

TEST_P(ClockJump, AReadinessTimeoutAndItsBackoffKeepTheirs) {
  environment.configuration.wait_for_pods_ready->timeout = Seconds(100);
  start("{annotations: {play.oncue/start-time: 100h}}");
  jump();
  expect_change_after(Seconds(80), "job", "");
  jump();
  expect_change_after(Seconds(40), "", "job");
}

TEST_P(ClockJump, ANoticeOfPreemptionKeepsItsTime) {
  start("{}");
  patch("ClusterQueue", "main",
        "{metadata: {annotations: {oncue/preemption-notice: 100s}}, spec: {preemption: {withinClusterQueue: "
        "LowerPriority}}}");
  create("WorkloadPriorityClass", "high", yaml("value: 100"));
  create("Job", "urgent", cpu_job("main", 4, "metadata: {labels: {kueue.x-k8s.io/priority-class: high}}"));
  jump();
  expect_change_after(Seconds(80), "job", "urgent");
}

TEST_P(ClockJump, AFinishedWorkloadIsKeptForAsLong) {
  environment.configuration.object_retention_policies.workloads.after_finished = Seconds(100);
  start("{annotations: {play.oncue/run-time: 1s}}");
  wait(Seconds(1));
  jump();
  wait(Seconds(79));
  EXPECT_TRUE(workload_of("job"));
  wait(Seconds(1));
  EXPECT_FALSE(workload_of("job"));
}

INSTANTIATE_TEST_SUITE_P(Restarted, ClockJump, testing::Bool());

}  // namespace
}  // namespace oncue::test
