#include "core/topology/repair.hpp"

#include "core/model/lookup.hpp"
#include "core/topology/packing.hpp"

namespace oncue {
namespace {

DomainPath ancestor(const DomainPath& path, std::size_t level) {
  return {path.begin(), path.begin() + static_cast<std::ptrdiff_t>(level) + 1};
}

/// One pod set's placement, while hosts are taken out and others put in.
struct Mending {
  std::size_t member = 0;
  std::map<DomainPath, std::int32_t> kept;
  /// On hosts that have left the flavor, but still run them.
  std::vector<Placement::Entry> strayed;
  std::int32_t missing = 0;
  /// The pods of its placement that the workload no longer needs.
  std::int32_t spare = 0;
};

class Mender {
 public:
  Mender(Fleet& fleet, const DomainTree& tree, Booking& found) : fleet_(fleet), tree_(tree), found_(found) {}

  /// First makes the broken slices whole, from the smallest up, and then places whole ones.
  bool mend(Mending& mending, const NodeNeeds& needs, const Shape& shape, const DomainPath& home) {
    for (auto level = shape.units.size(); level-- > 0;) {
      const auto unit = shape.units[level];
      const auto inner = level + 1 < shape.units.size() ? shape.units[level + 1] : 1;
      if (unit == inner) continue;
      std::map<DomainPath, std::int64_t> totals;
      for (const auto& [path, pods] : mending.kept) totals[ancestor(path, level)] += pods;
      auto within_slice = shape;
      within_slice.level = level;
      std::fill_n(within_slice.units.begin(), level + 1, inner);
      for (const auto& [domain, pods] : totals) {
        const auto gap = std::min<std::int64_t>((unit - pods % unit) % unit, mending.missing);
        if (!add(mending, {tree_, within_slice, needs, static_cast<std::int32_t>(gap), nullptr, domain})) {
          return false;
        }
      }
    }
    return add(mending, {tree_, shape, needs, mending.missing, nullptr, home});
  }

 private:
  bool add(Mending& mending, const PackingRequest& request) {
    const auto packing = pack(fleet_, request, View::Now);
    if (!packing.fits) return false;
    for (const auto& [path, pods] : packing.workers) mending.kept[path] += pods;
    mending.missing -= request.count;
    found_.add(tree_.flavor().metadata.name, request.workers, tree_.placement_of(packing.workers), View::Now);
    return true;
  }

  Fleet& fleet_;
  const DomainTree& tree_;
  Booking& found_;
};

Mending survey(const Fleet& fleet, const Key& workload, const DomainTree& tree, const Placement& placement,
               const NodeNeeds& needs, std::vector<std::string>& lost_hosts) {
  const auto tolerations = tolerations_in(tree.flavor(), needs);
  Mending mending;
  for (const auto& domain : placement.domains) {
    const auto& host = domain.path.back();
    mending.spare += domain.pods;
    if (fleet.is_lost(host, workload, tolerations)) {
      mending.missing += domain.pods;
      if (!contains(lost_hosts, host)) lost_hosts.push_back(host);
    } else if (auto path = tree.full_path(domain.path); path.empty()) {
      mending.strayed.push_back(domain);
    } else {
      mending.kept[std::move(path)] += domain.pods;
    }
  }
  return mending;
}

/// The domain that the gang's remaining pods bind the others to, if any.
DomainPath home_of(const std::vector<Mending>& gang, const Shape& shape) {
  for (const auto& mending : gang) {
    if (shape.closeness == Shape::Closeness::Required && !mending.kept.empty()) {
      return ancestor(mending.kept.begin()->first, shape.level);
    }
  }
  return {};
}

}  // namespace

Repair repair(Fleet& fleet, const Key& workload, Admission admission, const std::vector<NodeNeeds>& needs) {
  Repair result;
  Booking found(fleet, {.trial = true});
  for (const auto& gang : gangs_of(fleet, admission, needs)) {
    const auto& tree = *gang.tree;
    std::vector<Mending> mendings;
    for (const auto member : gang.members()) {
      const auto& placed = admission.pod_set_assignments[member].topology_assignment;
      if (!placed || !tree.ends_in_hosts()) continue;
      mendings.push_back(survey(fleet, workload, tree, expand(*placed), needs[member], result.lost_hosts));
      mendings.back().member = member;
      mendings.back().spare -= admission.pod_set_assignments[member].count.value_or(0);
    }
    for (auto& mending : mendings) {
      if (mending.missing == 0) continue;
      mending.missing -= std::clamp(mending.spare, 0, mending.missing);
      const auto asked = shape_in(tree, needs[mending.member].topology);
      const auto* shape = std::get_if<Shape>(&asked);
      if (!shape ||
          !Mender(fleet, tree, found).mend(mending, needs[mending.member], *shape, home_of(mendings, *shape))) {
        return result;
      }
      auto placement = tree.placement_of(mending.kept);
      placement.domains.insert(placement.domains.end(), mending.strayed.begin(), mending.strayed.end());
      admission.pod_set_assignments[mending.member].topology_assignment = compact(placement);
    }
  }
  if (!result.lost_hosts.empty()) result.admission = std::move(admission);
  return result;
}

}  // namespace oncue
