#include "tests/support/clusters_test.hpp"

#include "core/common/lookup.hpp"
#include "tests/support/kinds_test.hpp"

namespace oncue::test {

VirtualCluster& ClustersTest::start_cluster(const std::string& name, int cores, const std::string& more) {
  auto own = environment;
  own.configuration = with_all_kinds(more);
  own.dial_worker = [this](const std::string& kubeconfig) {
    const auto target = clusters_.find(kubeconfig.substr(0, kubeconfig.find(' ')));
    if (target == clusters_.end()) throw BadInput("the kubeconfig names no server");
    ++dials[target->first];
    return target->second.route.dial();
  };
  auto& cluster = clusters_.try_emplace(name, name, own, clusters_.size() + 1).first->second;
  system.run_until_idle();
  cluster.start_plane();
  cluster.start_stand_ins();
  create(cluster, "ResourceFlavor", "standard");
  create(cluster, "ClusterQueue", "main", cpu_queue(cores));
  create(cluster, "LocalQueue", "main", leading_to("main"));
  return cluster;
}

void ClustersTest::start_manager(int cores, const std::string& more) {
  const auto& cluster = start_cluster("manager", cores, more);
  create(cluster, "Namespace", cluster.environment.configuration.namespace_);
  create(cluster, "AdmissionCheck", "multikueue",
         yaml("spec: {controllerName: kueue.x-k8s.io/multikueue, parameters: {apiGroup: kueue.x-k8s.io, kind: "
              "MultiKueueConfig, name: workers}}"));
  patch(cluster, "ClusterQueue", "main",
        "spec: {admissionChecksStrategy: {admissionChecks: [{name: multikueue}]}}");
}

VirtualCluster& ClustersTest::start_worker(const std::string& name, int cores, const std::string& more) {
  return start_cluster(name, cores, more);
}

void ClustersTest::start_clusters(const std::vector<int>& cores, const std::string& more) {
  start_manager(100, more);
  for (int number = 0; const auto each : cores)
    connect(start_worker("worker" + std::to_string(++number), each).name);
  wait(Seconds(1));
}

void ClustersTest::set_kubeconfig(const std::string& cluster, const std::string& text) {
  must(manager().set_kubeconfig(cluster, text));
}

void ClustersTest::connect(const std::string& worker) {
  set_kubeconfig(worker, worker);
  create(manager(), "MultiKueueCluster", worker,
         yaml("spec: {clusterSource: {kubeConfig: {location: " + worker + "}}}"));
  const auto config = manager().get<MultiKueueConfig>("workers");
  auto listed = config ? config->spec.clusters : std::vector<std::string>{};
  if (!contains(listed, worker)) listed.push_back(worker);
  const Json body{{"spec", {{"clusters", listed}}}};
  must(config ? manager().patch("MultiKueueConfig", "workers", body)
              : manager().create(document("MultiKueueConfig", "workers", body)));
}

Answer ClustersTest::done(Answer answer) {
  system.run_until_idle();
  return answer;
}

Json ClustersTest::must(Answer answer) {
  answer = done(std::move(answer));
  if (answer->code() >= 300) throw std::runtime_error(answer->message());
  return answer->body();
}

Json ClustersTest::create(const VirtualCluster& cluster, std::string_view kind, const std::string& name,
                          const Json& body) {
  const auto* row = cluster.database->kind_named(kind);
  Json whole{{"apiVersion", row ? row->api_version : ""}, {"kind", kind}, {"metadata", {{"name", name}}}};
  whole.merge_patch(body);
  return must(cluster.create(whole));
}

void ClustersTest::create_example(const VirtualCluster& cluster, const std::string& name,
                                  const std::string& more) {
  for (const auto& each : KindsTest::example(name)) must(cluster.create(merged(each, more)));
}

Json ClustersTest::patch(const VirtualCluster& cluster, std::string_view kind, const std::string& name,
                         const std::string& patch, const std::string& suffix) {
  return must(cluster.patch(kind, name, yaml(patch), suffix));
}

void ClustersTest::erase(const VirtualCluster& cluster, std::string_view kind, const std::string& name) {
  must(cluster.remove(kind, name));
}

void ClustersTest::stop_plane(VirtualCluster& cluster) {
  cluster.plane.reset();
  system.run_until_idle();
}

void ClustersTest::restart_plane(VirtualCluster& cluster) {
  stop_plane(cluster);
  cluster.start_plane();
  system.run_until_idle();
}

void ClustersTest::restart_dispatcher() {
  manager().plane->crash({Role::Dispatcher});
  wait(Seconds(1));
}

Ref<Workload> ClustersTest::workload_of(const std::string& job, std::string_view kind) {
  const auto owned = manager().workloads_of(kind, job);
  if (owned.size() != 1)
    throw std::runtime_error(fmt::format("{} {} has {} Workloads", kind, job, owned.size()));
  return owned.front();
}

std::string ClustersTest::running() const {
  std::vector<std::string> parts;
  for (const auto& [name, cluster] : clusters_) {
    if (name != "manager" && !cluster.running().empty()) parts.push_back(name + ": " + cluster.running());
  }
  return joined(parts, ", ");
}

std::string ClustersTest::copies_on(const VirtualCluster& worker) {
  std::vector<std::string> copies;
  for (const auto* kind : worker.database->kinds()) {
    for (const auto& [key, each] : worker.database->table(kind->name)) {
      if (each->metadata().labels.contains(names::origin_label)) copies.push_back(kind->name + "/" + key.name);
    }
  }
  return joined(copies, " ");
}

}  // namespace oncue::test
