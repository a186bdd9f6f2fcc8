#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace oncue {

/// An exact amount, held in billionths. Arithmetic saturates at `unbounded()`, far above any sum of
/// quotas, so an amount that overflowed never fits.
class Quantity {
 public:
  using Billionths = __int128_t;
  static constexpr Billionths one = 1'000'000'000;

  constexpr Quantity() = default;
  static constexpr Quantity of(std::int64_t units) { return Quantity(units * one); }
  static constexpr Quantity thousandths(std::int64_t count) { return Quantity(count * (one / 1000)); }
  static constexpr Quantity of_billionths(Billionths count) { return Quantity(count); }
  static constexpr Quantity unbounded() { return Quantity(limit); }

  /// Reads Kubernetes' notation. As there, a finer amount rounds up and a larger one stops at 2^63 - 1.
  static std::optional<Quantity> parse(std::string_view text);
  /// The same, for a sum of amounts over time, which may be larger.
  static std::optional<Quantity> parse_total(std::string_view text);
  std::string text() const;

  constexpr Billionths billionths() const { return billionths_; }
  constexpr bool is_zero() const { return billionths_ == 0; }
  double approximate() const { return static_cast<double>(billionths_) / static_cast<double>(one); }

  Quantity rounded_up_to(Quantity step) const;
  Quantity operator*(std::int64_t count) const;
  Quantity operator*(Quantity factor) const;
  constexpr Quantity operator/(std::int64_t count) const { return Quantity(billionths_ / count); }
  constexpr Quantity operator-() const { return Quantity(-billionths_); }
  constexpr Quantity operator+(Quantity other) const { return Quantity(billionths_ + other.billionths_); }
  constexpr Quantity operator-(Quantity other) const { return Quantity(billionths_ - other.billionths_); }
  constexpr Quantity& operator+=(Quantity other) { return *this = *this + other; }
  constexpr Quantity& operator-=(Quantity other) { return *this = *this - other; }
  constexpr auto operator<=>(const Quantity&) const = default;

 private:
  static constexpr Billionths limit = Billionths{1} << 124;

  explicit constexpr Quantity(Billionths value) : billionths_(value > limit ? limit : value) {
    if (value < -limit) billionths_ = -limit;
  }

  Billionths billionths_ = 0;
};

/// The amount by which `amount` exceeds `bound`, or zero.
constexpr Quantity excess(Quantity amount, Quantity bound) {
  return amount > bound ? amount - bound : Quantity{};
}

/// Amounts by resource name.
using Resources = std::map<std::string, Quantity>;

void add(Resources& total, const Resources& more);
Resources operator*(Resources amounts, std::int64_t count);

}  // namespace oncue
