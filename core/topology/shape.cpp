#include "core/topology/shape.hpp"

namespace oncue {

std::variant<FlavorProblem, TopologyShape> shape_in(const DomainTree& tree,
                                                    const std::optional<TopologyRequest>& request) {
  const auto& flavor = tree.flavor().metadata.name;
  const auto lowest = tree.levels().size() - 1;
  const auto layers = slice_layers(request);
  TopologyShape shape{.level = layers.empty() ? lowest : 0, .slice_level = lowest};
  shape.units.assign(lowest + 1, 1);
  if (request && !(request->required.empty() && request->preferred.empty())) {
    const bool required = !request->required.empty();
    const auto& label = required ? request->required : request->preferred;
    const auto level = tree.level_of(label);
    if (!level) return reason::NoSuchLevel{flavor, label};
    shape.closeness = required ? TopologyShape::Closeness::Required : TopologyShape::Closeness::Preferred;
    shape.level = *level;
  }
  std::size_t settled = 0;
  for (const auto& [label, size] : layers) {
    const auto level = tree.level_of(label);
    if (!level) return reason::NoSuchLevel{flavor, label};
    if (*level < std::max(settled, shape.level)) return reason::SliceLevelTooHigh{flavor, label};
    if (settled == 0) shape.slice_level = *level;
    while (settled <= *level) shape.units[settled++] = size;
  }
  return shape;
}

}  // namespace oncue
