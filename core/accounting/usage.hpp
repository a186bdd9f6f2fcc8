#pragma once

#include <functional>

#include "core/common/calendar.hpp"
#include "core/model/accounting.hpp"

namespace oncue {

/// In resource-seconds. `borrowed` and `lost` are parts of `used`.
struct Usage {
  Quantity used;
  Quantity borrowed;
  Quantity lost;

  Usage& operator+=(const Usage& more) {
    used += more.used;
    borrowed += more.borrowed;
    lost += more.lost;
    return *this;
  }
  bool operator==(const Usage&) const = default;
};

/// Takes a part of one day's usage. A part that corrects an earlier one is negative.
using UsageVisitor = std::function<void(const Consumer&, const FlavorResource&, Day, const Usage&)>;
using ConsumerFilter = std::function<bool(const Consumer&)>;

}  // namespace oncue
