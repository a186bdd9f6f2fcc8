#include "tests/simulation/site_auditor.hpp"

#include <set>

#include "core/common/lookup.hpp"
#include "core/flavors/target.hpp"
#include "core/topology/node_needs.hpp"
#include "testing/objects.hpp"
#include "tests/core/support/recount.hpp"
#include "tests/simulation/site.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

const PodSetAssignment& assignment_of(const Workload& workload) {
  return workload.status.admission->pod_set_assignments.front();
}

/// The number of assigned pods, by host or by rack.
std::map<std::string, int> domains_of(const Workload& workload) {
  std::map<std::string, int> domains;
  if (!holds_quota(workload) || !assignment_of(workload).topology_assignment) return domains;
  for (const auto& [path, pods] : expand(*assignment_of(workload).topology_assignment).domains)
    domains[path.back()] += pods;
  return domains;
}

int ports_of(const PodSpec& pod) { return pod.containers.front().ports.empty() ? 0 : 1; }
int ports_of(const Workload& workload) { return ports_of(workload.spec.pod_sets.front().template_.spec); }

bool lies_in(const Node& node, const std::string& domain) {
  return node.metadata.name == domain || node.metadata.labels.at("rack") == domain;
}

Quantity cores_of(const Workload& workload) {
  return pod_requests(workload.spec.pod_sets.front().template_.spec).at("cpu");
}

std::string required_level(const Workload& workload) {
  return workload.spec.pod_sets.front().topology_request->required;
}

/// The flavor's Nodes in a host or a rack, whether or not they exist at the moment.
std::vector<Ref<Node>> nodes_in(const std::string& domain, const std::string& flavor) {
  static const auto all = [] {
    std::vector<Ref<Node>> nodes(most_nodes);
    for (int index = 0; auto& node : nodes) node = std::get<Ref<Node>>(admitted(site_node(index++)));
    return nodes;
  }();
  std::vector<Ref<Node>> nodes;
  std::ranges::copy_if(all, std::back_inserter(nodes), [&](const Ref<Node>& node) {
    return lies_in(*node, domain) && (flavor != "fast" || node->metadata.labels.at("fast") == "true");
  });
  return nodes;
}

/// A Pod that has succeeded gives its room back once its Workload counts it as reclaimable.
int reclaimed_in(const std::string& domain, const Workload& workload, const Objects<Pod>& pods) {
  if (workload.status.reclaimable_pods.empty()) return 0;
  const auto done = std::ranges::count_if(pods, [&](const auto& entry) {
    const auto& pod = *entry.second;
    return pod.status.phase == "Succeeded" &&
           value_of(pod.metadata.annotations, names::workload_annotation) == workload.metadata.name &&
           (pod.spec.node_name == domain || value_of(pod.spec.node_selector, "rack") == domain);
  });
  return std::min(static_cast<int>(done), workload.status.reclaimable_pods.front().count);
}

}  // namespace

std::map<std::string, SiteAuditor::Taken> SiteAuditor::placed(const std::string& flavor) const {
  std::map<std::string, Taken> taken;
  for (const auto& [key, workload] : workloads_) {
    for (const auto& [domain, assigned] : domains_of(*workload)) {
      if (!flavor.empty() && assignment_of(*workload).flavors.at("cpu") != flavor) continue;
      const auto pods = assigned - reclaimed_in(domain, *workload, pods_);
      taken[domain].cores += cores_of(*workload) * pods;
      taken[domain].ports += ports_of(*workload) * pods;
    }
  }
  return taken;
}

std::map<std::string, SiteAuditor::Taken> SiteAuditor::bound() const {
  std::map<std::string, Taken> taken;
  for (const auto& [key, pod] : pods_) {
    if (pod->ended() || pod->metadata.deletion_timestamp) continue;
    const auto& spec = pod->spec;
    auto& total = taken[spec.node_name.empty() ? value_of(spec.node_selector, "rack") : spec.node_name];
    total.cores += pod_requests(spec).at("cpu");
    total.ports += ports_of(spec);
  }
  return taken;
}

bool SiteAuditor::is_used(const std::string& flavor, bool placed_only) const {
  return std::ranges::any_of(workloads_, [&](const auto& entry) {
    return holds_quota(*entry.second) && assignment_of(*entry.second).flavors.at("cpu") == flavor &&
           (!placed_only || !domains_of(*entry.second).empty());
  });
}

