#include "core/topology/packing.hpp"

#include <algorithm>
#include <numeric>
#include <span>

namespace oncue {
namespace {

/// How many pods a domain can take.
struct Room {
  /// Rounded down to whole slices.
  std::int64_t usable = 0;
  /// Not rounded. It only breaks ties.
  std::int64_t pods = 0;
};

/// A domain, with its room in this search. The candidates of one level are stored in the order of their paths.
struct Candidate {
  const Domain* domain = nullptr;
  std::uint32_t parent = 0;
  std::uint32_t first_child = 0;
  Room alone;
};

/// The pods that are assigned to one candidate.
struct Portion {
  std::uint32_t candidate = 0;
  std::int64_t pods = 0;
  bool leader = false;
};

using Sites = std::vector<std::uint32_t>;
using Portions = std::vector<Portion>;

class Packer {
 public:
  Packer(NodeCache& node_cache, const PackingRequest& request, View view)
      : request_(request),
        shape_(request.shape),
        lowest_(shape_.units.size() - 1),
        workers_(node_cache, request.tree, request.workers, view),
        sites_(lowest_ + 1),
        beside_leader_(lowest_ + 1) {
    if (request.leader) leader_.emplace(node_cache, request.tree, *request.leader, view);
    if (request.within.empty()) sites_.back().reserve(node_cache.ledger.size());
    survey_children(request.tree.root(), 0, 0);
  }

  Packing run() const {
    // Reclaimed pods can leave the last slice short. It gets the room of a whole one.
    const auto unit = shape_.units.front();
    const auto wanted = (request_.count + unit - 1) / unit * unit;
    auto level = shape_.level;
    auto portions = whole_in_one(level, wanted);
    while (portions.empty() && shape_.closeness == TopologyShape::Closeness::Preferred && level > 0) {
      portions = whole_in_one(--level, wanted);
    }
    if (portions.empty() && shape_.closeness != TopologyShape::Closeness::Required) {
      portions = divide(level, all_at(level), wanted, leader_.has_value());
    }
    if (portions.empty()) return {.most = most_at(level)};
    for (; level < lowest_; ++level) portions = descend(level, portions, wanted);
    return written_out(std::move(portions), wanted - request_.count);
  }

 private:
  /// The total room of a domain's children, and the least of it that placing the leader in one of them would
  /// cost.
  struct Sum {
    Room alone;
    std::optional<Room> loss;
  };

  Sum survey_children(const Domain& parent, std::size_t level, std::uint32_t parent_candidate) {
    Sum sum;
    for (const auto& domain : parent.children) {
      if (level < request_.within.size() && domain.value != request_.within[level]) continue;
      const auto [alone, beside] = survey(domain, level, parent_candidate);
      const auto counted = [&](Room room) { return level > shape_.slice_level ? room.usable : room.pods; };
      sum.alone.usable += alone.usable;
      sum.alone.pods += counted(alone);
      if (!beside) continue;
      const Room loss{alone.usable - beside->usable, counted(alone) - counted(*beside)};
      const auto least = sum.loss.value_or(loss);
      sum.loss = {std::min(least.usable, loss.usable), std::min(least.pods, loss.pods)};
    }
    return sum;
  }

  /// Returns the domain's room without the leader and, if it can hold the leader, with it.
  std::pair<Room, std::optional<Room>> survey(const Domain& domain, std::size_t level, std::uint32_t parent) {
    const auto rounded = [&](Room room) {
      const auto unit = shape_.units[level];
      if (level >= shape_.slice_level) room.usable = unit == 1 ? room.pods : room.pods / unit * unit;
      return room;
    };
    Candidate candidate{.domain = &domain, .parent = parent};
    std::optional<Room> beside;
    if (level == lowest_) {
      candidate.alone = rounded({.pods = workers_.pods_in(domain)});
      if (leader_ && leader_->pods_in(domain) > 0) {
        beside = rounded({.pods = workers_.pods_in(domain, request_.leader)});
      }
    } else {
      candidate.first_child = static_cast<std::uint32_t>(sites_[level + 1].size());
      const auto [alone, loss] =
          survey_children(domain, level + 1, static_cast<std::uint32_t>(sites_[level].size()));
      candidate.alone = rounded(alone);
      if (loss) beside = rounded({alone.usable - loss->usable, alone.pods - loss->pods});
    }
    sites_[level].push_back(candidate);
    if (leader_) beside_leader_[level].push_back(beside);
    return {candidate.alone, beside};
  }

  /// Empty if `with_leader` is set and the leader does not fit there.
  std::optional<Room> room(std::size_t level, std::uint32_t candidate, bool with_leader) const {
    return with_leader ? beside_leader_[level][candidate] : sites_[level][candidate].alone;
  }

  Sites all_at(std::size_t level) const {
    Sites sites(sites_[level].size());
    std::iota(sites.begin(), sites.end(), 0);
    return sites;
  }

  void add_children(std::size_t level, std::uint32_t candidate, Sites& children) const {
    const auto& below = sites_[level + 1];
    for (auto child = sites_[level][candidate].first_child;
         child < below.size() && below[child].parent == candidate; ++child) {
      children.push_back(child);
    }
  }

  /// True for unconstrained pods, and below the level of the smallest slice, where no constraint is left.
  bool fullest_first(std::size_t level) const {
    return shape_.closeness == TopologyShape::Closeness::Unconstrained ||
           (level > shape_.slice_level && shape_.units[level] == 1);
  }

