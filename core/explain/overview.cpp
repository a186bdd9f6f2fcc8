#include "core/explain/overview.hpp"

#include "core/scheduling/queues/tree_plan.hpp"

namespace oncue {
namespace {

OverviewRow branch_of(const TreePlan::Member& member) {
  OverviewRow branch{.subject = member.subject(), .closed = member.closed ? describe(*member.closed) : ""};
  const auto add_quota = [&](const std::vector<ResourceGroup>& groups) {
    for (const auto& group : groups) {
      for (const auto& flavor : group.flavors) {
        for (const auto& quota : flavor.resources)
          branch.amounts[{flavor.name, quota.name}].quota = quota.nominal_quota;
      }
    }
  };
  if (member.cohort) add_quota(member.cohort->spec.resource_groups);
  if (!member.queue) return branch;
  add_quota(member.queue->spec.resource_groups);
  const auto& status = member.queue->status;
  branch.pending = status.pending_workloads;
  branch.reserving = status.reserving_workloads;
  branch.admitted = status.admitted_workloads;
  for (const auto& flavor : status.flavors_reservation) {
    for (const auto& usage : flavor.resources) branch.amounts[{flavor.name, usage.name}].reserved = usage.total;
  }
  return branch;
}

std::vector<OverviewRow> branches_of(const TreePlan& plan) {
  std::vector<OverviewRow> branches;
  branches.reserve(plan.members.size());
  for (const auto& member : plan.members) {
    auto& branch = branches.emplace_back(branch_of(member));
    if (!plan.members.front().queue) branch.root = plan.members.front().name;
    if (!member.parent) continue;
    branch.parent = plan.members[*member.parent].name;
    branch.depth = branches[*member.parent].depth + 1;
  }
  for (auto index = branches.size(); index-- > 1;) {
    const auto& child = branches[index];
    auto& parent = branches[*plan.members[index].parent];
    parent.pending += child.pending;
    parent.reserving += child.reserving;
    parent.admitted += child.admitted;
    for (const auto& [slot, amounts] : child.amounts) {
      parent.amounts[slot].quota += amounts.quota;
      parent.amounts[slot].reserved += amounts.reserved;
    }
  }
  return branches;
}

}  // namespace

std::vector<OverviewRow> overview_of(const Catalog& catalog) {
  std::map<Subject, std::vector<OverviewRow>> trees;
  std::set<Subject> seen;
  const auto add = [&](const Subject& member) {
    const auto plan = seen.contains(member) ? std::nullopt : plan_tree(catalog, member);
    if (!plan) return;
    for (const auto& each : plan->members) seen.insert(each.subject());
    trees[plan->members.front().subject()] = branches_of(*plan);
  };
  for (const auto& entry : catalog.cohorts) add({Cohort::kind, entry.first});
  for (const auto& entry : catalog.cluster_queues) add({ClusterQueue::kind, entry.first});
  std::vector<OverviewRow> all;
  for (auto& [root, branches] : trees) std::ranges::move(branches, std::back_inserter(all));
  return all;
}

}  // namespace oncue
