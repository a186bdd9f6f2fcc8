// The tables in tests/conformance/tables have the cases that Kueue can be asked about too.
#include <sstream>

#include <prometheus/registry.h>

#include "actors/observer/observer.hpp"
#include "core/common/lookup.hpp"
#include "core/model/multikueue.hpp"
#include "core/validation/configuration_file.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {
namespace {

/// The sum of the series of `name`, or of "kueue_" and `name`, that have these labels. Empty if there is none.
std::optional<double> scrape(Dialogue& test, const ObserverHandle& observer, const std::string& name,
                             const Labels& labels) {
  const auto answer = std::make_shared<Recording>();
  test.tell(observer, Call{{"GET", "/metrics"}, answer});
  std::optional<double> sum;
  std::istringstream page(answer->response.value().body);
  for (std::string line; std::getline(page, line);) {
    const auto has = [&](const auto& label) {
      return line.find(fmt::format("{}=\"{}\"", label.first, label.second)) != std::string::npos;
    };
    if ((line.starts_with("kueue_" + name + "{") || line.starts_with(name + "{")) &&
        std::ranges::all_of(labels, has))
      sum = sum.value_or(0) + std::stod(line.substr(line.rfind(' ')));
  }
  return sum;
}

/// The observer alone. The test writes every status.
class ObservedObjects : public Dialogue {
 public:
  void start(const std::string& configuration = "") {
    environment.configuration = parse_configuration(default_configuration + configuration).configuration;
    observer = started(start_observer(environment, store.handle, {[this] { return role; }}));
    store.show(make<ResourceFlavor>("standard"), make<ClusterQueue>("main", cpu_queue(8)),
               make<LocalQueue>("main", leading_to("main")));
  }

  std::optional<double> value(const std::string& name, const Labels& labels = {}) {
    return scrape(*this, observer, name, labels);
  }

  Workload with(Workload workload, const char* type, bool holds = true, const std::string& reason = "") {
    set_condition(workload.status.conditions, type, {holds, reason}, as_stored(system.now()), 1);
    return workload;
  }

  Workload admit(Workload workload) {
    workload.status.admission =
        Admission{"main", {{.name = "main", .topology_assignment = TopologyAssignment{}}}};
    return with(with(std::move(workload), names::quota_reserved), names::admitted);
  }

  static Workload waiting(const std::string& name, Labels annotations = {}) {
    auto workload = make<Workload>(name, cpu_workload("main", 2));
    workload.metadata.annotations = std::move(annotations);
    workload.status.resource_requests = {{"main", {{"cpu", Quantity::of(2)}}}};
    return workload;
  }

  static Pod gated(const std::string& name, const char* gate, Labels annotations) {
    return {{.name = name, .namespace_ = "default", .uid = name, .annotations = std::move(annotations)},
            {.scheduling_gates = {{gate}}}};
  }

  void ungate(Pod pod) {
    pod.spec.scheduling_gates.clear();
    store.show(std::move(pod));
  }

  StoreProbe<SchedulerEdit> store{*this};
  std::string role = "leader";
  ObserverHandle observer;
};

constexpr auto by_stage = R"(
featureGates: {CustomMetricLabels: true, UnadmittedWorkloadsObservability: true, ConcurrentAdmission: true}
metrics: {customLabels: [{name: stage, sourceKind: Workload, trackedValues: [train]}]})";

