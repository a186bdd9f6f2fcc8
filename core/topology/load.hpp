#pragma once

#include "core/topology/node_needs.hpp"

namespace oncue {

/// The resources and host ports that some pods take. It has no entry of zero.
struct Load {
  Resources amounts;
  /// How many of the pods bind each port.
  std::map<HostPort, std::int64_t> ports;

  static Load of(const NodeNeeds& needs, std::int64_t pods = 1);

  /// With a `sign` of -1, takes `other` away.
  void add(const Load& other, int sign = 1);
  /// The part of this that `other` does not cover.
  Load beyond(const Load& other) const;
  /// The part of this that `other` covers.
  Load within(const Load& other) const { return beyond(beyond(other)); }
  bool binds_any(const std::vector<HostPort>& wanted) const;
  bool empty() const { return amounts.empty() && ports.empty(); }
  bool operator==(const Load&) const = default;
};

/// By the name of the node.
using Loads = std::map<std::string, Load>;

}  // namespace oncue
