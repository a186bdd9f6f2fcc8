#include "core/topology/node_ledger.hpp"

#include "core/model/lookup.hpp"

namespace oncue {

std::optional<NodeIndex> NodeLedger::find(const std::string& name) const {
  const auto* index = lookup(indexes_, name);
  return index ? std::optional(*index) : std::nullopt;
}

NodeLedger::Column* NodeLedger::column(const std::string& resource) { return lookup(columns_, resource); }

NodeIndex NodeLedger::put(const Ref<Node>& node) {
  const auto [at, added] = indexes_.try_emplace(node->metadata.name, static_cast<NodeIndex>(rows_.size()));
  if (added && spare_.empty()) {
    rows_.emplace_back();
  } else if (added) {
    at->second = spare_.back();
    spare_.pop_back();
  }
  rows_[at->second] = {node, node->takes_pods(), !node->spec.taints.empty()};
  for (const auto& [resource, amount] : node->status.allocatable) columns_.try_emplace(resource);
  refresh_capacity(at->second);
  return at->second;
}

void NodeLedger::remove(const std::string& name) {
  const auto entry = indexes_.extract(name);
  rows_[entry.mapped()] = {};
  removed_.push_back(entry.mapped());
}

void NodeLedger::recycle() {
  spare_.insert(spare_.end(), removed_.begin(), removed_.end());
  removed_.clear();
}

void NodeLedger::count_other_pod(const std::string& node, const Resources& requests, int sign) {
  auto& total = other_pods_[node];
  add(total, requests * sign);
  if (total["pods"].is_zero()) other_pods_.erase(node);
  if (const auto index = find(node)) refresh_capacity(*index);
}

void NodeLedger::refresh_capacity(NodeIndex index) {
  const auto& node = *rows_[index].node;
  const auto* taken = lookup(other_pods_, node.metadata.name);
  for (auto& [resource, column] : columns_) {
    column.resize(rows_.size());
    column[index].capacity =
        value_of(node.status.allocatable, resource) - (taken ? value_of(*taken, resource) : Quantity{});
  }
}

}  // namespace oncue
