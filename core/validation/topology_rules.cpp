#include <set>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/assignment_slices.hpp"
#include "core/schema/formats.hpp"
#include "core/topology/annotations.hpp"
#include "core/topology/node_needs.hpp"
#include "core/validation/rules.hpp"

namespace oncue {
namespace {

/// The paths to report errors at: a Workload's `topologyRequest` fields, or a job's annotations.
struct RequestPaths {
  std::string slice_topology;
  std::string slice_size;
  std::string constraints;
};

void check_layers(const std::vector<SliceConstraint>& layers, std::int32_t pods, const std::string& path,
                  Findings& findings) {
  if (layers.size() > 3) findings.refuse(path, "Too many: must have at most 3 layers");
  std::set<std::string> seen;
  for (const auto& [level, size] : layers) {
    if (const auto problem = format_problem("qualifiedName", level)) {
      findings.refuse(path, fmt::format("Invalid value: \"{}\": the level {}", level, *problem));
    }
    if (!seen.insert(level).second) findings.refuse(path, fmt::format("Duplicate value: \"{}\"", level));
    if (size < 1 || pods % size != 0) {
      return findings.refuse(path, fmt::format("Invalid value: {} pods cannot be cut into slices of {}; give a "
                                               "size that divides them evenly",
                                               pods, size));
    }
    pods = size;
  }
}

void check_slices(const TopologyRequest& request, std::int32_t pods, const RequestPaths& paths,
                  Findings& findings) {
  const bool sliced = !request.pod_set_slice_required_topology.empty();
  if (sliced && !request.pod_set_slice_size) {
    return findings.refuse(paths.slice_size, "Required value: slices need a size as well as a level");
  }
  if (!sliced && request.pod_set_slice_size) {
    return findings.refuse(paths.slice_topology, "Required value: slices need a level as well as a size");
  }
  const bool layered = !request.podset_slice_required_topology_constraints.empty();
  check_layers(slice_layers(request), pods, layered ? paths.constraints : paths.slice_size, findings);
}

/// Refuses annotations that exclude each other. As in Kueue, a Workload's own fields are not checked for this.
void check_overlaps(const TopologyRequest& request, const std::string& path, Findings& findings) {
  const bool names_level = !request.required.empty() || !request.preferred.empty();
  if ((!request.required.empty() && !request.preferred.empty()) || (names_level && request.unconstrained)) {
    findings.refuse(path,
                    "Invalid value: ask for only one of a required, a preferred and an unconstrained topology");
  }
  if (!request.pod_set_slice_required_topology.empty() &&
      !request.podset_slice_required_topology_constraints.empty()) {
    findings.refuse(entry_path(path, names::slice_constraints_annotation),
                    "Forbidden: give either layers, or one level and size");
  }
  if (!request.pod_set_group_name.empty() && (!slice_layers(request).empty() || !names_level)) {
    findings.refuse(entry_path(path, names::pod_set_group_annotation),
                    "Forbidden: a group needs a required or preferred topology, and no slices");
  }
}

}  // namespace

void check_pod_set_groups(const std::vector<PodSet>& pod_sets, const std::string& path, Findings& findings) {
  std::map<std::string, std::vector<std::int32_t>> groups;
  for (const auto& pod_set : pod_sets) {
    const auto& request = pod_set.topology_request;
    if (request && !request->pod_set_group_name.empty())
      groups[request->pod_set_group_name].push_back(pod_set.count);
  }
  for (const auto& [name, counts] : groups) {
    if (counts.size() == 1 || (counts.size() == 2 && std::ranges::min(counts) <= 1)) continue;
    findings.refuse(
        path,
        fmt::format("Invalid value: group \"{}\" must be one leader pod and one pod set of workers", name));
  }
}

void check_topology_requests(const std::vector<PodSet>& pod_sets, Findings& findings) {
  for (std::size_t index = 0; index < pod_sets.size(); ++index) {
    const auto& request = pod_sets[index].topology_request;
    if (!request) continue;
    const auto path = item_path("spec.podSets", index) + ".topologyRequest";
    check_slices(*request, pod_sets[index].count,
                 {path + ".podSetSliceRequiredTopology", path + ".podSetSliceSize",
                  path + ".podsetSliceRequiredTopologyConstraints"},
                 findings);
  }
  check_pod_set_groups(pod_sets, "spec.podSets", findings);
}

void check_topology_annotations(const Labels& annotations, std::int32_t pods, const std::string& path,
                                Findings& findings) {
  const auto request = requested_topology(annotations);
  const auto errors = findings.errors.size();
  const auto expect = [&](const char* name, bool readable, std::string_view form) {
    const auto* text = lookup(annotations, name);
    if (text && !readable)
      findings.refuse(entry_path(path, name), fmt::format("Invalid value: \"{}\": {}", *text, form));
  };
  for (const auto* name : {names::required_topology_annotation, names::preferred_topology_annotation,
                           names::slice_topology_annotation}) {
    expect(name,
           !format_problem("qualifiedName", value_of(annotations, name)) &&
               value_of(annotations, name).size() <= 63,
           "must be the key of a node label, of at most 63 characters");
  }
  expect(names::unconstrained_topology_annotation, request.unconstrained.has_value(),
         R"(must be "true" or "false")");
  expect(names::slice_size_annotation, request.pod_set_slice_size.has_value(), "must be a whole number");
  expect(names::slice_constraints_annotation, !request.podset_slice_required_topology_constraints.empty(),
         R"(must be like [{"topology": "rack", "size": 8}])");
  expect(names::pod_set_group_annotation, !parse_integer(request.pod_set_group_name), "must not be a number");
  if (findings.errors.size() > errors) return;
  check_overlaps(request, path, findings);
  check_slices(
      request, pods,
      {entry_path(path, names::slice_topology_annotation), entry_path(path, names::slice_size_annotation),
       entry_path(path, names::slice_constraints_annotation)},
      findings);
}

void check_placements(const Admission& admission, Findings& findings) {
  for (const auto& assignment : admission.pod_set_assignments) {
    const auto& placed = assignment.topology_assignment;
    if (!placed) continue;
    check_assignment_slices(
        *placed, entry_path("status.admission.podSetAssignments", assignment.name) + ".topologyAssignment",
        findings);
  }
}

}  // namespace oncue
