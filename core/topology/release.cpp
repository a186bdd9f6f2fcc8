#include "core/topology/release.hpp"

#include <set>

#include "core/common/lookup.hpp"
#include "core/topology/node_needs.hpp"

namespace oncue {
namespace {

bool is_gated(const Pod& pod) { return named(pod.spec.scheduling_gates, names::topology_gate) != nullptr; }
bool is_live(const Pod& pod) { return !pod.ended() && !pod.metadata.deletion_timestamp; }
bool is_on_its_way(const Pod& pod) { return !is_gated(pod) && pod.spec.node_name.empty(); }
std::string pod_set_of(const Pod& pod) { return value_of(pod.metadata.labels, names::pod_set_label); }

/// Empty unless `selector` has every level.
DomainPath path_in(const Labels& selector, const std::vector<std::string>& levels) {
  DomainPath path;
  for (const auto& level : levels) {
    const auto* value = lookup(selector, level);
    if (!value) return {};
    path.push_back(*value);
  }
  return path;
}

class PodSetRelease {
 public:
  PodSetRelease(const PodSet& pod_set, Placement placement)
      : request_(pod_set.topology_request.value_or(TopologyRequest{})), placement_(std::move(placement)) {
    for (const auto& [path, pods] : placement_.domains) {
      positions_.emplace(path, room_.size());
      room_.push_back(pods);
      rank_ends_.push_back((rank_ends_.empty() ? 0 : rank_ends_.back()) + pods);
    }
  }

  void plan(const std::vector<const Pod*>& pods, const Destinations& promised, Destinations& destinations) {
    std::vector<const Pod*> waiting;
    std::set<std::int64_t> ranks;
    bool ranked = true;
    for (const auto* pod : pods) {
      const auto rank = rank_of(*pod);
      ranked = ranked && rank && ranks.insert(*rank).second;
      const auto selector = is_gated(*pod) ? value_of(promised, pod->metadata.uid) : pod->spec.node_selector;
      const auto path = path_in(selector, placement_.levels);
      if (const auto* position = lookup(positions_, path)) {
        ranked = ranked && position_of(rank.value_or(0)) == *position;
        assign(*pod, *position, selector, destinations);
      } else if (is_gated(*pod)) {
        waiting.push_back(pod);
      } else if (!path.empty()) {
        destinations[pod->metadata.uid] = {};
      }
    }
    std::size_t next = 0;
    for (const auto* pod : waiting) {
      while (next < room_.size() && room_[next] <= 0) ++next;
      const auto position = ranked ? position_of(rank_of(*pod).value_or(0)) : next;
      if (position == room_.size()) return;
      --room_[position];
      auto& selector = destinations[pod->metadata.uid];
      for (std::size_t level = 0; level < placement_.levels.size(); ++level) {
        selector[placement_.levels[level]] = placement_.domains[position].path[level];
      }
    }
  }

 private:
  void assign(const Pod& pod, std::size_t position, const Labels& selector, Destinations& destinations) {
    --room_[position];
    if (is_gated(pod)) destinations[pod.metadata.uid] = selector;
    if (is_on_its_way(pod) && room_[position] < 0) destinations[pod.metadata.uid] = {};
  }

  /// The pod's position in its pod set, from its index labels. Empty if those are missing or out of range.
  std::optional<std::int64_t> rank_of(const Pod& pod) const {
    const auto below = [&](const std::string& label, std::int64_t end) {
      const auto index = parse_integer(value_of(pod.metadata.labels, label));
      return index >= 0 && index < end ? index : std::nullopt;
    };
    const auto total = rank_ends_.empty() ? 0 : rank_ends_.back();
    if (request_.sub_group_index_label.empty()) {
      const auto offset =
          parse_integer<std::int32_t>(value_of(pod.metadata.annotations, names::index_offset_annotation))
              .value_or(0);
      const auto index = below(request_.pod_index_label, total + offset);
      return index >= offset ? std::optional(*index - offset) : std::nullopt;
    }
    const auto groups = std::max(request_.sub_group_count.value_or(1), 1);
    const auto group = below(request_.sub_group_index_label, groups);
    const auto index = below(request_.pod_index_label, total / groups);
    return group && index ? std::optional(*group * (total / groups) + *index) : std::nullopt;
  }

  std::size_t position_of(std::int64_t rank) const {
    return static_cast<std::size_t>(std::ranges::upper_bound(rank_ends_, rank) - rank_ends_.begin());
  }

  TopologyRequest request_;
  Placement placement_;
  std::map<DomainPath, std::size_t> positions_;
  // By position in the placement.
  std::vector<std::int64_t> room_;
  std::vector<std::int64_t> rank_ends_;
};

bool may_run(const Workload& workload) {
  return workload.status.admitted() && !workload.status.evicted() && !workload.status.finished();
}

/// Null unless the pod set is placed.
const TopologyAssignment* placement_for(const Workload& workload, const std::string& pod_set) {
  const auto& admission = workload.status.admission;
  const auto* assignment =
      admission && may_run(workload) ? named(admission->pod_set_assignments, pod_set) : nullptr;
  return assignment && assignment->topology_assignment ? &*assignment->topology_assignment : nullptr;
}

}  // namespace

std::optional<Key> placing_workload(const Pod& pod) {
  const auto& annotations = pod.metadata.annotations;
  const auto* name = lookup(annotations, names::workload_annotation);
  if (!name || !(is_gated(pod) || requests_topology(annotations))) return std::nullopt;
  return Key{pod.metadata.namespace_, *name};
}

Destinations plan_release(const Workload& workload, const Objects<Pod>& pods, const Destinations& promised,
                          const std::vector<Ref<Pod>>& newcomers) {
  std::vector<const Pod*> claimants;
  for (const auto& [key, pod] : pods) claimants.push_back(pod.get());
  for (const auto& pod : newcomers) {
    if (!is_gated(*pod)) claimants.push_back(pod.get());
  }
  // Where a domain has shrunk, the Pods that are bound keep its room.
  std::ranges::stable_sort(claimants, {},
                           [](const Pod* pod) { return std::pair(is_gated(*pod), is_on_its_way(*pod)); });
  Destinations destinations;
  for (const auto& pod_set : workload.spec.pod_sets) {
    const auto* placed = placement_for(workload, pod_set.name);
    if (!placed) continue;
    std::vector<const Pod*> members;
    for (const auto* pod : claimants) {
      if (is_live(*pod) && pod_set_of(*pod) == pod_set.name) members.push_back(pod);
    }
    PodSetRelease(pod_set, expand(*placed)).plan(members, promised, destinations);
  }
  return destinations;
}

std::optional<PodReleaserEdit> release_step(const Workload& workload, const Pod& pod,
                                            const Destinations& destinations) {
  const auto* placed = placement_for(workload, pod_set_of(pod));
  if (!placed || !is_live(pod)) return std::nullopt;
  const auto* destination = lookup(destinations, pod.metadata.uid);
  if (!is_gated(pod)) {
    const bool has_no_room = destination && destination->empty();
    return has_no_room ? std::optional<PodReleaserEdit>(Delete<Pod>{pod}) : std::nullopt;
  }
  if (!destination) return std::nullopt;
  return Patch{pod, PlacePod{*destination}};
}

}  // namespace oncue
