#include "core/quota/share.hpp"

#include <cmath>
#include <limits>

#include <boost/multiprecision/cpp_int.hpp>

namespace oncue {
namespace {

using Wide = boost::multiprecision::int512_t;

bool infinite(const Share& share) { return share.weight.is_zero() && !share.borrowed.is_zero(); }

Wide denominator(const Share& share) {
  return Wide(share.lendable.billionths()) *
         (share.weight.is_zero() ? Quantity::one : share.weight.billionths());
}

}  // namespace

std::int64_t Share::rounded() const {
  constexpr auto largest = std::numeric_limits<std::int64_t>::max();
  if (infinite(*this)) return largest;
  const Wide below = denominator(*this);
  const Wide thousandths = (Wide(borrowed.billionths()) * 1000 * Quantity::one + below - 1) / below;
  return static_cast<std::int64_t>(std::min(thousandths, Wide(largest)));
}

double Share::approximate() const {
  if (borrowed.is_zero()) return 0;
  if (weight.is_zero() || lendable.is_zero()) return std::numeric_limits<double>::infinity();
  return borrowed.approximate() / lendable.approximate() / weight.approximate();
}

std::weak_ordering Share::operator<=>(const Share& other) const {
  if (infinite(*this) != infinite(other)) return infinite(*this) <=> infinite(other);
  const bool alike = lendable == other.lendable && weight == other.weight;
  if (alike || borrowed.is_zero() || other.borrowed.is_zero()) return borrowed <=> other.borrowed;
  // Exact products are slow, and are needed only for shares that are nearly equal.
  if (const double ratio = infinite(*this) ? 1 : approximate() / other.approximate();
      std::abs(ratio - 1) > 1e-9)
    return ratio < 1 ? std::weak_ordering::less : std::weak_ordering::greater;
  const Wide left = denominator(other) * borrowed.billionths();
  const Wide right = denominator(*this) * other.borrowed.billionths();
  return left.compare(right) <=> 0;
}

}  // namespace oncue
