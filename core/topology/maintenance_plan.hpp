#pragma once

#include <set>

#include "core/model/maintenance.hpp"
#include "core/topology/node_ledger.hpp"

namespace oncue {

/// The maintenance windows that have not ended yet, by node.
class MaintenancePlan {
 public:
  void set(NodeIndex node, std::vector<MaintenanceWindow> windows);
  /// Forgets the windows that have ended. Returns whether there were any.
  bool expire(Time now);

  bool empty() const { return windows_.empty(); }
  /// It may also have the ends of windows that were called off.
  const std::set<Time>& ends() const { return ends_; }

 private:
  friend class ClosedNodes;

  std::map<NodeIndex, std::vector<MaintenanceWindow>> windows_;
  std::set<Time> ends_;
};

/// For as long as it lives, no pod is placed on a node that has maintenance between `from` and `until`.
class ClosedNodes {
 public:
  ClosedNodes(NodeLedger& ledger, const MaintenancePlan& plan, Time from, Time until);
  ClosedNodes(const ClosedNodes&) = delete;
  ClosedNodes& operator=(const ClosedNodes&) = delete;
  ~ClosedNodes();

 private:
  NodeLedger& ledger_;
  std::vector<NodeIndex> closed_;
};

}  // namespace oncue