TEST_F(ObservedObjects, AParentAndItsVariantsCountAsOneJob) {
  start(by_stage);
  auto parent = with(waiting("job"), names::quota_reserved, false);
  parent.metadata.labels[names::variant_parent_label] = "true";
  const auto variant_named = [&](const std::string& name) {
    auto variant = with(waiting(name), names::quota_reserved, false);
    variant.metadata.owner_references = {controlled_by(names::kueue_api_version, "Workload", parent.metadata)};
    return variant;
  };
  auto spot = variant_named("spot");
  const auto reserved = variant_named("reserved");
  store.show(parent, spot, reserved);
  EXPECT_EQ(value("cluster_queue_resource_pending"), 4);
  EXPECT_EQ(value("unadmitted_workloads"), 1);

  store.show(spot = admit(spot), parent = with(admit(parent), names::pods_ready));
  EXPECT_EQ(value("unadmitted_workloads"), std::nullopt);
  for (const auto* name : {"quota_reserved_workloads_total", "admitted_workloads_total",
                           "admitted_active_workloads", "ready_wait_time_seconds_count"})
    EXPECT_EQ(value(name), 1) << name;

  wait(Seconds(30));
  spot.status.scheduling_stats.evictions = parent.status.scheduling_stats.evictions = {{"Preempted", "", 1}};
  store.show(spot, parent);
  EXPECT_EQ(value("evicted_workloads_total"), 1);
  EXPECT_EQ(value("pods_ready_to_evicted_time_seconds_sum"), 30);

  store.show(with(parent, names::finished), with(spot, names::finished), with(reserved, names::finished));
  EXPECT_EQ(value("finished_workloads_total"), 1);
  EXPECT_EQ(value("finished_workloads"), 1);
}

TEST_F(ObservedObjects, EachOfferToAWorkerAndEachStartThereCountsOnce) {
  start("\nfeatureGates: {CustomMetricLabels: true}\nmetrics: {customLabels: [{name: team}]}");
  MultiKueueCluster east{{.name = "east"}};
  set_condition(east.status.conditions, names::active, {true}, {}, 1);
  store.show(east, make<AdmissionCheck>("workers", yaml("spec: {controllerName: kueue.x-k8s.io/multikueue}")));
  auto job = with(admit(waiting("job")), names::admitted, false);
  auto& status = job.status;
  status.admission_checks = {{.name = "workers"}};
  for (const auto* name : {"east", "west"}) {
    status.nominated_cluster_names.emplace_back(name);
    store.show(job);
  }
  status.nominated_cluster_names.clear();
  status.cluster_name = "east";
  store.show(job);
  const Labels on_east{{"cluster_queue", "main"}, {"cluster", "east"}, {"replica_role", "leader"}};
  EXPECT_EQ(value("multikueue_workloads_dispatched_total"), 2);
  EXPECT_EQ(value("multikueue_workloads_dispatched_total", on_east), 1);
  EXPECT_EQ(value("multikueue_workloads_dispatched_total", {{"custom_team", ""}}), std::nullopt);
  EXPECT_EQ(value("multikueue_workloads_admitted_total"), std::nullopt);

  status.admission_checks.front().state = CheckState::Ready;
  store.show(job);
  store.show(with(job, names::admitted));
  EXPECT_EQ(value("multikueue_workloads_admitted_total", on_east), 1);
  EXPECT_EQ(value("oncue_worker_active"), 1);
  set_condition(east.status.conditions, names::active, {false}, {}, 1);
  store.show(east);
  EXPECT_EQ(value("oncue_worker_active", {{"cluster", "east"}}), 0);
  EXPECT_EQ(value("oncue_worker_workloads", {{"cluster", "east"}}), 1);

  // The watch has skipped this one's nomination.
  job.metadata.name = job.metadata.uid = "quick";
  store.show(job);
  EXPECT_EQ(value("multikueue_workloads_dispatched_total", on_east), 2);
}

TEST_F(ObservedObjects, AnElasticJobCountsOnceWhileItsSliceIsReplaced) {
  start(by_stage);
  const auto first = with(admit(waiting("first")), names::pods_ready);
  const auto pod = gated("pod", names::elastic_gate,
                         {{names::workload_annotation, "first"}, {names::slice_name_annotation, "first"}});
  store.show(first, pod);
  wait(Seconds(100));
  auto second = waiting("second", {{names::slice_name_annotation, "first"},
                                   {names::replacement_for_annotation, "default/first"}});
  store.show(second);
  // It takes over Admitted and PodsReady, with their times.
  second.status.conditions = first.status.conditions;
  remove_condition(second.status.conditions, names::quota_reserved);
  store.show(second = admit(second), first);
  EXPECT_EQ(value("admitted_until_ready_wait_time_seconds_count"), 1);
  EXPECT_EQ(value("admitted_active_workloads"), 1);
  EXPECT_EQ(value("replaced_workload_slices_total"), std::nullopt);

  store.show(with(first, names::finished, true, names::slice_replaced));
  wait(Seconds(2));
  ungate(pod);
  EXPECT_EQ(value("pod_scheduling_gate_removal_seconds_sum", {{"name", names::elastic_gate}}), 2);
  store.show(with(second, names::finished, true, "Succeeded"));
  EXPECT_EQ(value("replaced_workload_slices_total", {{"cluster_queue", "main"}}), 1);
}

