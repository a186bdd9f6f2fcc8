#pragma once

#include <string>
#include <vector>

namespace oncue {

struct JoinOptions {
  std::string file;
  std::vector<std::string> roles;
  std::string name;
  std::string log_format = "text";
};

/// Runs roles for a hub until a signal stops it. Throws if it cannot start, or is refused before it has joined.
int join(const JoinOptions& options);

}  // namespace oncue
