#include "core/sharding/partitioning.hpp"
#include "tests/support/plane_test.hpp"

namespace oncue::test {
namespace {

class Roles : public PlaneTest {
 protected:
  AssignmentsRecord assignments() const {
    return AssignmentsRecord::read(database->find({"Lease", {"default", assignments_lease_name}})->document());
  }

  void give(const std::string& queue, int scheduler) {
    patch("ClusterQueue", queue, fmt::format("metadata: {{labels: {{{}: '{}'}}}}", scheduler_label, scheduler));
  }
};

TEST_F(Roles, AnActorThatThrowsBeginsAgainInANewEpochAfterABackoff) {
  bool faulty = false;
  std::string vacant;
  settings.on_vacancies = [&](const std::string& roles) { vacant = roles; };
  environment.now = [&] {
    if (std::exchange(faulty, false)) throw std::runtime_error("no clock");
    return system.now();
  };
  start_plane();
  create_queue("main", cpu_queue(1));
  create("Job", "first", cpu_job("main", 1));
  create("Job", "second", cpu_job("main", 1));
  wait(Seconds(1));
  const auto before = assignments();
  // Only the scheduler then has a timer: the rate limit on a queue's status writes.
  must(client->remove("Job", "first"));
  wait(Duration(20));
  must(client->patch("ClusterQueue", "main", yaml("spec: {queueingStrategy: StrictFIFO}")));
  system.move_clock_to(system.now() + Duration(50));
  faulty = true;
  system.run_until_idle();
  EXPECT_EQ(vacant, "scheduler");

  create("Job", "third", cpu_job("main", 1));
  must(client->remove("Job", "second"));
  EXPECT_EQ(running(), "");
  wait(Duration(100));
  EXPECT_EQ(running(), "third");
  EXPECT_EQ(assignments().last_epoch, before.last_epoch + 1) << "no other role began anew";
}

TEST_F(Roles, EpochsOutlastTheHub) {
  start_plane();
  const auto before = assignments().last_epoch;
  plane.emplace(environment, server, AssignmentsLease{caller_of(server), "default"});
  wait({});
  EXPECT_EQ(assignments().roles.front().epoch, before + 1);
}

TEST_F(Roles, AQueueThatMovesBetweenSchedulersKeepsItsUsageAndItsOrder) {
  settings.split = {2, 3, 3};
  start_plane();
  create_queue("main", cpu_queue(2));
  give("main", 0);
  for (const auto* name : {"e", "d", "c", "b", "a"}) create("Job", name, cpu_job("main", 1));
  give("main", 1);
  wait(Seconds(1));
  EXPECT_EQ(running(), "d e");
  must(client->remove("Job", "e"));
  EXPECT_EQ(running(), "c d");

  auto spare = cpu_queue(1, "{cohortName: both}");
  create("Cohort", "both", yaml(fmt::format("metadata: {{labels: {{{}: '0'}}}}", scheduler_label)));
  create_queue("spare", spare);
  patch("ClusterQueue", "main", "spec: {cohortName: both}");
  wait(Seconds(1));
  EXPECT_EQ(running(), "b c d");
  EXPECT_EQ(get<ClusterQueue>("main")->status.pending_workloads, 1);
  EXPECT_EQ(get<LocalQueue>("main")->status.admitted_workloads, 3);
}

}  // namespace
}  // namespace oncue::test
