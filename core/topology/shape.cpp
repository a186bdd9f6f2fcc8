#include "core/topology/shape.hpp"

#include <fmt/core.h>

namespace oncue {

std::variant<std::string, TopologyShape> shape_in(const DomainTree& tree,
                                                  const std::optional<TopologyRequest>& request) {
  const auto lacks = [&](const std::string& label) {
    return fmt::format("the topology of flavor {} has no level {}", tree.flavor().metadata.name, label);
  };
  const auto lowest = tree.levels().size() - 1;
  const auto layers = slice_layers(request);
  TopologyShape shape{.level = layers.empty() ? lowest : 0, .slice_level = lowest};
  shape.units.assign(lowest + 1, 1);
  if (request && !(request->required.empty() && request->preferred.empty())) {
    const bool required = !request->required.empty();
    const auto& label = required ? request->required : request->preferred;
    const auto level = tree.level_of(label);
    if (!level) return lacks(label);
    shape.closeness = required ? TopologyShape::Closeness::Required : TopologyShape::Closeness::Preferred;
    shape.level = *level;
  }
  std::size_t settled = 0;
  for (const auto& [label, size] : layers) {
    const auto level = tree.level_of(label);
    if (!level) return lacks(label);
    if (*level < std::max(settled, shape.level)) {
      return fmt::format("in flavor {}, the slices' level {} is not below what holds them",
                         tree.flavor().metadata.name, label);
    }
    if (settled == 0) shape.slice_level = *level;
    while (settled <= *level) shape.units[settled++] = size;
  }
  return shape;
}

}  // namespace oncue
