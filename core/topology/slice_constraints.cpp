#include "core/topology/slice_constraints.hpp"

#include <limits>

#include "core/schema/json.hpp"

namespace oncue {

std::vector<SliceConstraint> parse_slice_constraints(const std::string& text) {
  if (text.empty()) return {};
  std::vector<SliceConstraint> layers;
  try {
    const auto list = parse_json(text);
    if (!list.is_array()) return {};
    for (const auto& item : list) {
      const auto& size = member(item, "size");
      if (!size.is_number_unsigned() || size > std::numeric_limits<std::int32_t>::max()) return {};
      layers.push_back({text_of(member(item, "topology")), size.get<std::int32_t>()});
    }
  } catch (const BadInput&) {
    return {};
  }
  return layers;
}

}  // namespace oncue
