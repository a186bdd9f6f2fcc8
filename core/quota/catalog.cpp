#include "core/quota/catalog.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

bool have_same_annotation(const Metadata& one, const Metadata& other, const char* key) {
  return one.annotations.contains(key) == other.annotations.contains(key) &&
         value_of(one.annotations, key) == value_of(other.annotations, key);
}

template <class T>
bool decides_alike(const T& before, const T& after) {
  if constexpr (std::same_as<T, Namespace>) {
    return before.metadata.labels == after.metadata.labels;
  } else if constexpr (std::same_as<T, AdmissionCheck>) {
    return holds(before.status.conditions, names::active) == holds(after.status.conditions, names::active);
  } else if constexpr (std::same_as<T, Budget>) {
    return before.spec == after.spec;
  } else {
    return before.spec == after.spec &&
           have_same_annotation(before.metadata, after.metadata, names::max_per_user_annotation) &&
           before.metadata.deletion_timestamp == after.metadata.deletion_timestamp &&
           hold_of(before.metadata) == hold_of(after.metadata) &&
           have_same_time_policy(before.metadata, after.metadata);
  }
}

template <class T>
bool note(const Change& change, Objects<T>& objects, std::map<Subject, std::set<Subject>>& referrers) {
  const auto after = change.as<T>();
  if (!after) return false;
  const auto before = value_of(objects, after->metadata.key());
  change.apply_to(objects);
  if (!change.deleted && before && before->metadata.uid == after->metadata.uid &&
      decides_alike(*before, *after))
    return false;
  const Subject subject{T::kind, after->metadata.key()};
  for (const auto& named : before ? references(before) : std::vector<Subject>{}) {
    erase_in(referrers, named, subject);
  }
  for (const auto& named : change.deleted ? std::vector<Subject>{} : references(after))
    referrers[named].insert(subject);
  return true;
}

/// Raises `requirements.stop` to the queue's stop policy. A queue that is missing or being deleted counts as
/// Hold.
template <class Queue>
void apply_stop_policy(QueueRequirements& requirements, const Ref<Queue>& queue) {
  auto stop = queue ? queue->spec.stop_policy : StopPolicy::Hold;
  if (queue && queue->metadata.deletion_timestamp) stop = std::max(stop, StopPolicy::Hold);
  if (stop <= requirements.stop) return;
  requirements.stop = stop;
  requirements.stop_reason = fmt::format("{}Stopped", Queue::kind);
  requirements.stop_message = fmt::format("The {} is stopped", Queue::kind);
}

template <class Applies>
QueueRequirements requirements_of(const Ref<LocalQueue>& local, const Ref<ClusterQueue>& cluster,
                                  Applies applies) {
  QueueRequirements requirements;
  apply_stop_policy(requirements, local);
  apply_stop_policy(requirements, cluster);
  if (!cluster) return requirements;
  for (const auto& rule : cluster->spec.admission_checks_strategy.admission_checks) {
    if (rule.on_flavors.empty() || applies(rule.on_flavors)) requirements.checks.push_back(rule.name);
  }
  std::ranges::sort(requirements.checks);
  return requirements;
}

bool names_every_flavor(const std::vector<std::string>& on_flavors, const ClusterQueue& queue) {
  return std::ranges::all_of(flavor_names(queue.spec),
                             [&](const auto& name) { return contains(on_flavors, name); });
}

/// All the queue's checks must exist.
std::optional<reason::ClusterQueueInactive> misused_multikueue(const ClusterQueue& queue,
                                                               const Objects<AdmissionCheck>& checks) {
  using enum reason::ClusterQueueInactive::Why;
  const auto& name = queue.metadata.name;
  const CheckRule* own = nullptr;
  const CheckRule* provisioning = nullptr;
  for (const auto& rule : queue.spec.admission_checks_strategy.admission_checks) {
    const auto& check = *checks.at({.name = rule.name});
    if (check.spec.controller_name == names::provisioning_controller) provisioning = &rule;
    if (!is_multikueue_check(check)) continue;
    if (own) return {{name, SeveralMultiKueueChecks, rule.name}};
    own = &rule;
  }
  if (!own) return std::nullopt;
  if (!own->on_flavors.empty() && !names_every_flavor(own->on_flavors, queue))
    return {{name, MultiKueueCheckPerFlavor, own->name}};
  if (provisioning) return {{name, MultiKueueWithProvisioning, provisioning->name}};
  return std::nullopt;
}

}  // namespace

