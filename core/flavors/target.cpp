#include "core/flavors/target.hpp"

#include <set>
#include <utility>

#include "core/common/lookup.hpp"
#include "core/model/names.hpp"

namespace oncue {
namespace {

ResourceFlavor flavor_of(const DeclaredFlavor& declared) {
  ResourceFlavor flavor{{.name = declared.name},
                        {declared.node_labels, declared.taints, declared.tolerations, declared.topology_name}};
  if (declared.topology_name.empty()) flavor.spec.node_labels[worker_label] = "true";
  return flavor;
}

/// Kueue requires each flavor to list exactly the `coveredResources`, in that order.
ResourceGroup in_covered_order(ResourceGroup group) {
  for (auto& flavor : group.flavors) {
    const auto declared = std::exchange(flavor.resources, {});
    for (const auto& resource : group.covered_resources) {
      if (const auto* quota = named(declared, resource)) flavor.resources.push_back(*quota);
    }
  }
  return group;
}

FlavorFungibility fungibility_of(const DeclaredFungibility& declared) {
  const auto policy = [](const std::string& word, FungibilityPolicy otherwise) {
    if (word.empty()) return otherwise;
    return word == "TryNextFlavor" ? FungibilityPolicy::TryNextFlavor : FungibilityPolicy::MayStopSearch;
  };
  return {policy(declared.when_can_borrow, FlavorFungibility{}.when_can_borrow),
          policy(declared.when_can_preempt, FlavorFungibility{}.when_can_preempt), declared.preference};
}

ClusterQueue queue_of(const DeclaredQueue& declared) {
  const auto& spec = declared.spec;
  ClusterQueue queue{{.name = declared.name},
                     {.cohort_name = spec.cohort,
                      .namespace_selector = spec.namespace_selector,
                      .queueing_strategy = spec.queueing_strategy,
                      .stop_policy = spec.stop_policy,
                      .flavor_fungibility = fungibility_of(spec.flavor_fungibility),
                      .preemption = spec.preemption,
                      .admission_checks_strategy = spec.admission_checks_strategy,
                      .fair_sharing = spec.fair_sharing}};
  for (const auto& group : spec.resource_groups) queue.spec.resource_groups.push_back(in_covered_order(group));
  for (const auto& check : spec.admission_checks)
    queue.spec.admission_checks_strategy.admission_checks.push_back({check});
  return queue;
}

template <class T>
T as_declared(T object) {
  object.metadata = {.name = object.metadata.name,
                     .labels = object.metadata.labels,
                     .annotations = object.metadata.annotations};
  object.metadata.annotations.erase(names::hold_annotation);
  return object;
}

void add_discovered(Target& target, const DiscoverySettings& settings, const std::vector<Pool>& pools) {
  const auto& topology = settings.default_topology_name;
  target.topologies.try_emplace(
      topology, Topology{{.name = topology},
                         {{{"kaiwo/topology-block"}, {"kaiwo/topology-rack"}, {names::hostname_label}}}});
  std::set<std::string> covered{"cpu", "memory"};
  for (const auto& pool : pools) {
    for (const auto& [resource, amount] : pool.quota) covered.insert(resource);
  }
  ResourceGroup group{{covered.begin(), covered.end()}};
  for (const auto& pool : pools) {
    DeclaredFlavor flavor{
        .name = pool.name, .node_labels = {{pool_label, pool.name}}, .topology_name = topology};
    if (settings.nodes.add_taints_to_gpu_nodes && !pool.gpu_model.empty()) {
      flavor.taints = {{settings.nodes.default_gpu_taint_key, "true", "NoSchedule"}};
    }
    target.flavors[pool.name] = flavor_of(flavor);
    auto& quotas = group.flavors.emplace_back(FlavorQuotas{pool.name});
    for (const auto& resource : covered) quotas.resources.push_back({resource, value_of(pool.quota, resource)});
  }
  auto& queue = target.cluster_queues[settings.default_cluster_queue_name];
  queue = {{.name = settings.default_cluster_queue_name},
           {.cohort_name = settings.default_cluster_queue_cohort_name, .namespace_selector = LabelSelector{}}};
  if (!pools.empty()) queue.spec.resource_groups.push_back(std::move(group));
}

}  // namespace

Target target_of(const Declaration& declaration, const DiscoverySettings& settings,
                 const std::vector<Pool>& pools) {
  Target target;
  for (const auto& each : declaration.topologies) target.topologies[each.metadata.name] = as_declared(each);
  for (const auto& each : declaration.resource_flavors) target.flavors[each.name] = flavor_of(each);
  for (const auto& each : declaration.cluster_queues) {
    target.cluster_queues[each.name] = queue_of(each);
    target.namespaces[each.name] = each.namespaces;
  }
  for (const auto& each : declaration.workload_priority_classes) {
    target.priority_classes[each.metadata.name] = as_declared(each);
  }
  if (settings.dynamically_update_default_cluster_queue) add_discovered(target, settings, pools);
  return target;
}

}  // namespace oncue
