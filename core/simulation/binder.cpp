#include "core/simulation/binder.hpp"

#include <utility>

#include "core/common/lookup.hpp"

namespace oncue {

std::set<Key> Binder::observe(const Change& change) {
  const auto pod = change.as<Pod>();
  if (!pod) return {};
  const auto key = pod->metadata.key();
  if (change.deleted || pod->ended()) return unbind(key) ? std::exchange(waiting_jobs_, {}) : std::set<Key>{};
  if (!pod->spec.node_name.empty()) bind(key, pod->spec.node_name, Load::of(NodeNeeds::of(pod->spec, {})));
  return {};
}

std::string Binder::choose(const Pod& pod, const Objects<Node>& nodes) {
  unbind(pod.metadata.key());
  const auto needs = NodeNeeds::of(pod.spec, {});
  for (const auto& [key, node] : nodes) {
    if (!node->takes_pods() || !needs.selects(*node) || repelling_taint(node->spec.taints, needs.tolerations))
      continue;
    const auto load = Load::of(needs);
    const auto taken = value_of(taken_, key.name);
    const auto lacking = load.beyond(Load{node->status.allocatable}.beyond(taken));
    if (!lacking.amounts.empty() || taken.binds_any(needs.ports)) continue;
    bind(pod.metadata.key(), key.name, load);
    return key.name;
  }
  waiting_jobs_.insert({pod.metadata.namespace_, pod.metadata.controller()->name});
  return {};
}

void Binder::bind(const Key& pod, const std::string& node, const Load& load) {
  unbind(pod);
  bindings_[pod] = {node, load};
  taken_[node].add(load);
}

bool Binder::unbind(const Key& pod) {
  const auto found = bindings_.extract(pod);
  if (!found) return false;
  const auto& [node, load] = found.mapped();
  if (taken_[node].add(load, -1); taken_[node].empty()) taken_.erase(node);
  return true;
}

}  // namespace oncue