StopPolicy hold_of(const Metadata& metadata) {
  const auto* hold = lookup(metadata.annotations, names::hold_annotation);
  if (!hold) return StopPolicy::None;
  return *hold == names::drain_hold ? StopPolicy::HoldAndDrain : StopPolicy::Hold;
}

std::vector<std::string> flavor_names(const ClusterQueueSpec& spec) {
  std::vector<std::string> flavors;
  for (const auto& group : spec.resource_groups) {
    for (const auto& flavor : group.flavors) flavors.push_back(flavor.name);
  }
  return flavors;
}

std::set<std::string> flavor_names(const Admission& admission) {
  std::set<std::string> flavors;
  for (const auto& assignment : admission.pod_set_assignments) {
    for (const auto& [resource, flavor] : assignment.flavors) flavors.insert(flavor);
  }
  return flavors;
}

std::vector<Subject> references(const Object& object) {
  std::vector<Subject> found;
  const auto add = [&](std::string_view kind, const std::string& name) {
    if (!name.empty()) found.push_back({kind, {.name = name}});
  };
  const Change change{object};
  if (const auto queue = change.as<ClusterQueue>()) {
    add(Cohort::kind, queue->spec.cohort_name);
    for (const auto& name : flavor_names(queue->spec)) add(ResourceFlavor::kind, name);
    for (const auto& rule : queue->spec.admission_checks_strategy.admission_checks)
      add(AdmissionCheck::kind, rule.name);
  }
  if (const auto queue = change.as<LocalQueue>()) add(ClusterQueue::kind, queue->spec.cluster_queue);
  if (const auto cohort = change.as<Cohort>()) add(Cohort::kind, cohort->spec.parent_name);
  if (const auto flavor = change.as<ResourceFlavor>()) add(Topology::kind, flavor->spec.topology_name);
  return found;
}

bool Catalog::observe(const Change& change) {
  const auto in = [&](auto&... tables) { return (note(change, tables, referrers) || ...); };
  return in(cluster_queues, local_queues, cohorts, flavors, topologies, checks, namespaces, budgets);
}

std::optional<reason::ClusterQueueInactive> Catalog::inactivity(const ClusterQueue& queue) const {
  using enum reason::ClusterQueueInactive::Why;
  const auto& name = queue.metadata.name;
  if (queue.metadata.deletion_timestamp) return {{name, Terminating}};
  if (queue.spec.stop_policy != StopPolicy::None) return {{name, Stopped}};
  const auto declared = flavor_names(queue.spec);
  const auto& rules = queue.spec.admission_checks_strategy.admission_checks;
  for (const auto& flavor : declared) {
    if (!flavors.contains({.name = flavor})) return {{name, FlavorNotFound, flavor}};
  }
  for (const auto& rule : rules) {
    if (!checks.contains({.name = rule.name})) return {{name, AdmissionCheckNotFound, rule.name}};
  }
  for (const auto& rule : rules) {
    if (!holds(checks.at({.name = rule.name})->status.conditions, names::active))
      return {{name, AdmissionCheckInactive, rule.name}};
  }
  // Only its workers place Pods, so a missing Topology is no obstacle here.
  if (dispatches(queue)) return misused_multikueue(queue, checks);
  for (const auto& flavor : declared) {
    const auto& topology = flavors.at({.name = flavor})->spec.topology_name;
    if (!topology.empty() && !topologies.contains({.name = topology}))
      return {{name, TopologyNotFound, topology, flavor}};
  }
  return std::nullopt;
}

bool Catalog::dispatches(const ClusterQueue& queue) const {
  return std::ranges::any_of(queue.spec.admission_checks_strategy.admission_checks, [&](const CheckRule& rule) {
    const auto check = value_of(checks, Key{.name = rule.name});
    return check && is_multikueue_check(*check);
  });
}

