#pragma once

#include "testing/dialogue.hpp"
#include "tests/support/virtual_cluster.hpp"

namespace oncue::test {

/// A fixture with a MultiKueue manager and its workers. Each cluster has every built-in kind of job, the flavor
/// "standard", and a ClusterQueue and LocalQueue "main" with only CPU. The manager's queue has the admission
/// check "multikueue", whose MultiKueueConfig is "workers". The helpers run the actors until they are idle, and
/// fail the test if a call is refused.
class ClustersTest : public Dialogue {
 public:
  /// A manager with 100 cores, and the workers "worker1" and so on with these numbers of cores, all connected.
  /// `more` is merged into the manager's Configuration.
  void start_clusters(const std::vector<int>& cores = {4, 4}, const std::string& more = "{}");
  void start_manager(int cores = 100, const std::string& more = "{}");
  /// The manager does not know of it yet.
  VirtualCluster& start_worker(const std::string& name, int cores = 4, const std::string& more = "{}");
  /// Creates the worker's MultiKueueCluster and kubeconfig, and adds it to the MultiKueueConfig.
  void connect(const std::string& worker);
  /// Writes the cluster's Secret. A kubeconfig's first word names the worker that it leads to, or it is
  /// refused.
  void set_kubeconfig(const std::string& cluster, const std::string& text);

  VirtualCluster& manager() { return clusters_.at("manager"); }
  VirtualCluster& worker(const std::string& name) { return clusters_.at(name); }
  VirtualCluster& worker(int number) { return worker("worker" + std::to_string(number)); }

  Answer done(Answer answer);
  Json must(Answer answer);
  Json create(const VirtualCluster& cluster, std::string_view kind, const std::string& name,
              const Json& body = Json::object());
  /// Creates the objects of a file in config/examples, with `more` merged into each. Their requests are of CPU.
  void create_example(const VirtualCluster& cluster, const std::string& name, const std::string& more = "{}");
  Json patch(const VirtualCluster& cluster, std::string_view kind, const std::string& name,
             const std::string& patch, const std::string& suffix = "");
  void erase(const VirtualCluster& cluster, std::string_view kind, const std::string& name);

  /// Stops the hub and all controllers. The API server and the stand-ins go on.
  void stop_plane(VirtualCluster& cluster);
  void restart_plane(VirtualCluster& cluster);
  void restart_dispatcher();

  /// On the manager. Throws unless the object owns just one Workload.
  Ref<Workload> workload_of(const std::string& job, std::string_view kind = Job::kind);
  /// The Jobs that run on each worker, such as "worker1: a b, worker2: c".
  std::string running() const;
  /// Whatever a manager has made on the worker, such as "Workload/job-a-1f3c2 Job/a".
  static std::string copies_on(const VirtualCluster& worker);

  /// How many clients the manager has made, by worker.
  std::map<std::string, int> dials;

 private:
  VirtualCluster& start_cluster(const std::string& name, int cores, const std::string& more);

  std::map<std::string, VirtualCluster> clusters_;
};

}  // namespace oncue::test
