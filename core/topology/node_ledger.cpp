#include "core/topology/node_ledger.hpp"

#include "core/model/lookup.hpp"

namespace oncue {

void NodeLedger::Column::add(NodeIndex node, const Cell& change) {
  auto& cell = cells_[node];
  cell = {cell.capacity + change.capacity, cell.planned + change.planned, cell.actual + change.actual};
  free_now_[node] = cell.capacity - std::max(cell.planned, cell.actual);
}

void NodeLedger::Column::resize(std::size_t nodes) {
  cells_.resize(nodes);
  free_now_.resize(nodes);
}

std::optional<NodeIndex> NodeLedger::find(const std::string& name) const {
  const auto* index = lookup(indexes_, name);
  return index ? std::optional(*index) : std::nullopt;
}

NodeLedger::Column* NodeLedger::column(const std::string& resource) { return lookup(columns_, resource); }

NodeIndex NodeLedger::put(const Ref<Node>& node) {
  const auto [at, added] = indexes_.try_emplace(node->metadata.name, static_cast<NodeIndex>(size()));
  if (added && spare_.empty()) {
    nodes_.emplace_back();
    marks_.emplace_back();
  } else if (added) {
    at->second = spare_.back();
    spare_.pop_back();
  }
  nodes_[at->second] = node;
  marks_[at->second] = {node->takes_pods(), !node->spec.taints.empty()};
  for (const auto& [resource, amount] : node->status.allocatable) columns_.try_emplace(resource);
  refresh_capacity(at->second);
  return at->second;
}

void NodeLedger::remove(const std::string& name) {
  const auto entry = indexes_.extract(name);
  nodes_[entry.mapped()] = nullptr;
  marks_[entry.mapped()] = {};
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
  const auto& node = *nodes_[index];
  const auto* taken = lookup(other_pods_, node.metadata.name);
  for (auto& [resource, column] : columns_) {
    column.resize(size());
    const auto capacity =
        value_of(node.status.allocatable, resource) - (taken ? value_of(*taken, resource) : Quantity{});
    column.add(index, {capacity - column.free(index, View::Empty)});
  }
}

}  // namespace oncue
