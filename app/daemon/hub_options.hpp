#pragma once

#include <string>
#include <vector>

namespace oncue {

/// The options of `serve` and `attach` that spread controllers over processes.
struct HubOptions {
  std::string peers;
  std::string advertise;
  std::vector<std::string> remote;
  /// Each as ROLE=COUNT.
  std::vector<std::string> split;
};

}  // namespace oncue