TEST_F(ObservedObjects, AGateIsTimedToBelowASecondAndOnlyForAnAdmittedWorkload) {
  start();
  const auto early = gated("early", names::topology_gate, {{names::workload_annotation, "job"}});
  const auto late = gated("late", names::topology_gate, {{names::workload_annotation, "job"}});
  store.show(waiting("job"), early, late);
  ungate(early);
  wait(Duration(700));
  store.show(admit(waiting("job")));
  wait(Duration(20));
  ungate(late);
  ungate(late);
  EXPECT_EQ(value("pod_scheduling_gate_removal_seconds_count"), 1);
  EXPECT_EQ(value("pod_scheduling_gate_removal_seconds_sum"), 0.02);
}

TEST_F(ObservedObjects, AFollowerCountsNothingButKeepsWhatItWillNeed) {
  role = "follower";
  start();
  const auto pod = gated("pod", names::topology_gate, {{names::workload_annotation, "job"}});
  store.show(admit(waiting("job")), pod);
  role = "leader";
  wait(Seconds(3));
  ungate(pod);
  EXPECT_EQ(value("admitted_workloads_total"), std::nullopt);
  EXPECT_EQ(value("pod_scheduling_gate_removal_seconds_sum"), 3);
}

TEST_F(ObservedObjects, AQueueThatIsMadeAgainBetweenTwoScrapesCountsFromZero) {
  start();
  store.show(admit(waiting("job")));
  auto successor = make<ClusterQueue>("main", cpu_queue(8));
  successor.metadata.uid = "another";
  store.show(successor);
  EXPECT_EQ(value("admitted_workloads_total"), std::nullopt);
  EXPECT_EQ(value("local_queue_admitted_workloads_total"), 1);
}

TEST_F(ObservedObjects, UnadmittedWorkloadsNeedTheirGateAndLocalQueuesCanBeTurnedOff) {
  start("metrics: {localQueueMetrics: {enable: false}}");
  store.show(waiting("waits"), admit(waiting("runs")));
  EXPECT_EQ(value("admitted_workloads_total"), 1);
  for (const auto* name :
       {"unadmitted_workloads", "local_queue_status", "local_queue_admitted_workloads_total"})
    EXPECT_EQ(value(name), std::nullopt) << name;
}

TEST_F(ObservedObjects, ASelectorOfLocalQueuesNeedsNoEnable) {
  start("metrics: {localQueueMetrics: {localQueueSelector: {matchLabels: {watch: me}}}}");
  store.show(make<LocalQueue>("chosen", merged(leading_to("main"), "metadata: {labels: {watch: me}}")));
  EXPECT_EQ(value("local_queue_status", {{"name", "chosen"}}), 1);
  EXPECT_EQ(value("local_queue_status", {{"name", "main"}}), std::nullopt);
}

TEST_F(ObservedObjects, AnAnnotationStaysTextInALabel) {
  start(
      "featureGates: {CustomMetricLabels: true}\n"
      "metrics: {customLabels: [{name: note, sourceAnnotationKey: note}]}");
  auto queue = make<ClusterQueue>("main", cpu_queue(8));
  queue.metadata.annotations["note"] = "a \"b\"\n\\";
  store.show(queue);
  EXPECT_EQ(value("cluster_queue_info", {{"custom_note", R"(a \"b\"\n\\)"}}), 1);
}