void SiteAuditor::check(const Change& change) {
  if (change.deleted) check_removal(change);
  seen_.observe(change);
  change.apply_to(pods_);
  const auto workload = change.as<Workload>();
  if (!workload || change.deleted || !holds_quota(*workload)) return;
  check_placement(*workload);
  const auto& placement = assignment_of(*workload).topology_assignment;
  if (placement && placement->levels.back() == "rack") counters_["PlacedByRack"] = 1;
  if (placement && ports_of(*workload) > 0) counters_["PlacedWithPort"] = 1;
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
  const auto lowest = domains_of(workload);
  if (lowest.empty()) return require(required_level(workload).empty(), workload.metadata, "it was not placed");
  std::set<std::string> domains;
  int total = 0;
  for (const auto& [domain, pods] : lowest) {
    const auto nodes = nodes_in(domain, flavor->metadata.name);
    require(!nodes.empty(), workload.metadata, "it was placed outside its flavor");
    check_room(domain, workload.metadata);
    domains.insert(value_of(nodes.front()->metadata.labels, required_level(workload)));
    total += pods;
  }
  // A repair leaves out the Pods that have succeeded.
  const auto count = assignment_of(workload).count.value();
  const auto& reclaimable = workload.status.reclaimable_pods;
  const auto needed = count - (reclaimable.empty() ? 0 : reclaimable.front().count);
  require(needed <= total && total <= count, workload.metadata, "the pods placed are not those charged");
  require(domains.size() == 1, workload.metadata, "it is not as close as it required");
}

bool SiteAuditor::has_room(const std::string& flavor, const Workload& workload, std::int32_t pods) const {
  const auto& object = *seen_.flavors.at({.name = flavor});
  const auto topology = value_of(seen_.topologies, Key{.name = object.spec.topology_name});
  const bool asks = requests_topology(workload.spec.pod_sets.front().template_.metadata.annotations);
  if (object.metadata.annotations.contains(names::hold_annotation)) return false;
  if (!topology) return !asks;
  const auto is_plain = [&](const char* name) {
    return seen_.flavors.at({.name = name})->spec.topology_name.empty();
  };
  if (topology->metadata.annotations.contains(names::hold_annotation) ||
      (!asks && (is_plain("fast") || is_plain("any"))))
    return false;
  const bool by_host = topology->spec.levels.back().node_label == names::hostname_label;
  const auto& request = *workload.spec.pod_sets.front().topology_request;
  if (!by_host && (request.required == names::hostname_label || request.preferred == names::hostname_label))
    return false;
  return most_in_one_domain(object, workload, by_host ? placed() : bound()) >= pods;
}

/// A rack in which a Pod waits for a node counts as full, since nothing says which node that will get.
std::int64_t SiteAuditor::most_in_one_domain(const ResourceFlavor& flavor, const Workload& workload,
                                             const std::map<std::string, Taken>& taken) const {
  std::map<std::string, std::int64_t> room;
  std::int64_t most = 0;
  for (const auto& [key, node] : seen_.nodes) {
    const auto& labels = node->metadata.labels;
    if (!node->takes_pods() || !has_labels(labels, flavor.spec.node_labels) ||
        taken.contains(labels.at("rack")))
      continue;
    const auto [cores, ports] = value_of(taken, key.name);
    const auto free = node->status.allocatable.at("cpu") - cores;
    auto pods = static_cast<std::int64_t>(free.billionths() / cores_of(workload).billionths());
    if (ports_of(workload) > 0) pods = std::min<std::int64_t>(pods, 1 - ports);
    most = std::max(most, room[value_of(labels, required_level(workload))] += pods);
  }
  return most;
}

void SiteAuditor::check_room(const std::string& domain, const Metadata& workload) const {
  for (const auto* flavor : {"", "fast"}) {
    const auto nodes = nodes_in(domain, flavor);
    const auto [cores, ports] = value_of(placed(flavor), domain);
    Quantity size;
    for (const auto& node : nodes) size += node->status.allocatable.at("cpu");
    require(cores <= size, workload, "its room was given out twice");
    require(ports <= std::ssize(nodes), workload, "its host port was given out twice");
  }
}

void SiteAuditor::check_pods(const Workload& workload) const {
  const auto domains = domains_of(workload);
  if (domains.empty()) return;
  const auto& level = assignment_of(workload).topology_assignment->levels.back();
  std::map<std::string, int> released;
  for (const auto& [key, pod] : pods_) {
    if (value_of(pod->metadata.annotations, names::workload_annotation) != workload.metadata.name) continue;
    require(pod->spec.scheduling_gates.empty(), pod->metadata, "it is still gated");
    ++released[value_of(pod->spec.node_selector, level)];
  }
  require(released == domains, workload.metadata, "its pods are not where they were placed");
  const auto taken = placed();
  for (const auto& [domain, pods] : domains) {
    Taken sound;
    for (const auto& [key, node] : seen_.nodes) {
      if (!lies_in(*node, domain) || !node->ready()) continue;
      sound.cores += node->status.allocatable.at("cpu");
      ++sound.ports;
    }
    require(taken.at(domain).cores <= sound.cores && taken.at(domain).ports <= sound.ports, workload.metadata,
            "it is still placed on a lost node");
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
