#include "tests/simulation/site_auditor.hpp"

#include <set>

#include "core/flavors/target.hpp"
#include "core/model/lookup.hpp"
#include "core/topology/node_needs.hpp"
#include "testing/objects.hpp"
#include "tests/core_support/recount.hpp"
#include "tests/simulation/site.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

const PodSetAssignment& assignment_of(const Workload& workload) {
  return workload.status.admission->pod_set_assignments.front();
}

/// Pods, by host.
std::map<std::string, int> hosts_of(const Workload& workload) {
  std::map<std::string, int> hosts;
  if (!holds_quota(workload) || !assignment_of(workload).topology_assignment) return hosts;
  for (const auto& [path, pods] : expand(*assignment_of(workload).topology_assignment).domains)
    hosts[path.back()] += pods;
  return hosts;
}

Quantity cores_of(const Workload& workload) {
  return pod_requests(workload.spec.pod_sets.front().template_.spec).at("cpu");
}

std::string required_level(const Workload& workload) {
  return workload.spec.pod_sets.front().topology_request->required;
}

/// Whether or not it exists at the moment.
const Node& node_called(const std::string& host) {
  static const auto nodes = [] {
    std::map<std::string, Ref<Node>> all;
    for (int index = 0; index < most_nodes; ++index)
      all[node_name(index)] = std::get<Ref<Node>>(admitted(site_node(index)));
    return all;
  }();
  return *nodes.at(host);
}

}  // namespace

std::map<std::string, Quantity> SiteAuditor::placed() const {
  std::map<std::string, Quantity> cores;
  for (const auto& [key, workload] : workloads_) {
    for (const auto& [host, pods] : hosts_of(*workload)) cores[host] += cores_of(*workload) * pods;
  }
  return cores;
}

bool SiteAuditor::is_used(const std::string& flavor, bool placed_only) const {
  return std::ranges::any_of(workloads_, [&](const auto& entry) {
    return holds_quota(*entry.second) && assignment_of(*entry.second).flavors.at("cpu") == flavor &&
           (!placed_only || !hosts_of(*entry.second).empty());
  });
}

void SiteAuditor::check(const Change& change) {
  if (change.deleted) check_removal(change);
  seen_.observe(change);
  change.apply_to(pods_);
  const auto workload = change.as<Workload>();
  if (workload && !change.deleted && holds_quota(*workload)) check_placement(*workload);
}

void SiteAuditor::check_removal(const Change& change) {
  const auto& removed = metadata_of(change.object);
  if (!change.as<ResourceFlavor>() && !change.as<Topology>()) return;
  for (const auto& [key, flavor] : seen_.flavors) {
    const auto& hit = change.as<Topology>() ? flavor->spec.topology_name : key.name;
    require(hit != removed.name || !is_used(key.name, change.as<Topology>() != nullptr), removed,
            "it was deleted under running work");
  }
  if (removed.annotations.contains(names::hold_annotation))
    ++counters_[std::string(kind_of(change.object)) + "Replaced"];
}

void SiteAuditor::check_placement(const Workload& workload) const {
  const auto flavor = value_of(seen_.flavors, Key{.name = assignment_of(workload).flavors.at("cpu")});
  require(flavor != nullptr, workload.metadata, "it holds quota in a flavor that does not exist");
  const auto hosts = hosts_of(workload);
  if (hosts.empty()) return require(required_level(workload).empty(), workload.metadata, "it was not placed");
  const auto taken = placed();
  std::set<std::string> domains;
  int total = 0;
  for (const auto& [host, pods] : hosts) {
    const auto& node = node_called(host);
    require(taken.at(host) <= node.status.allocatable.at("cpu"), node.metadata, "its room was given out twice");
    require(flavor->metadata.name != "fast" || node.metadata.labels.at("fast") == "true", workload.metadata,
            "it was placed outside its flavor");
    domains.insert(value_of(node.metadata.labels, required_level(workload)));
    total += pods;
  }
  require(total == assignment_of(workload).count, workload.metadata, "the pods placed are not those charged");
  require(domains.size() == 1, workload.metadata, "it is not as close as it required");
}

bool SiteAuditor::has_room(const std::string& flavor, const Workload& workload, std::int32_t pods) const {
  const auto& object = *seen_.flavors.at({.name = flavor});
  const auto topology = value_of(seen_.topologies, Key{.name = object.spec.topology_name});
  const bool asks = states_closeness(workload.spec.pod_sets.front().template_.metadata.annotations);
  if (object.metadata.annotations.contains(names::hold_annotation)) return false;
  if (!topology) return !asks;
  const auto is_plain = [&](const char* name) {
    return seen_.flavors.at({.name = name})->spec.topology_name.empty();
  };
  if (topology->metadata.annotations.contains(names::hold_annotation) ||
      (!asks && (is_plain("fast") || is_plain("any"))))
    return false;
  const auto taken = placed();
  std::map<std::string, Quantity::Billionths> room;
  for (const auto& [key, node] : seen_.nodes) {
    if (!node->takes_pods() || !has_labels(node->metadata.labels, object.spec.node_labels)) continue;
    const auto free = node->status.allocatable.at("cpu") - value_of(taken, key.name);
    room[value_of(node->metadata.labels, required_level(workload))] +=
        free.billionths() / cores_of(workload).billionths();
  }
  return std::ranges::any_of(room, [&](const auto& entry) { return entry.second >= pods; });
}

void SiteAuditor::check_pods(const Workload& workload) const {
  const auto hosts = hosts_of(workload);
  if (hosts.empty()) return;
  std::map<std::string, int> released;
  for (const auto& [key, pod] : pods_) {
    if (value_of(pod->metadata.annotations, names::workload_annotation) != workload.metadata.name) continue;
    require(pod->spec.scheduling_gates.empty(), pod->metadata, "it is still gated");
    ++released[value_of(pod->spec.node_selector, names::hostname_label)];
  }
  require(released == hosts, workload.metadata, "its pods are not where they were placed");
  for (const auto& [host, pods] : hosts) {
    const auto node = value_of(seen_.nodes, Key{.name = host});
    require(node && node->ready(), workload.metadata, "it is still placed on a lost node");
  }
}

void SiteAuditor::check_at_rest() const {
  for (const auto& [key, workload] : workloads_) check_pods(*workload);
  const auto* declaration = seen_.declaration();
  if (!declaration) return;
  const auto target = target_of(declaration->spec, {}, {});
  const auto is_held = [](const auto& entry) {
    return entry.second->metadata.annotations.contains(names::hold_annotation);
  };
  const bool waits =
      std::ranges::any_of(seen_.flavors, is_held) || std::ranges::any_of(seen_.topologies, is_held);
  require((declaration->status.status == "READY") != waits, declaration->metadata, "its status is wrong");
  const bool drains = declaration->metadata.annotations.begin()->second == names::drain_hold;
  require(!waits || (!drains && (is_used("fast") || is_used("any"))), declaration->metadata,
          "a replacement waits for nothing");
  for (const auto& [name, wanted] : target.flavors) {
    const auto flavor = value_of(seen_.flavors, Key{.name = name});
    require(flavor && (flavor->spec == wanted.spec || (waits && is_used(name))), wanted.metadata,
            "it is not as declared");
  }
  require(waits || seen_.topologies.begin()->second->spec == target.topologies.begin()->second.spec,
          declaration->metadata, "the topology is not as declared");
  require(seen_.flavors.contains({.name = "spare"}) == target.flavors.contains("spare"), declaration->metadata,
          "a flavor outlived its declaration");
}

}  // namespace oncue::test
