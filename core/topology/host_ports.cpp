#include "core/topology/host_ports.hpp"

#include <algorithm>
#include <set>

namespace oncue {

bool HostPort::conflicts_with(const HostPort& other) const {
  return number == other.number && protocol == other.protocol &&
         (address.empty() || other.address.empty() || address == other.address);
}

std::vector<HostPort> host_ports(const PodSpec& pod) {
  std::set<HostPort> found;
  const auto read = [&](const Container& container) {
    for (const auto& port : container.ports) {
      auto number = port.host_port.value_or(0);
      if (number == 0 && pod.host_network == true) number = port.container_port;
      if (number <= 0) continue;
      found.insert({number, port.protocol.empty() ? "TCP" : port.protocol,
                    port.host_i_p == "0.0.0.0" ? "" : port.host_i_p});
    }
  };
  for (const auto& container : pod.init_containers) {
    if (container.restart_policy == "Always") read(container);
  }
  for (const auto& container : pod.containers) read(container);
  return {found.begin(), found.end()};
}

bool conflict(const std::vector<HostPort>& left, const std::vector<HostPort>& right) {
  return std::ranges::any_of(left, [&](const HostPort& one) {
    return std::ranges::any_of(right, [&](const HostPort& other) { return one.conflicts_with(other); });
  });
}

}  // namespace oncue
