#include "core/topology/node_ledger.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

void NodeLedger::Column::add(NodeIndex node, const Cell& change) {
  auto& cell = cells_[node];
  cell = {cell.capacity + change.capacity, cell.planned + change.planned, cell.actual + change.actual};
  free_now_[node] = cell.capacity - std::max(cell.planned, cell.actual + leaving_[node]);
}

void NodeLedger::Column::set_unbooked(NodeIndex node, Quantity capacity, Quantity leaving) {
  leaving_[node] = leaving;
  add(node, {capacity - cells_[node].capacity});
}

void NodeLedger::Column::resize(std::size_t nodes) {
  cells_.resize(nodes);
  leaving_.resize(nodes);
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

void NodeLedger::set_closed(NodeIndex node, bool closed) {
  marks_[node].takes_pods = !closed && nodes_[node]->takes_pods();
  changes_.note(node);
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

void NodeLedger::count_pods(const std::string& node, const Unbooked& pods, int sign) {
  auto& total = unbooked_[node];
  total.staying.add(pods.staying, sign);
  total.leaving.add(pods.leaving, sign);
  if (total == Unbooked{}) unbooked_.erase(node);
  const auto index = find(node);
  if (!index) return;
  refresh_capacity(*index);
  if (sign < 0) freed.note(*index);
}

void NodeLedger::add(NodeIndex node, Column& column, const Cell& change) {
  column.add(node, change);
  changes_.note(node);
}

void NodeLedger::add(NodeIndex node, const HostPort& port, const PortCell& change) {
  changes_.note(node);
  auto& cells = ports_[node];
  auto& cell = cells[port];
  cell = {cell.trial + change.trial, cell.planned + change.planned, cell.actual + change.actual};
  if (cell == PortCell{}) cells.erase(port);
  if (cells.empty()) ports_.erase(node);
}

bool NodeLedger::are_free(NodeIndex node, const std::vector<HostPort>& ports, View view) const {
  const bool actual = view == View::Now || view == View::Actual;
  const bool planned = view == View::Now || view == View::Planned;
  const auto* pods = lookup(unbooked_, nodes_[node]->metadata.name);
  if (pods && (pods->staying.binds_any(ports) || (actual && pods->leaving.binds_any(ports)))) return false;
  const auto* cells = lookup(ports_, node);
  return !cells || std::ranges::none_of(*cells, [&](const auto& entry) {
    const auto& cell = entry.second;
    const bool taken = cell.trial > 0 || (planned && cell.planned > 0) || (actual && cell.actual > 0);
    return taken && conflict({entry.first}, ports);
  });
}

std::int64_t NodeLedger::kept(NodeIndex node, const HostPort& port) const {
  const auto* cells = lookup(ports_, node);
  const auto cell = cells ? value_of(*cells, port) : PortCell{};
  return std::min(cell.planned, cell.actual);
}

void NodeLedger::refresh_capacity(NodeIndex index) {
  static const Unbooked none;
  changes_.note(index);
  const auto& node = *nodes_[index];
  const auto* found = lookup(unbooked_, node.metadata.name);
  const auto& pods = found ? *found : none;
  for (auto& [resource, column] : columns_) {
    column.resize(size());
    column.set_unbooked(index,
                        value_of(node.status.allocatable, resource) - value_of(pods.staying.amounts, resource),
                        value_of(pods.leaving.amounts, resource));
  }
}

}  // namespace oncue
