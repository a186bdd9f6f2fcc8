#pragma once

#include <string>

namespace oncue {

/// Something that happened to an object, for the log and for a Kubernetes Event.
struct Notice {
  std::string reason;
  std::string message;
  bool warning = false;

  bool operator==(const Notice&) const = default;
};

}  // namespace oncue
