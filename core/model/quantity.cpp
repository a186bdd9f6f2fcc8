#include "core/model/quantity.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include <boost/multiprecision/cpp_int.hpp>
#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

using Wide = boost::multiprecision::int512_t;

constexpr std::array<std::string_view, 10> decimal_suffixes{"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> binary_suffixes{"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
// These two bounds keep every intermediate value inside Wide.
constexpr std::size_t most_digits = 50;
constexpr int largest_exponent = 70;

struct Scale {
  int tens = 0;
  int twos = 0;
};

std::optional<Scale> parse_suffix(std::string_view suffix) {
  if (const auto* at = std::ranges::find(decimal_suffixes, suffix); at != decimal_suffixes.end()) {
    return Scale{.tens = 3 * static_cast<int>(at - decimal_suffixes.begin()) - 9};
  }
  if (const auto* at = std::ranges::find(binary_suffixes, suffix); at != binary_suffixes.end()) {
    return Scale{.twos = 10 * static_cast<int>(at - binary_suffixes.begin())};
  }
  if (suffix.front() != 'e' && suffix.front() != 'E') return std::nullopt;
  suffix.remove_prefix(suffix.substr(1).starts_with('+') ? 2 : 1);
  std::int16_t exponent = 0;
  const auto [end, error] = std::from_chars(suffix.begin(), suffix.end(), exponent);
  if (error != std::errc{} || end != suffix.end()) return std::nullopt;
  return Scale{.tens = exponent};
}

template <std::size_t Count>
std::string with_suffix(Quantity::Billionths value, int base,
                        const std::array<std::string_view, Count>& names) {
  std::size_t power = 0;
  for (; power + 1 < Count && value % base == 0; ++power) value /= base;
  return fmt::format("{}{}", value, names.at(power));
}

}  // namespace

std::optional<Quantity> Quantity::parse(std::string_view text) {
  const auto amount = parse_total(text);
  const auto largest = of(std::numeric_limits<std::int64_t>::max());
  return amount ? std::optional(std::clamp(*amount, -largest, largest)) : amount;
}

std::optional<Quantity> Quantity::parse_total(std::string_view text) {
  if (const auto whole = parse_integer(text)) return of(*whole);
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const auto number = text.substr(0, text.find_first_not_of("0123456789."));
  const auto points = static_cast<std::size_t>(std::ranges::count(number, '.'));
  if (points > 1 || number.size() == points || number.size() > most_digits) return std::nullopt;
  const auto scale = parse_suffix(text.substr(number.size()));
  if (!scale) return std::nullopt;

  Wide value = 0;
  for (const char digit : number) {
    if (digit != '.') value = value * 10 + (digit - '0');
  }
  value <<= scale->twos;
  const int decimals = points == 0 ? 0 : static_cast<int>(number.size() - number.find('.') - 1);
  const int exponent = std::clamp(scale->tens + 9 - decimals, -largest_exponent, largest_exponent);
  const Wide power = pow(Wide(10), static_cast<unsigned>(std::abs(exponent)));
  value = exponent >= 0 ? value * power : (value + power - 1) / power;
  const auto magnitude = static_cast<Billionths>(std::min(value, Wide(limit)));
  return Quantity(negative ? -magnitude : magnitude);
}

std::string Quantity::text() const {
  if (is_zero()) return "0";
  auto decimal = with_suffix(billionths_, 1000, decimal_suffixes);
  if (billionths_ % (one << 20) != 0) return decimal;
  auto binary = with_suffix(billionths_ / one, 1024, binary_suffixes);
  return binary.size() <= decimal.size() ? binary : decimal;
}

Quantity Quantity::rounded_up_to(Quantity step) const {
  const auto rest = billionths_ % step.billionths_;
  return Quantity(billionths_ - rest + (rest > 0 ? step.billionths_ : 0));
}

Quantity Quantity::operator*(std::int64_t count) const {
  Billionths product = 0;
  if (!__builtin_mul_overflow(billionths_, Billionths{count}, &product)) return Quantity(product);
  return (billionths_ < 0) == (count < 0) ? unbounded() : -unbounded();
}

Quantity Quantity::operator*(Quantity factor) const {
  const Wide product = Wide(billionths_) * Wide(factor.billionths_) / Wide(one);
  return Quantity(static_cast<Billionths>(std::clamp(product, Wide(-limit), Wide(limit))));
}

void add(Resources& total, const Resources& more) {
  for (const auto& [name, amount] : more) total[name] += amount;
}

Resources operator*(Resources amounts, std::int64_t count) {
  for (auto& [name, amount] : amounts) amount = amount * count;
  return amounts;
}

}  // namespace oncue
