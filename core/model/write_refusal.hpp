#pragma once

#include <string>

#include "core/common/time.hpp"

namespace oncue {

/// The API server's answer to the latest tries of a write, all of which it has refused.
struct WriteRefusal {
  /// A policy that is being rolled out, or a right that is being granted, needs a moment.
  static constexpr Seconds patience{15};

  std::string message;
  Time first;
  Time latest;
  int count = 0;

  /// Whether quota should no longer wait for the write.
  bool is_lasting() const { return latest - first >= patience; }
};

}  // namespace oncue
