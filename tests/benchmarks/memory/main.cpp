// Measures the memory that `oncue attach` keeps for each object. The objects are decoded as its watches decode
// them, and go to its controllers and its observer. Only the API server is left out: the fake store's map takes
// the place of the `ObjectCache`.
#include <fstream>
#include <iostream>

#include <jemalloc/jemalloc.h>
#include <spdlog/sinks/null_sink.h>

#include "actors/cluster_store/reflector.hpp"
#include "actors/observer/observer.hpp"
#include "actors/runtime/plane.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/simulation/fake_store.hpp"
#include "testing/objects.hpp"

namespace oncue::test {
namespace {

constexpr int queues = 1000;

/// After the allocator has given back its free pages, as it does by itself within seconds.
double resident_bytes() {
  mallctl(fmt::format("arena.{}.purge", MALLCTL_ARENAS_ALL).c_str(), nullptr, nullptr, nullptr, 0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// A running Pod of a Deployment in no queue, with what such Pods usually carry.
Json some_pod(int number) {
  static const auto pod = yaml(R"(
    metadata:
      labels: {app: storefront, pod-template-hash: 5d8f7c9b6d, team: retail}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9090"}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: storefront-5d8f7c9b6d, controller: true,
                         uid: 00000000-0000-4000-8000-000000000000}]
    spec:
      tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute},
                    {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}]
      containers:
      - {name: web, image: example.com/storefront:1.4.2, env: [{name: MODE, value: production}],
         resources: {requests: {cpu: 500m, memory: 1Gi}, limits: {memory: 1Gi}}}
      - {name: proxy, image: example.com/proxy:2.0.1, resources: {requests: {cpu: 100m, memory: 128Mi}}}
    status:
      phase: Running
      conditions: [{type: Ready, status: "True"}, {type: PodScheduled, status: "True"}])");
  auto made = document(Pod::kind, fmt::format("storefront-5d8f7c9b6d-{}", number), pod);
  made["spec"]["nodeName"] = fmt::format("node-{}", number % 5000);
  return made;
}

/// A Workload of one of eight sizes, all too large for their queues.
Json some_workload(int number) {
  static const auto sizes = [] {
    std::vector<Json> bodies;
    for (int cores = 2; cores < 10; ++cores) bodies.push_back(cpu_workload("0", cores));
    return bodies;
  }();
  auto made = document(Workload::kind, fmt::format("job-training-{}", number), sizes[number / queues % 8]);
  made["spec"]["queueName"] = std::to_string(number % queues);
  return made;
}

class Experiment {
 public:
  Experiment() {
    Changes setting{{{share(make<Namespace>("default"))}, {share(make<ResourceFlavor>("standard"))}}};
    for (int index = 0; index < queues; ++index) {
      const auto name = std::to_string(index);
      setting.changes.push_back({share(make<ClusterQueue>(name, cpu_queue(1)))});
      setting.changes.push_back({share(make<LocalQueue>(name, leading_to(name)))});
    }
    post(*store_, std::move(setting));
    system_.run_for(Seconds(1));
  }

  void feed(bool pods, int first, int count, bool deleted) {
    const auto& kind = *find_kind(pods ? Pod::kind : Workload::kind);
    Changes page;
    for (int number = first; number < first + count; ++number) {
      auto made = pods ? some_pod(number) : some_workload(number);
      made["metadata"]["uid"] = fmt::format("00000000-0000-4000-8000-{:012}", number);
      page.changes.push_back({read_object(kind, to_text(made), *environment_.log).value(), deleted});
      if (page.changes.size() < 500 && number + 1 < first + count) continue;
      post(*store_, std::exchange(page, {}));
      system_.run_until_idle();
    }
    system_.run_for(Seconds(1));
  }

  std::int64_t pending() const { return pending_; }

 private:
  void note(const Change& change) {
    const auto queue = change.as<ClusterQueue>();
    if (!queue) return;
    const auto now = queue->status.pending_workloads;
    pending_ += now - std::exchange(pending_in_[queue->metadata.name], now);
  }

  static void refuse_lease(const HttpRequest& /*request*/, const std::function<void(HttpResponse)>& answer) {
    answer({.code = 403});
  }

  std::map<std::string, std::int64_t> pending_in_;
  std::int64_t pending_ = 0;
  VirtualSystem system_{Time{Seconds(1'800'000'000)}};
  Environment environment_ = system_.environment({}, spdlog::null_logger_st("memory"));
  Owned<FakeStoreHandle> store_{start_fake_store(environment_, [this](const Change& change) { note(change); })};
  Owned<ObserverHandle> observer_{start_observer(environment_, *store_, {[] { return "leader"; }})};
  Plane plane_{environment_, *store_, {refuse_lease, "default", "", true}};
};

Json measure(bool pods, int count) {
  constexpr double mebibyte = 1 << 20;
  Experiment experiment;
  const auto empty = resident_bytes();
  experiment.feed(pods, 0, count, false);
  if (!pods && experiment.pending() != count) throw std::runtime_error("not all of the workloads wait");
  const auto full = resident_bytes();
  experiment.feed(pods, 0, count, true);
  const auto emptied = resident_bytes();
  experiment.feed(pods, count, count, false);
  return {{"bytes for each", (full - empty) / count},
          {"held, MiB", full / mebibyte},
          {"once they have gone, MiB", emptied / mebibyte},
          {"with as many others, MiB", resident_bytes() / mebibyte}};
}

}  // namespace
}  // namespace oncue::test

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("usage: oncue_memory pods|workloads COUNT");
  std::cout << oncue::test::measure(std::string_view(arguments[1]) == "pods", std::stoi(arguments[2])) << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
