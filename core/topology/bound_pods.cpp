#include "core/topology/bound_pods.hpp"

#include <utility>

#include "core/common/lookup.hpp"
#include "core/model/pod_termination.hpp"
#include "core/topology/release.hpp"

namespace oncue {

bool BoundPods::observe(const Pod& pod, bool deleted) {
  const auto& metadata = pod.metadata;
  if (deleted || pod.ended() || pod.spec.node_name.empty()) return replace(metadata.key(), std::nullopt);
  BoundPod bound{.node = pod.spec.node_name,
                 .load = Load::of(NodeNeeds::of(pod.spec, {})),
                 .deadline = termination_deadline(pod),
                 .workload = placing_workload(pod)};
  if (bound.workload) {
    bound.pod_set = value_of(metadata.labels, names::pod_set_label);
    bound.selector = pod.spec.node_selector;
    // Other controllers, such as a StatefulSet's, reuse the Pod's name, and so wait until it is gone.
    const auto* owner = metadata.controller();
    bound.replaceable = owner && (owner->kind == "Job" || owner->kind == "ReplicaSet");
  }
  return replace(metadata.key(), std::move(bound));
}

void BoundPods::expire(Time now) {
  while (!deadlines_.empty() && deadlines_.begin()->first <= now) {
    const auto pod = deadlines_.begin()->second;
    replace(pod, std::nullopt);
  }
}

BoundPods::News BoundPods::take_changes() { return std::exchange(news_, {}); }

bool BoundPods::replace(const Key& pod, std::optional<BoundPod> bound) {
  const auto* before = lookup(pods_, pod);
  if (before ? bound == *before : !bound) return false;
  if (before) {
    const bool stays =
        bound && !bound->workload && bound->node == before->node && before->load.beyond(bound->load).empty();
    eased_ = eased_ || (!before->workload && !stays);
    count(pod, *before, -1);
    pods_.erase(pod);
  }
  if (bound) count(pod, pods_[pod] = std::move(*bound), 1);
  return true;
}

void BoundPods::count(const Key& pod, const BoundPod& bound, int sign) {
  if (bound.deadline && sign > 0) deadlines_.emplace(*bound.deadline, pod);
  if (bound.deadline && sign < 0) deadlines_.erase({*bound.deadline, pod});
  if (!bound.workload) return ledger_.count_pods(bound.node, {.staying = bound.load}, sign);
  const auto& workload = *bound.workload;
  auto& members = pods_by_workload_[workload];
  if (sign > 0) members.insert(pod);
  if (sign < 0) members.erase(pod);
  if (members.empty()) pods_by_workload_.erase(workload);
  auto& balance = balances_[{workload, bound.node}];
  balance.present.add(bound.load, sign);
  if (!bound.deadline) balance.running.add(bound.load, sign);
  if (!bound.deadline && balance.running.empty()) news_.deserted.insert(bound.node);
  news_.workloads.insert(workload);
  unsettled_.emplace(workload, bound.node);
}

void BoundPods::cover(const Key& workload, const Loads& booked, int sign) {
  for (const auto& [node, load] : booked) {
    const auto at = balances_.try_emplace({workload, node}).first;
    at->second.booked.add(load, sign);
    if (sign < 0 || !at->second.present.empty()) unsettled_.insert(at->first);
  }
}

bool BoundPods::settle(Time now) {
  while (!expectations_.empty() && expectations_.begin()->first <= now)
    unsettled_.insert(expectations_.extract(expectations_.begin()).value().second);
  for (const auto& place : std::exchange(unsettled_, {})) settle(place, now);
  return std::exchange(eased_, false);
}

/// A victim's quota can be released before the deletion of its Pods is seen. If those Pods counted as staying
/// meanwhile, the preemptor would evict a second victim.
void BoundPods::settle(const WorkloadOnNode& place, Time now) {
  auto& balance = balances_[place];
  auto& until = balance.expected_gone;
  NodeLedger::Unbooked unbooked{.staying = balance.running.beyond(balance.booked)};
  if (unbooked.staying.empty()) {
    if (until) expectations_.erase({*until, place});
    until.reset();
  } else if (!until) {
    until = now + termination_margin;
    expectations_.emplace(*until, place);
  }
  if (until > now) unbooked.staying = {};
  unbooked.leaving = balance.present.beyond(balance.booked).beyond(unbooked.staying);
  if (unbooked != balance.counted) {
    eased_ = eased_ || !balance.counted.staying.beyond(unbooked.staying).empty() ||
             !balance.counted.leaving.beyond(unbooked.leaving).empty();
    ledger_.count_pods(place.second, balance.counted, -1);
    ledger_.count_pods(place.second, unbooked, 1);
    balance.counted = std::move(unbooked);
  }
  if (balance.present.empty() && balance.booked.empty()) balances_.erase(place);
}

std::optional<Time> BoundPods::next_deadline() const {
  std::optional<Time> next;
  if (!deadlines_.empty()) next = deadlines_.begin()->first;
  if (!expectations_.empty()) no_later_than(next, expectations_.begin()->first);
  return next;
}

Load BoundPods::present(const Key& workload, const std::string& node) const {
  const auto* balance = lookup(balances_, WorkloadOnNode{workload, node});
  return balance ? balance->present : Load{};
}

Load BoundPods::running(const Key& workload, const std::string& node) const {
  const auto* balance = lookup(balances_, WorkloadOnNode{workload, node});
  return balance ? balance->running : Load{};
}

bool BoundPods::are_replaceable(const Key& workload, const std::string& node) const {
  const auto* members = lookup(pods_by_workload_, workload);
  return !members || std::ranges::all_of(*members, [&](const Key& key) {
    const auto& pod = pods_.at(key);
    return pod.node != node || pod.replaceable;
  });
}

std::map<DomainPath, std::int32_t> BoundPods::by_domain(const Key& workload, const std::string& pod_set,
                                                        const std::vector<std::string>& levels) const {
  std::map<DomainPath, std::int32_t> counts;
  const auto* members = lookup(pods_by_workload_, workload);
  if (!members) return counts;
  for (const auto& key : *members) {
    const auto& pod = pods_.at(key);
    const auto index = ledger_.find(pod.node);
    if (!index || pod.deadline || pod.pod_set != pod_set) continue;
    DomainPath path;
    for (const auto& level : levels) {
      const auto* chosen = lookup(pod.selector, level);
      path.push_back(chosen ? *chosen : value_of(ledger_.node(*index)->metadata.labels, level));
    }
    ++counts[path];
  }
  return counts;
}

}  // namespace oncue
