#include "core/model/prices.hpp"

#include "core/model/guard_rails.hpp"

namespace oncue {

std::optional<Prices> parse_prices(std::string_view text) {
  const auto values = parse_assignments(text);
  if (!values) return std::nullopt;
  Prices prices;
  for (const auto& [resource, value] : *values) {
    const auto slash = value.find('/');
    const auto price = Quantity::parse(value.substr(0, slash));
    const auto unit = Quantity::parse(slash == std::string::npos ? "1" : "1" + value.substr(slash + 1));
    const bool is_suffix =
        slash == std::string::npos || value.find_first_of("0123456789.", slash) == std::string::npos;
    if (!price || *price < Quantity{} || !unit || !is_suffix) return std::nullopt;
    prices[resource] = price->approximate() / unit->approximate();
  }
  return prices;
}

}  // namespace oncue
