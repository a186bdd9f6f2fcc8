#pragma once

#include <string>

#include "core/common/time.hpp"

namespace oncue {

/// Consecutive tries of one write that the API server has refused, and its latest message.
struct WriteRefusal {
  /// A shorter refusal may only mean that a policy is being rolled out, or an RBAC right granted.
  static constexpr Seconds patience{15};

  std::string message;
  Time first;
  Time latest;
  int count = 0;

  /// Whether the write has been refused for so long that quota should no longer be kept for it.
  bool is_lasting() const { return latest - first >= patience; }
};

}  // namespace oncue
