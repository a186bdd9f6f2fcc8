#include "tests/simulation/clusters/fleet.hpp"

#include "core/common/lookup.hpp"
#include "core/validation/configuration_file.hpp"
#include "testing/objects.hpp"
#include "tests/simulation/users.hpp"
#include "tests/simulation/violation.hpp"
#include "tests/simulation/write_auditor.hpp"

namespace oncue::test {
namespace {

Json draw_worker_configuration(Dice& dice) {
  auto file = yaml(R"(
    apiVersion: config.kueue.x-k8s.io/v1beta2
    kind: Configuration
    namespace: kueue-system
    integrations: {frameworks: [batch/job, jobset.x-k8s.io/jobset, pod, statefulset]})");
  file["featureGates"]["MultiKueueOrchestratedPreemption"] = dice.chance(0.3);
  return file;
}

Json draw_multikueue_settings(Dice& dice) {
  constexpr std::array dispatchers{names::all_at_once_dispatcher, names::all_at_once_dispatcher,
                                   names::incremental_dispatcher, names::earliest_start_dispatcher,
                                   outside_dispatcher};
  Json settings{{"dispatcherName", any_of(dispatchers, dice)}};
  if (settings["dispatcherName"] == names::incremental_dispatcher)
    settings["incrementalDispatcherConfig"]["stepSize"] = 2;
  if (dice.chance(0.5)) settings["workerLostTimeout"] = any_of(std::array{"20s", "45s", "90s"}, dice);
  return settings;
}

}  // namespace

Fleet::Fleet(Timeline& timeline, Dice& dice)
    : has_late_check(dice.chance(0.4)),
      has_joined_processes(dice.chance(0.3)),
      timeline_(timeline),
      dice_(dice) {
  const auto add = [&](const std::string& name, const Json& file) -> Member& {
    const auto configuration = parse_configuration(to_text(file)).configuration;
    return members.emplace_back(name, timeline.system.environment(configuration, timeline.log(name + ": ")),
                                dice.below(1'000'000'000));
  };
  const auto common = draw_worker_configuration(dice);
  auto own = common;
  own["multiKueue"] = draw_multikueue_settings(dice);
  timeline.note("the manager's Configuration is " + to_text(own));
  add("manager", own).cores = 6 + dice.below(18);
  for (const auto* name : {"worker1", "worker2", "worker3"})
    workers.emplace_back(&add(name, common))->cores = 2 + dice.below(6);
  if (has_joined_processes) manager().settings.home.roles.erase(Role::Dispatcher);
  manager().environment.dial_worker = [this](const std::string& kubeconfig) {
    const auto worker = std::ranges::find(workers, kubeconfig.substr(0, kubeconfig.find(' ')), &Member::name);
    if (worker == workers.end()) throw BadInput("the kubeconfig has an exec plugin");
    return (*worker)->route.dial();
  };
}

void Fleet::start() {
  timeline_.deliver_all();
  for (auto& member : members) {
    member.store.emplace(start_write_auditor(member.environment, *member.server, member.database,
                                             [this](const std::string& what) { trespass_ = what; }));
    start_plane(member);
    member.start_stand_ins();
    create_queues(member);
  }
  const auto add = [&](const char* kind, const char* name, const std::string& body) {
    expect(create(manager(), document(kind, name, yaml(body))));
  };
  add("Namespace", "kueue-system", "{}");
  add("AdmissionCheck", multikueue_check,
      "spec: {controllerName: kueue.x-k8s.io/multikueue, parameters: {apiGroup: kueue.x-k8s.io, kind: "
      "MultiKueueConfig, name: workers}}");
  add("AdmissionCheck", late_check, "spec: {controllerName: example.com/approval}");
  patch(manager(), "AdmissionCheck", late_check,
        {{"status", {{"conditions", Json::array({true_condition("Active", timeline_.now())})}}}}, "/status");
  add("MultiKueueConfig", "workers", "spec: {clusters: [worker1]}");
  for (const auto* worker : workers) {
    if (worker != workers.back() || dice_.chance(0.6)) connect(*worker);
  }
}

void Fleet::start_plane(Member& member) { member.start_plane(**member.store); }

void Fleet::create_queues(const Member& member) {
  expect(member.create(document("ResourceFlavor", "standard", Json::object())));
  expect(member.create(document("WorkloadPriorityClass", "low", {{"value", 1}})));
  expect(member.create(document("WorkloadPriorityClass", "high", {{"value", 9}})));
  for (const std::string name : {"main", "spare"}) {
    auto queue = cpu_queue(name == "main" ? static_cast<int>(member.cores) : 1,
                           "preemption: {withinClusterQueue: LowerPriority}");
    if (&member == &manager()) {
      auto& checks = queue["spec"]["admissionChecksStrategy"]["admissionChecks"];
      checks.push_back({{"name", multikueue_check}});
      if (has_late_check && name == "main") checks.push_back({{"name", late_check}});
    }
    expect(member.create(document("ClusterQueue", name, queue)));
    expect(member.create(document("LocalQueue", name, leading_to(name))));
  }
  timeline_.note(fmt::format("{} has {} cores", member.name, member.cores));
}

void Fleet::connect(const Member& worker) {
  if (!worker.is_lost) set_kubeconfig(worker, true);
  create(manager(), document("MultiKueueCluster", worker.name,
                             yaml("spec: {clusterSource: {kubeConfig: {location: " + worker.name + "}}}")));
  set_listed(worker, true);
}

void Fleet::set_listed(const Member& worker, bool is_listed) {
  std::erase(listed, worker.name);
  if (is_listed || listed.empty()) listed.push_back(worker.name);
  patch(manager(), "MultiKueueConfig", "workers", {{"spec", {{"clusters", listed}}}});
}

void Fleet::set_kubeconfig(const Member& worker, bool usable) {
  timeline_.note(fmt::format("the kubeconfig of {} is now {}", worker.name, usable ? "a new one" : "refused"));
  const auto text = fmt::format("{} {}{}", usable ? worker.name : "exec", worker_token, ++kubeconfigs_);
  expect(manager().set_kubeconfig(worker.name, text));
}

Answer Fleet::create(const Member& member, const Json& document) {
  timeline_.note(fmt::format("on {}, someone creates {}", member.name, to_text(document)));
  return member.create(document);
}

void Fleet::patch(const Member& member, std::string_view kind, const std::string& name, const Json& patch,
                  const std::string& suffix) {
  timeline_.note(fmt::format("on {}, someone patches {} {} with {}", member.name, kind, name, to_text(patch)));
  member.patch(kind, name, patch, suffix);
}

void Fleet::remove(const Member& member, std::string_view kind, const std::string& name) {
  timeline_.note(fmt::format("on {}, someone deletes {} {}", member.name, kind, name));
  member.remove(kind, name);
}

void Fleet::check() {
  if (trespass_) throw Violation(*trespass_);
  std::erase_if(awaited_, [](const Answer& answer) {
    if (answer->response && answer->code() >= 300)
      throw Violation("a valid call was refused: " + answer->message());
    return answer->response.has_value();
  });
}

}  // namespace oncue::test
