#pragma once

#include "core/model/pod.hpp"

namespace oncue {

/// A port of a node that a pod binds.
struct HostPort {
  std::int32_t number = 0;
  std::string protocol;
  /// Empty for all of the node's addresses.
  std::string address;

  bool conflicts_with(const HostPort& other) const;
  auto operator<=>(const HostPort&) const = default;
};

/// The host ports of the containers and sidecars, sorted and without duplicates. With `hostNetwork`, every
/// container port is one.
std::vector<HostPort> host_ports(const PodSpec& pod);

/// Whether two pods with these ports cannot share a node.
bool conflict(const std::vector<HostPort>& left, const std::vector<HostPort>& right);

}  // namespace oncue
