#include "core/scheduling/scheduler.hpp"

#include "parts.hpp"
#include "tests/core/support/nodes.hpp"

namespace oncue::test {
namespace {

class WholeScheduler : public testing::Test {
 public:
  Scheduler scheduler{{}};

  WholeScheduler() {
    put<Namespace>("default");
    put<ResourceFlavor>("standard");
  }

  template <class T>
  void put(const std::string& name, const Json& body = Json::object()) {
    scheduler.observe({share(make<T>(name, body))}, {});
  }

  void add_queue(const std::string& name, const Json& body) {
    put<ClusterQueue>(name, body);
    put<LocalQueue>(name, leading_to(name));
  }

  void submit(const std::string& name, const std::string& queue, const Ref<Footprint>& footprint,
              int priority = 0, const std::string& home = "default") {
    auto pending = pending_workload(name, queue, footprint, {priority, {}, ++arrivals_});
    pending.ticket.key.namespace_ = pending.local_queue.namespace_ = home;
    scheduler.update(pending.ticket.key, pending);
  }

  void finish(const std::string& name) { scheduler.update({"default", name}, {}); }
  std::string decide() { return spelled(scheduler.decide({}).decisions); }

 private:
  std::uint64_t arrivals_ = 0;
};

TEST_F(WholeScheduler, ABusyTreeDelaysAnotherByOneCycle) {
  for (const auto* name : {"busy", "quiet"}) add_queue(name, cpu_queue(9));
  submit("first", "busy", cpu_footprint(1), 9);
  submit("other", "quiet", cpu_footprint(1));
  const auto output = scheduler.decide_next({});
  EXPECT_EQ(spelled(output.decisions), "Reserve first");
  EXPECT_EQ(output.next_run, Time{});
  submit("second", "busy", cpu_footprint(1), 9);
  EXPECT_EQ(spelled(scheduler.decide_next({}).decisions), "Reserve other");
  const auto last = scheduler.decide_next({});
  EXPECT_EQ(spelled(last.decisions), "Reserve second");
  EXPECT_FALSE(last.next_run);
}

TEST_F(WholeScheduler, AFinishRewritesNoReasonWhenAnotherResourceBecomesShort) {
  add_queue("main",
            cpu_queue(0, R"({resourceGroups: [{coveredResources: [cpu, memory], flavors: [{name: standard,
    resources: [{name: cpu, nominalQuota: 4}, {name: memory, nominalQuota: 4}]}]}]})"));
  const auto asking = [](const std::string& requests) {
    auto body = cpu_workload("main", 1);
    body["spec"]["podSets"][0]["template"] = pod_template(requests);
    return footprint_of(body);
  };
  submit("cpu", "main", asking("{cpu: 3, memory: 1}"));
  submit("memory", "main", asking("{cpu: 1, memory: 3}"));
  submit("both", "main", asking("{cpu: 2, memory: 2}"));
  const auto decisions = scheduler.decide({}).decisions;
  ASSERT_EQ(spelled(decisions), "Reserve cpu, Reserve memory, Unfit both");
  EXPECT_THAT(describe(*std::get<Unfit>(decisions.back()).reason),
              testing::EndsWith("insufficient unused quota for cpu or memory in flavor standard"));
  finish("cpu");
  EXPECT_EQ(decide(), "");
  EXPECT_THAT(
      describe(*scheduler.why_pending({"default", "both"}, {})),
      testing::EndsWith("main: insufficient unused quota for memory in flavor standard, 1 more needed"));
}

TEST_F(WholeScheduler, AReasonThatNamesAQuotaFollowsItsEdits) {
  add_queue("main", cpu_queue(4));
  submit("large", "main", cpu_footprint(9));
  decide();
  put<ClusterQueue>("main", cpu_queue(6));
  const auto decisions = scheduler.decide({}).decisions;
  ASSERT_EQ(spelled(decisions), "Unfit large");
  EXPECT_THAT(describe(*std::get<Unfit>(decisions[0]).reason), testing::EndsWith("maximum capacity (6)"));
}

TEST_F(WholeScheduler, AHeadSaysThatItPreemptsForJustAsLongAsItDoes) {
  const std::string strict = "queueingStrategy: StrictFIFO";
  add_queue("main", cpu_queue(4, "{" + strict + ", preemption: {withinClusterQueue: LowerPriority}}"));
  submit("urgent", "main", cpu_footprint(2), 9);
  submit("victim", "main", cpu_footprint(2));
  decide();
  submit("head", "main", cpu_footprint(4), 5);
  EXPECT_EQ(decide(), "Unfit head");
  finish("urgent");
  EXPECT_EQ(decide(), "Preempt victim, Unfit head");
  scheduler.update({"default", "recovered"}, reserving_workload("recovered", "main", 2, {9}));
  EXPECT_THAT(decide(), testing::StartsWith("Unfit head"));
  EXPECT_EQ(scheduler.queue("main")->preemptor, nullptr);
}

TEST_F(WholeScheduler, AWorkloadOfANamespaceThatIsNotSelectedDisplacesNoPreemptor) {
  put<Namespace>("other");
  put<LocalQueue>("main", merged(leading_to("main"), "metadata: {namespace: other}"));
  add_queue("main",
            cpu_queue(4, R"({queueingStrategy: StrictFIFO, preemption: {withinClusterQueue: LowerPriority},
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: default}}})"));
  submit("victim", "main", cpu_footprint(4));
  decide();
  submit("preemptor", "main", cpu_footprint(4), 5);
  EXPECT_THAT(decide(), testing::StartsWith("Preempt victim"));
  submit("stranger", "main", cpu_footprint(4), 9, "other");
  EXPECT_EQ(decide(), "Unfit stranger");
  ASSERT_NE(scheduler.queue("main")->preemptor, nullptr);
  EXPECT_EQ(scheduler.queue("main")->preemptor->ticket.key.name, "preemptor");
}

}  // namespace
}  // namespace oncue::test
