#include "core/scheduling/cohort_forest.hpp"

#include <utility>

#include "core/common/invariant.hpp"
#include "core/model/blame.hpp"

namespace oncue {

ClusterQueueState& CohortForest::queue_named(const std::string& name) {
  const auto [at, added] = queues_.try_emplace(name);
  if (added) {
    at->second.name = name;
    at->second.closed = share(PendingReason{reason::ClusterQueueMissing{name}});
  }
  return at->second;
}

void CohortForest::drop_if_unused(const std::string& name) {
  const auto* queue = find(name);
  if (queue && !queue->tree && queue->reservations.empty() && queue->totals.pending == 0) queues_.erase(name);
}

CohortForest::Rebuilt CohortForest::rebuild() {
  Rebuilt result;
  auto unplaced = members_affected(catalog_, std::exchange(edited_, {}));
  while (!unplaced.empty()) {
    const auto member = unplaced.extract(unplaced.begin()).value();
    if (!result.members.insert(member).second) continue;
    remove_tree_of(member, unplaced, result);
    auto plan = blaming(member.kind, member.key, [&] { return plan_tree(catalog_, member); });
    if (!plan) continue;
    for (const auto& each : plan->members) {
      result.members.insert(each.subject());
      remove_tree_of(each.subject(), unplaced, result);
    }
    add_tree(std::move(*plan));
  }
  for (const auto& member : result.members) {
    if (member.kind != ClusterQueue::kind) continue;
    auto& queue = queue_named(member.key.name);
    ensure((queue.tree != nullptr) == catalog_.cluster_queues.contains(member.key),
           "a ClusterQueue is in a tree if and only if it exists");
    if (queue.closed) dismiss_preemptor(queue);
  }
  return result;
}

void CohortForest::remove_tree_of(const Subject& member, std::set<Subject>& unplaced, Rebuilt& result) {
  const auto tree = value_of(positions_, member).tree;
  if (!tree) return;
  result.freed_nodes |= std::erase(promising_nodes_, tree.get()) > 0;
  for (auto* queue : tree->queues()) {
    // The quota held for a preemptor was planned on the old limits. The preemptor stays first, and is nominated
    // again.
    if (queue->preemptor) remove_reservation(*queue, queue->preemptor->ticket.key);
    result.freed_nodes |= queue->preemptor && queue->has_topology;
    queue->vacated.clear();
    queue->tree = nullptr;
    queue->object = nullptr;
    queue->time_policy = {};
    queue->closed = share(PendingReason{reason::ClusterQueueMissing{queue->name}});
  }
  for (const auto& each : tree->plan().members) {
    positions_.erase(each.subject());
    unplaced.insert(each.subject());
  }
}

void CohortForest::add_tree(TreePlan plan) {
  const auto tree = std::make_shared<CohortTree>(std::move(plan), queues_);
  if (tree->makes_promises() && std::ranges::any_of(tree->queues(), &ClusterQueueState::has_topology))
    promising_nodes_.push_back(tree.get());
  Account account = 0;
  for (const auto& member : tree->plan().members)
    ensure(positions_.emplace(member.subject(), Position{tree, account++}).second,
           "no ClusterQueue or cohort is in two trees");
}

}  // namespace oncue