  /// The candidate with the least room that still holds `pods`.
  std::optional<std::uint32_t> tightest(std::size_t level, std::span<const std::uint32_t> candidates,
                                        std::int64_t pods, bool with_leader) const {
    std::optional<std::tuple<std::int64_t, std::int64_t, std::uint32_t>> best;
    for (const auto candidate : candidates) {
      const auto found = room(level, candidate, with_leader);
      if (!found || found->usable < pods) continue;
      const std::tuple rank(found->usable, found->pods, candidate);
      if (!best || rank < *best) best = rank;
    }
    return best ? std::optional(std::get<2>(*best)) : std::nullopt;
  }

  Portions whole_in_one(std::size_t level, std::int64_t pods) const {
    const auto candidate = tightest(level, all_at(level), pods, leader_.has_value());
    return candidate ? Portions{{*candidate, pods, leader_.has_value()}} : Portions{};
  }

  /// A sort key: the candidate with the lesser one is filled first.
  auto turn(std::size_t level, std::uint32_t candidate, Room found) const {
    return std::tuple(fullest_first(level) ? found.usable : -found.usable, found.pods, candidate);
  }

  /// Chooses the leader's domain. The leader may displace at most `spare` workers there, or the workers would
  /// no longer fit in `candidates`.
  std::optional<Portion> place_leader(std::size_t level, const Sites& candidates, std::int64_t pods,
                                      std::int64_t spare) const {
    if (const auto candidate = fullest_first(level) ? std::nullopt : tightest(level, candidates, pods, true)) {
      return Portion{*candidate, pods, true};
    }
    std::optional<std::pair<std::uint32_t, Room>> best;
    for (const auto candidate : candidates) {
      const auto beside = room(level, candidate, true);
      if (!beside || sites_[level][candidate].alone.usable - beside->usable > spare) continue;
      if (!best || turn(level, candidate, *beside) < turn(level, best->first, best->second))
        best = {candidate, *beside};
    }
    if (!best) return std::nullopt;
    return Portion{best->first, std::min(pods, best->second.usable), true};
  }

  /// Shares `pods` out among the candidates. Empty if they cannot hold them.
  Portions divide(std::size_t level, Sites candidates, std::int64_t pods, bool with_leader) const {
    const auto& sites = sites_[level];
    auto spare = -pods;
    for (const auto candidate : candidates) spare += sites[candidate].alone.usable;
    if (spare < 0) return {};
    Portions portions;
    if (with_leader) {
      const auto spot = place_leader(level, candidates, pods, spare);
      if (!spot) return {};
      portions.push_back(*spot);
      pods -= spot->pods;
      std::erase(candidates, spot->candidate);
    }
    std::erase_if(candidates, [&](std::uint32_t candidate) { return sites[candidate].alone.usable == 0; });
    // A heap, because few of many candidates are used.
    const auto later = [&](std::uint32_t left, std::uint32_t right) {
      return turn(level, left, sites[left].alone) > turn(level, right, sites[right].alone);
    };
    std::ranges::make_heap(candidates, later);
    while (pods > 0) {
      const auto next = candidates.front();
      const auto usable = sites[next].alone.usable;
      if (usable >= pods) {
        portions.push_back({tightest(level, candidates, pods, false).value_or(next), pods});
        break;
      }
      portions.push_back({next, usable});
      pods -= usable;
      std::ranges::pop_heap(candidates, later);
      candidates.pop_back();
    }
    return portions;
  }

  /// Divides the portions among the domains one level down. Above `slice_level`, the children of all chosen
  /// domains compete together. From there on, each domain's pods stay inside it, so that no slice is split.
  Portions descend(std::size_t level, const Portions& portions, std::int64_t pods) const {
    Sites children;
    if (level < shape_.slice_level) {
      for (const auto& portion : portions) add_children(level, portion.candidate, children);
      return divide(level + 1, std::move(children), pods, leader_.has_value());
    }
    Portions below;
    for (const auto& portion : portions) {
      children.clear();
      add_children(level, portion.candidate, children);
      const auto parts = divide(level + 1, children, portion.pods, portion.leader);
      below.insert(below.end(), parts.begin(), parts.end());
    }
    return below;
  }

  std::int64_t most_at(std::size_t level) const {
    std::int64_t most = 0;
    for (const auto candidate : all_at(level)) {
      const bool in_one = shape_.closeness == TopologyShape::Closeness::Required;
      const auto usable = room(level, candidate, in_one && leader_).value_or(Room{}).usable;
      most = in_one ? std::max(most, usable) : most + usable;
    }
    return most;
  }

  Packing written_out(Portions portions, std::int64_t surplus) const {
    Packing packing{.fits = true};
    std::ranges::sort(portions, std::greater{}, &Portion::candidate);
    for (const auto& portion : portions) {
      DomainPath path(lowest_ + 1);
      auto candidate = portion.candidate;
      for (auto level = lowest_ + 1; level-- > 0; candidate = sites_[level][candidate].parent) {
        path[level] = sites_[level][candidate].domain->value;
      }
      if (portion.leader) packing.leader = path;
      const auto dropped = std::min(surplus, portion.pods);
      surplus -= dropped;
      packing.workers.emplace_hint(packing.workers.begin(), std::move(path), portion.pods - dropped);
    }
    return packing;
  }

  const PackingRequest& request_;
  const TopologyShape& shape_;
  std::size_t lowest_;
  DomainCapacity workers_;
  std::optional<DomainCapacity> leader_;
  // By level.
  std::vector<std::vector<Candidate>> sites_;
  std::vector<std::vector<std::optional<Room>>> beside_leader_;
};

}  // namespace

Packing pack(NodeCache& node_cache, const PackingRequest& request, View view) {
  if (request.count == 0 && !request.leader) return {.fits = true};
  return Packer(node_cache, request, view).run();
}

}  // namespace oncue
