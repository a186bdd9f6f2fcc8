#include "actors/pod_releaser/pod_releaser.hpp"

#include "testing/dialogue.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

/// A workload is placed with one pod on each of two hosts. An earlier releaser has sent a Pod to the first.
class RestartedPodReleaser : public Dialogue {
 public:
  RestartedPodReleaser() {
    work.status.admission = cpu_admission("main", 2);
    auto& assignment = work.status.admission->pod_set_assignments.front();
    assignment.name = work.spec.pod_sets.front().name;
    assignment.topology_assignment = compact({{names::hostname_label}, {{{"first"}, 1}, {{"second"}, 1}}});
    for (const auto* type : {names::quota_reserved, names::admitted})
      set_condition(work.status.conditions, type, {true, type, ""}, system.now(), 1);
    released.spec.node_selector[names::hostname_label] = "first";
    gated.spec.scheduling_gates = {{names::topology_gate}};
  }

  static Workload of_two_pods() {
    auto body = cpu_workload("main", 1);
    body["spec"]["podSets"][0]["count"] = 2;
    return make<Workload>("work", body);
  }

  Pod member(const std::string& name) const {
    return {{.name = name,
             .namespace_ = "default",
             .uid = "uid-" + name,
             .labels = {{names::pod_set_label, work.spec.pod_sets.front().name}},
             .annotations = {{names::workload_annotation, "work"},
                             {names::unconstrained_topology_annotation, "true"}}}};
  }

  void answer_the_read() {
    auto read = store.next_write<Workload>(Verb::Read);
    read.object = work;
    store.accept(read);
  }

  std::string next_destination() {
    return store.next_write<Pod>(Verb::Update).object.spec.node_selector.at(names::hostname_label);
  }

  StoreProbe<PodReleaserEdit> store{*this};
  PodReleaserHandle releaser = started(start_pod_releaser(environment, store.handle));
  Workload work = of_two_pods();
  Pod released = member("released");
  Pod gated = member("gated");
};

TEST_F(RestartedPodReleaser, SendsTheNextPodWhereThereIsStillRoom) {
  store.show(work, released, gated);
  answer_the_read();
  EXPECT_EQ(next_destination(), "second");
}

TEST_F(RestartedPodReleaser, KeepsTheRoomOfAPodThatChangesWhileTheWorkloadIsRead) {
  store.show(work, released, gated);
  released.spec.node_name = "first";
  store.show(released);
  answer_the_read();
  store.next_write<Workload>(Verb::Read);
  EXPECT_EQ(next_destination(), "second");
}

TEST_F(RestartedPodReleaser, DeletesAnUnboundPodForWhichItsDomainHasNoRoomLeft) {
  auto running = member("running");
  running.spec = released.spec;
  running.spec.node_name = "first";
  store.show(work, released, running);
  answer_the_read();
  EXPECT_EQ(store.next_write<Pod>(Verb::Delete).object.metadata.name, "released");
}

}  // namespace
}  // namespace oncue::test
