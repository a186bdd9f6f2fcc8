#include "core/scheduling/queues/tree_plan.hpp"

#include <algorithm>
#include <set>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

bool is_provisioned(const Catalog& catalog, const ClusterQueue& queue, const std::string& flavor) {
  return std::ranges::any_of(queue.spec.admission_checks_strategy.admission_checks, [&](const CheckRule& rule) {
    const auto check = value_of(catalog.checks, Key{.name = rule.name});
    return check && check->spec.controller_name == names::provisioning_controller &&
           (rule.on_flavors.empty() || contains(rule.on_flavors, flavor));
  });
}

void add_queue(TreePlan& plan, const Catalog& catalog, const Ref<ClusterQueue>& queue,
               std::optional<std::size_t> parent) {
  auto& member = plan.members.emplace_back(
      TreePlan::Member{.name = queue->metadata.name, .parent = parent, .queue = queue});
  member.time_policy = catalog.time_policy(*queue);
  member.dispatches = catalog.dispatches(*queue);
  if (auto inactive = catalog.inactivity(*queue)) member.closed = share(PendingReason{std::move(*inactive)});
  for (const auto& name : flavor_names(queue->spec)) {
    const auto flavor = plan.flavors[name] = value_of(catalog.flavors, Key{.name = name});
    if (catalog.hold_on(name) != StopPolicy::None) plan.held_flavors.insert(name);
    if (!flavor || flavor->spec.topology_name.empty()) continue;
    member.placed_flavors.insert(name);
    if (member.dispatches || is_provisioned(catalog, *queue, name)) member.delayed_flavors.insert(name);
  }
}

void add_cohort(TreePlan& plan, const Catalog& catalog, const Key& key, std::optional<std::size_t> parent) {
  const auto position = plan.members.size();
  plan.members.push_back({.name = key.name, .parent = parent, .cohort = value_of(catalog.cohorts, key)});
  for (const auto& child : value_of(catalog.referrers, Subject{Cohort::kind, key})) {
    if (child.kind == Cohort::kind) {
      add_cohort(plan, catalog, child.key, position);
    } else {
      add_queue(plan, catalog, catalog.cluster_queues.at(child.key), position);
    }
  }
}

}  // namespace

std::optional<TreePlan> plan_tree(const Catalog& catalog, const Subject& member) {
  const bool is_queue = member.kind == ClusterQueue::kind;
  const auto queue = is_queue ? value_of(catalog.cluster_queues, member.key) : nullptr;
  if (is_queue ? !queue : !catalog.cohorts.contains(member.key) && !catalog.in_use(member)) return std::nullopt;

  std::vector<std::string> path;
  auto above = queue ? queue->spec.cohort_name : member.key.name;
  while (!above.empty() && !contains(path, above)) {
    path.push_back(above);
    const auto cohort = value_of(catalog.cohorts, Key{.name = above});
    above = cohort ? cohort->spec.parent_name : "";
  }
  const bool cyclic = !above.empty();
  TreePlan plan;
  if (!cyclic && !path.empty()) {
    add_cohort(plan, catalog, {.name = path.back()}, std::nullopt);
    return plan;
  }
  if (!queue) return std::nullopt;
  add_queue(plan, catalog, queue, std::nullopt);
  if (cyclic) {
    path.erase(path.begin(), std::ranges::find(path, above));
    plan.members.front().closed = share(PendingReason{reason::CohortCycle{std::move(path)}});
  }
  return plan;
}

std::set<Subject> members_affected(const Catalog& catalog, const std::set<Subject>& edited) {
  auto reached = edited;
  for (std::vector<Subject> open(edited.begin(), edited.end()); !open.empty();) {
    const auto referrers = value_of(catalog.referrers, open.back());
    open.pop_back();
    for (const auto& each : referrers) {
      if (reached.insert(each).second) open.push_back(each);
    }
  }
  std::erase_if(reached, [](const Subject& each) {
    return each.kind != ClusterQueue::kind && each.kind != Cohort::kind;
  });
  return reached;
}

}  // namespace oncue