/// The observer beside all the controllers.
class ObservedPlane : public KindsTest {
 public:
  void start(const std::string& configuration = "{}") {
    environment.meters = std::make_shared<prometheus::Registry>();
    start_kinds(configuration);
    observer = started(start_observer(environment, server, {[] { return "standalone"; }}));
  }

  std::optional<double> value(const std::string& name, const Labels& labels = {}) {
    return scrape(*this, observer, name, labels);
  }

  ObserverHandle observer;
};

class CreationLatency : public ObservedPlane, public testing::WithParamInterface<const char*> {};

TEST_P(CreationLatency, RunsFromTheJobsCreationUntilEachOfItsWorkloads) {
  start();
  auto documents = example(GetParam());
  for (auto& each : documents) {
    if (at_path(each, "metadata.labels").contains(names::queue_label))
      each["metadata"]["labels"][names::priority_class_label] = "late";
  }
  submit_all(documents);
  wait(Seconds(5));
  ASSERT_THAT(all<Workload>(), testing::IsEmpty());
  create("WorkloadPriorityClass", "late", yaml("value: 1"));
  wait(Seconds(5));
  const auto& kind = text_of(documents.back()["kind"]);
  const Labels labels{{"job_kind", kind == "Deployment" ? "Pod" : kind}};
  const auto workloads = static_cast<double>(all<Workload>().size());
  EXPECT_EQ(value("workload_creation_latency_seconds_count", labels), workloads);
  EXPECT_EQ(value("workload_creation_latency_seconds_sum", labels), 5 * workloads);
}

INSTANTIATE_TEST_SUITE_P(EveryKind, CreationLatency,
                         testing::Values("job", "jobset", "rayjob", "raycluster", "rayservice", "pytorchjob",
                                         "tfjob", "xgboostjob", "paddlejob", "jaxjob", "mpijob", "trainjob",
                                         "appwrapper", "pod", "pod-group", "deployment", "statefulset",
                                         "leaderworkerset"));

TEST_F(ObservedPlane, AWorkloadForAnEditedJobHasNoCreationLatency) {
  start();
  create("Job", "job", cpu_job("main", 1, "metadata: {labels: {kueue.x-k8s.io/priority-class: late}}"));
  patch("Job", "job", "spec: {parallelism: 2}");
  create("WorkloadPriorityClass", "late", yaml("value: 1"));
  wait(Seconds(5));
  EXPECT_EQ(running(), "job");
  EXPECT_EQ(value("workload_creation_latency_seconds_count"), std::nullopt);
}

TEST_F(ObservedPlane, OfTwoQueuesThatWantOneVictimTheSecondIsSkipped) {
  start("{featureGates: {CustomMetricLabels: true}, metrics: {customLabels: [{name: team}]}}");
  const auto owner = cpu_queue(2, "{cohortName: lab, preemption: {reclaimWithinCohort: Any}}");
  create_queue("first", owner);
  create_queue("second", merged(owner, "metadata: {labels: {team: vision}}"));
  create_queue("borrower", cpu_queue(0, "cohortName: lab"));
  create("Job", "victim", cpu_job("borrower", 4));
  wait(Seconds(5));
  plane->crash();
  create("Workload", "a", cpu_workload("first", 2));
  create("Workload", "b", cpu_workload("second", 2));
  wait(Seconds(60));
  EXPECT_EQ(value("admission_cycle_preemption_skips", {{"cluster_queue", "first"}}), 0);
  EXPECT_EQ(value("admission_cycle_preemption_skips", {{"cluster_queue", "second"}, {"custom_team", "vision"}}),
            1);

  must(client->remove("Workload", "b"));
  must(client->remove("ClusterQueue", "second"));
  wait(Seconds(5));
  create("ClusterQueue", "second", owner);
  EXPECT_EQ(value("admission_cycle_preemption_skips", {{"cluster_queue", "second"}}), std::nullopt);
}

}  // namespace
}  // namespace oncue::test
