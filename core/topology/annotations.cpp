#include "core/topology/annotations.hpp"

#include "core/common/lookup.hpp"
#include "core/common/parse_scalars.hpp"
#include "core/topology/slice_constraints.hpp"

namespace oncue {

TopologyRequest requested_topology(const Labels& annotations) {
  const auto text = [&](const char* name) { return value_of(annotations, name); };
  return {.required = text(names::required_topology_annotation),
          .preferred = text(names::preferred_topology_annotation),
          .unconstrained = parse_flag(text(names::unconstrained_topology_annotation)),
          .pod_set_group_name = text(names::pod_set_group_annotation),
          .pod_set_slice_required_topology = text(names::slice_topology_annotation),
          .pod_set_slice_size = parse_integer<std::int32_t>(text(names::slice_size_annotation)),
          .podset_slice_required_topology_constraints =
              parse_slice_constraints(text(names::slice_constraints_annotation))};
}

std::optional<TopologyRequest> topology_request(const Labels& annotations, const TopologyRequest& ranking) {
  auto request = requested_topology(annotations);
  request.pod_index_label = ranking.pod_index_label;
  request.sub_group_index_label = ranking.sub_group_index_label;
  request.sub_group_count = ranking.sub_group_count;
  return request == TopologyRequest{} ? std::nullopt : std::optional(std::move(request));
}

}  // namespace oncue
