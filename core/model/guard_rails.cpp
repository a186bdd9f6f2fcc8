#include "core/model/guard_rails.hpp"

#include <boost/algorithm/string.hpp>

#include "core/model/names.hpp"

namespace oncue {

std::vector<std::string> allowed_priority_classes(const QueueLineage& lineage) {
  const auto* text = lineage.annotation(names::priority_classes_annotation);
  return comma_separated(text ? *text : "");
}

Resources max_per_user(const QueueLineage& lineage) {
  const auto* text = lineage.annotation(names::max_per_user_annotation);
  return parse_amounts(text ? *text : "").value_or(Resources{});
}

std::vector<std::string> comma_separated(std::string_view text) {
  std::vector<std::string> items;
  boost::split(items, text, boost::is_any_of(",\n"));
  for (auto& item : items) boost::trim(item);
  std::erase(items, "");
  return items;
}

std::optional<Labels> parse_assignments(std::string_view text) {
  Labels values;
  for (const auto& item : comma_separated(text)) {
    const auto equals = item.find('=');
    if (equals == 0 || equals == std::string::npos ||
        !values.emplace(boost::trim_copy(item.substr(0, equals)), boost::trim_copy(item.substr(equals + 1)))
             .second)
      return std::nullopt;
  }
  return values;
}

std::optional<Resources> parse_amounts(std::string_view text) {
  const auto values = parse_assignments(text);
  if (!values) return std::nullopt;
  Resources amounts;
  for (const auto& [resource, value] : *values) {
    const auto amount = Quantity::parse(value);
    if (!amount || *amount < Quantity{}) return std::nullopt;
    amounts[resource] = *amount;
  }
  return amounts;
}

}  // namespace oncue
