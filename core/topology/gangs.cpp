#include "core/topology/gangs.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "core/topology/packing.hpp"

namespace oncue {
namespace {

const DomainTree* tree_of(const Fleet& fleet, const PodSetAssignment& assignment) {
  for (const auto& [resource, flavor] : assignment.flavors) {
    if (const auto* tree = fleet.domains(flavor)) return tree;
  }
  return nullptr;
}

/// For a pod set of a group that asks for nothing of the flavor, that of the other.
std::string flavor_of(const std::vector<Gang>& gangs, std::size_t member) {
  for (const auto& gang : gangs) {
    if (gang.workers == member || gang.leader == member) return gang.tree->flavor().metadata.name;
  }
  return {};
}

Shortage shortage(const Gang& gang, const PackingRequest& request, std::int64_t most) {
  const auto& flavor = gang.tree->flavor();
  const auto& shape = request.shape;
  auto message = fmt::format("topology \"{}\" allows to fit only {} out of {} pod(s)",
                             flavor.spec.topology_name, most, request.count);
  if (request.leader) message += " with their leader";
  if (shape.units.front() > 1) message += fmt::format(" in slices of {}", shape.units.front());
  if (shape.closeness == Shape::Closeness::Required) message += " in one " + gang.tree->levels()[shape.level];
  return {gang, "no room in flavor " + flavor.metadata.name, message + " in flavor " + flavor.metadata.name};
}

}  // namespace

std::vector<Gang> gangs_of(const Fleet& fleet, const Admission& admission,
                           const std::vector<NodeNeeds>& needs) {
  const auto& assignments = admission.pod_set_assignments;
  std::vector<Gang> gangs;
  for (std::size_t index = 0; index < needs.size(); ++index) {
    const auto* tree = tree_of(fleet, assignments[index]);
    const auto partner = std::ranges::find_if(gangs, [&](const Gang& gang) {
      return !gang.leader && needs[index].shares_group_with(needs[gang.workers]);
    });
    if (partner == gangs.end()) {
      gangs.push_back({tree, index});
      continue;
    }
    if (!partner->tree) partner->tree = tree;
    const bool leads = assignments[index].count < assignments[partner->workers].count;
    partner->leader = leads ? index : std::exchange(partner->workers, index);
  }
  std::erase_if(gangs, [](const Gang& gang) { return !gang.tree; });
  return gangs;
}

std::optional<Shortage> place(Fleet& fleet, Admission& admission, const std::vector<NodeNeeds>& needs,
                              View view, Existing existing) {
  auto& assignments = admission.pod_set_assignments;
  const auto gangs = gangs_of(fleet, admission, needs);
  Booking earlier(fleet, {.trial = true});
  for (const auto& gang : gangs) {
    const auto& workers = assignments[gang.workers];
    if (workers.awaits_placement() || (existing == Existing::Keep && workers.topology_assignment)) continue;
    auto shape = shape_in(*gang.tree, needs[gang.workers].topology);
    if (const auto* problem = std::get_if<std::string>(&shape)) return Shortage{gang, *problem, *problem};
    const bool led = gang.leader && assignments[*gang.leader].count > 0;
    const PackingRequest request{*gang.tree, std::get<Shape>(std::move(shape)), needs[gang.workers],
                                 workers.count.value_or(0), led ? &needs[*gang.leader] : nullptr};
    auto packing = pack(fleet, request, view);
    if (!packing.fits) return shortage(gang, request, packing.most);
    for (const auto member : gang.members()) {
      std::map<DomainPath, std::int32_t> leader;
      if (packing.leader) leader[*packing.leader] = 1;
      const auto placement = gang.tree->placement_of(member == gang.workers ? packing.workers : leader);
      assignments[member].topology_assignment = compact(placement);
      if (&gang == &gangs.back()) continue;
      earlier.add(gang.tree->flavor().metadata.name, needs[member], placement, view);
    }
  }
  return std::nullopt;
}

bool placements_fit(Fleet& fleet, const Admission& admission, const std::vector<NodeNeeds>& needs, View view) {
  Booking earlier(fleet, {.trial = true});
  for (const auto& gang : gangs_of(fleet, admission, needs)) {
    for (const auto member : gang.members()) {
      const auto& assignment = admission.pod_set_assignments[member];
      if (assignment.awaits_placement()) continue;
      if (!assignment.topology_assignment) return false;
      const auto placement = expand(*assignment.topology_assignment);
      const Gauge gauge(fleet, *gang.tree, needs[member], view);
      for (const auto& [path, pods] : placement.domains) {
        const auto* domain = gang.tree->find(gang.tree->full_path(path));
        if (!domain || gauge.pods_in(*domain) < pods) return false;
      }
      earlier.add(gang.tree->flavor().metadata.name, needs[member], placement, view);
    }
  }
  return true;
}

Booking book(Fleet& fleet, const Admission& admission, const std::vector<NodeNeeds>& needs,
             Booking::Presence presence, const std::vector<Admission>& earlier) {
  Booking booking(fleet, presence);
  const auto gangs = gangs_of(fleet, admission, needs);
  for (std::size_t index = 0; index < needs.size(); ++index) {
    const auto& placed = admission.pod_set_assignments[index].topology_assignment;
    if (!placed) continue;
    auto placement = expand(*placed);
    for (const auto& each : earlier) {
      for (auto& domain :
           expand(each.pod_set_assignments[index].topology_assignment.value_or(*placed)).domains) {
        if (std::ranges::count(placement.domains, domain.path, &Placement::Entry::path) == 0)
          placement.domains.push_back(std::move(domain));
      }
    }
    booking.add(flavor_of(gangs, index), needs[index], placement, presence.actual ? View::Now : View::Planned);
  }
  return booking;
}

}  // namespace oncue
