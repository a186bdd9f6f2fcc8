#pragma once

#include <compare>

#include "core/model/quantity.hpp"

namespace oncue {

/// A dominant resource share: `borrowed / lendable / weight`, kept as a fraction so that equal shares compare
/// equal. A borrower of weight zero has a higher share than any other. Two such compare by
/// `borrowed / lendable`.
struct Share {
  Quantity borrowed;
  Quantity lendable = Quantity::of(1);
  Quantity weight = Quantity::of(1);

  /// In thousandths, rounded up, as `status.fairSharing.weightedShare` shows it.
  std::int64_t rounded() const;
  /// Infinite for a borrower of weight zero.
  double approximate() const;
  std::weak_ordering operator<=>(const Share& other) const;
  bool operator==(const Share& other) const { return std::is_eq(*this <=> other); }
};

}  // namespace oncue
