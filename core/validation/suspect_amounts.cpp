#include "core/validation/suspect_amounts.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/model/quantity.hpp"

namespace oncue {
namespace {

constexpr auto million = Quantity::of(1'000'000);

void judge(const std::string& resource, const Json& value, const std::string& path,
           std::vector<Problem>& found) {
  const auto text = value.is_number() ? value.dump() : text_of(value);
  const auto amount = Quantity::parse(text).value_or(Quantity{});
  const auto number = text.substr(0, text.find_first_not_of("0123456789."));
  if ((resource == "memory" || resource == "ephemeral-storage") && !amount.is_zero() && amount < million) {
    found.push_back({path, fmt::format("{} is {} bytes; did you mean {}Mi or {}Gi?", text, amount.approximate(),
                                       number, number)});
  } else if (resource == "cpu" && text.ends_with("Mi") && !amount.is_zero()) {
    found.push_back(
        {path, fmt::format("{} is {:.0f} cores; did you mean {}m?", text, amount.approximate(), number)});
  } else if (resource == "cpu" && text.ends_with('M') && amount >= million * 10) {
    found.push_back({path, fmt::format("{} is {} million cores; did you mean {}m?", text, number, number)});
  }
}

std::string child_path(const std::string& path, const std::string& name) {
  return path.empty() ? name : path + "." + name;
}

void search(const Json& value, const std::string& path, std::vector<Problem>& found) {
  if (!value.is_structured()) return;
  for (const auto& [name, each] : value.items()) {
    const auto step = value.is_array() ? entry_path(path, name) : child_path(path, name);
    if (contains(std::array{"nominalQuota", "borrowingLimit", "lendingLimit"}, name)) {
      judge(text_of(member(value, "name")), each, step, found);
    } else if ((name == "requests" || name == "limits") && each.is_object()) {
      for (const auto& [resource, amount] : each.items())
        judge(resource, amount, entry_path(step, resource), found);
    } else if (name != "status") {
      search(each, step, found);
    }
  }
}

}  // namespace

std::vector<Problem> suspect_amounts(const Json& document) {
  std::vector<Problem> found;
  search(document, "", found);
  return found;
}

}  // namespace oncue
