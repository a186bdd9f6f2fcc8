#pragma once

#include <string>
#include <vector>

namespace oncue {

/// How `serve` and `attach` spread their roles.
struct HubOptions {
  std::string peers;
  std::string advertise;
  std::vector<std::string> remote;
  /// Each as ROLE=COUNT.
  std::vector<std::string> split;
};

}  // namespace oncue
