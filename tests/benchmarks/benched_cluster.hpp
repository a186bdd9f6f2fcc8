#pragma once

#include <fmt/core.h>

#include "core/scheduling/scheduler.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {

inline Configuration with_fair_sharing() {
  Configuration configuration;
  configuration.fair_sharing = {
      {PreemptionStrategy::LessThanOrEqualToFinalShare, PreemptionStrategy::LessThanInitialShare}};
  return configuration;
}

/// A scheduler, and what it has been told. Its one flavor is "standard".
class BenchedCluster {
 public:
  explicit BenchedCluster(const Configuration& configuration = {}) : scheduler(configuration) {
    observe(make<Namespace>("default"));
    observe(make<ResourceFlavor>("standard"));
  }

  template <class T>
  void observe(T object, bool deleted = false) {
    scheduler.observe({share(std::move(object)), deleted}, {});
  }

  /// They are called n0, n1 and so on, and the flavor gets their topology.
  void add_nodes(int count, int per_rack, const Resources& allocatable) {
    observe(make<Topology>("racks", racks_and_hosts()));
    observe(make<ResourceFlavor>("standard", placed_flavor()));
    auto node = make<Node>("any", node_in("any", "any", 1));
    for (const auto& [resource, amount] : allocatable) node.status.allocatable[resource] = amount;
    for (int index = 0; index < count; ++index) {
      node.metadata.name = node.metadata.labels[names::hostname_label] = fmt::format("n{}", index);
      node.metadata.labels["rack"] = fmt::format("r{}", index / per_rack);
      observe(node);
    }
  }

  /// With a LocalQueue of the same name.
  void add_queue(const std::string& name, const Json& body) {
    observe(make<ClusterQueue>(name, body));
    observe(make<LocalQueue>(name, leading_to(name)));
  }

  PendingWorkload submit(const std::string& queue, const Ref<Footprint>& footprint, int priority = 0,
                         std::optional<Duration> limit = std::nullopt) {
    ++arrivals_;
    auto pending = pending_workload(fmt::format("w{}", arrivals_), queue, footprint, {priority, {}, arrivals_});
    pending.limit.left = limit;
    scheduler.update(pending.ticket.key, pending);
    return pending;
  }

  Scheduler scheduler;

 private:
  std::uint64_t arrivals_ = 0;
};

}  // namespace oncue::test