ConditionState Catalog::activity(const ClusterQueue& queue) const {
  const auto inactive = inactivity(queue);
  return inactive ? as_active_condition(*inactive) : ConditionState{true, "Ready", "Can admit new workloads"};
}

ConditionState Catalog::activity(const LocalQueue& queue) const {
  if (queue.spec.stop_policy != StopPolicy::None) return {false, "Stopped", "LocalQueue is stopped"};
  const auto& name = queue.spec.cluster_queue;
  const auto cluster = value_of(cluster_queues, Key{.name = name});
  if (!cluster) return {false, "ClusterQueueDoesNotExist", fmt::format("ClusterQueue {} doesn't exist", name)};
  if (inactivity(*cluster)) {
    return {false, "ClusterQueueIsInactive", fmt::format("ClusterQueue {} is inactive", name)};
  }
  return {true, "Ready", "Can submit new workloads to localQueue"};
}

std::optional<PendingReason> Catalog::closed(const Key& local_queue) const {
  if (local_queue.name.empty()) return reason::NoQueueName{};
  const auto queue = value_of(local_queues, local_queue);
  if (!queue) return reason::LocalQueueMissing{local_queue.name};
  if (queue->spec.stop_policy == StopPolicy::None && !queue->metadata.deletion_timestamp) return std::nullopt;
  return reason::LocalQueueStopped{local_queue.name};
}

bool Catalog::admits_namespace(const ClusterQueue& queue, const std::string& namespace_name) const {
  const auto found = value_of(namespaces, Key{.name = namespace_name});
  const auto& selector = queue.spec.namespace_selector;
  return found && selector && selector->selects(found->metadata.labels);
}

QueueRequirements Catalog::requirements_while_pending(const Key& local_queue) const {
  const auto local = value_of(local_queues, local_queue);
  const auto cluster = local ? value_of(cluster_queues, Key{.name = local->spec.cluster_queue}) : nullptr;
  return requirements_of(local, cluster, [&](const std::vector<std::string>& on_flavors) {
    return names_every_flavor(on_flavors, *cluster);
  });
}

QueueRequirements Catalog::requirements_while_reserving(const Key& local_queue,
                                                        const Admission& admission) const {
  const auto cluster = value_of(cluster_queues, Key{.name = admission.cluster_queue});
  const auto used = flavor_names(admission);
  auto requirements = requirements_of(
      value_of(local_queues, local_queue), cluster, [&](const std::vector<std::string>& on_flavors) {
        return std::ranges::any_of(used, [&](const auto& name) { return contains(on_flavors, name); });
      });
  for (const auto& name : used) {
    if (requirements.stop == StopPolicy::HoldAndDrain || hold_on(name) != StopPolicy::HoldAndDrain) continue;
    requirements = {requirements.checks, StopPolicy::HoldAndDrain, "FlavorDrained",
                    fmt::format("Flavor {} is being replaced", name)};
  }
  return requirements;
}

QueueLineage Catalog::lineage(const std::string& cluster_queue) const {
  return {value_of(cluster_queues, Key{.name = cluster_queue}),
          [&](const std::string& name) { return value_of(cohorts, Key{.name = name}); }};
}

QueueLineage Catalog::lineage(const Key& local_queue) const {
  const auto local = value_of(local_queues, local_queue);
  return local ? lineage(local->spec.cluster_queue) : QueueLineage{};
}

TimePolicy Catalog::time_policy(const ClusterQueue& queue) const {
  return time_policy_of(lineage(queue.metadata.name));
}

TimePolicy Catalog::time_policy_in(const std::string& cluster_queue) const {
  return time_policy_of(lineage(cluster_queue));
}

TimePolicy Catalog::time_policy(const Key& local_queue) const { return time_policy_of(lineage(local_queue)); }

StopPolicy Catalog::hold_on(const std::string& flavor) const {
  const auto object = value_of(flavors, Key{.name = flavor});
  if (!object) return StopPolicy::None;
  const auto topology = value_of(topologies, Key{.name = object->spec.topology_name});
  return std::max(hold_of(object->metadata), topology ? hold_of(topology->metadata) : StopPolicy::None);
}

}  // namespace oncue
