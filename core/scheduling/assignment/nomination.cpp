#include "core/scheduling/assignment/nomination.hpp"

#include <algorithm>
#include <set>

#include "core/scheduling/assignment/flavor_assignment.hpp"
#include "core/scheduling/assignment/topology_assignment.hpp"

namespace oncue {
namespace {

using Mode = Nomination::Mode;

bool viable(const Nomination& nomination) { return nomination.mode >= Mode::Preempt; }

/// If a flavor's nodes have no room, adds that flavor to `excluded`.
Nomination nominate_once(const CycleState& cycle, const std::vector<std::int32_t>& counts,
                         const SearchStarts& starts, ExcludedFlavors& excluded, Horizon horizon) {
  auto nomination = choose_flavors(cycle, counts, starts, excluded, horizon);
  if (nomination.mode == Mode::Unfit || horizon == Horizon::Idle) return nomination;
  if (!cycle.queue.has_topology) {
    if (nomination.mode == Mode::Blocked) nomination.victims = find_victims(cycle, nomination.need);
    if (!nomination.victims.empty()) nomination.mode = Mode::Preempt;
  } else if (const auto shortage = assign_topology(cycle, nomination, horizon)) {
    excluded.emplace(shortage->gang.workers, shortage->gang.tree->flavor().metadata.name);
    return nomination;
  }
  nomination.room_is_coming = nomination.mode == Mode::Blocked &&
                              cycle.tree().planned.fits(cycle.queue.account, nomination.need.claims);
  return nomination;
}

/// The pod counts for partial admission: `cut` fewer, but at least `minCount`, and rounded up to whole slices.
std::vector<std::int32_t> counts_after(const Footprint& footprint, std::int32_t cut) {
  std::vector<std::int32_t> counts;
  for (const auto& pods : footprint.pod_sets()) {
    const auto layers = slice_layers(footprint.needs()[counts.size()].topology);
    const std::int64_t unit = layers.empty() ? 1 : layers.front().size;
    const auto wanted = std::max(pods.count - cut, pods.min_count);
    counts.push_back(
        static_cast<std::int32_t>(std::min<std::int64_t>((wanted + unit - 1) / unit * unit, pods.count)));
  }
  return counts;
}

/// Where a flavor has the quota but not the nodes, the search goes on without it.
Nomination nominate_cut(const CycleState& cycle, const SearchStarts& starts, Horizon horizon,
                        std::int32_t cut) {
  const auto counts = counts_after(*cycle.pending.footprint, cut);
  ExcludedFlavors excluded;
  auto first = nominate_once(cycle, counts, starts, excluded, horizon);
  for (std::size_t tried = 0; tried < excluded.size();) {
    tried = excluded.size();
    auto next = nominate_once(cycle, counts, starts, excluded, horizon);
    if (viable(next) || next.room_is_coming) return next;
    if (next.mode == Mode::Unfit && excluded.size() == tried) break;
    std::ranges::move(next.problems, std::back_inserter(first.problems));
  }
  return first;
}

Nomination nominate_largest(const CycleState& cycle, const SearchStarts& starts, Horizon horizon) {
  auto best = nominate_cut(cycle, starts, horizon, 0);
  if (viable(best)) return best;
  std::int64_t least = 1;
  std::int64_t most = 0;
  for (const auto& pods : cycle.pending.footprint->pod_sets()) {
    most = std::max<std::int64_t>(most, pods.count - pods.min_count);
  }
  while (least <= most) {
    const auto cut = (least + most) / 2;
    auto smaller = nominate_cut(cycle, starts, horizon, static_cast<std::int32_t>(cut));
    if (viable(smaller)) {
      best = std::move(smaller);
      most = cut - 1;
    } else {
      best.unresolvable = best.unresolvable && smaller.unresolvable;
      least = cut + 1;
    }
  }
  return best;
}

}  // namespace

Nomination nominate(const CycleState& cycle, Horizon horizon) {
  if (cycle.restriction && !cycle.restriction->preemptible_in.empty() && horizon != Horizon::Idle) {
    auto on_free_quota = nominate_largest(cycle, {}, Horizon::NowWithoutPreempting);
    return on_free_quota.mode == Mode::Fit ? std::move(on_free_quota) : Nomination{};
  }
  auto first = nominate_largest(cycle, {}, horizon);
  if (viable(first) || first.room_is_coming) return first;
  // One pod set may have taken the flavor that another needs, so resume the searches that stopped early.
  constexpr std::size_t most_tries = 256;
  std::set<SearchStarts> tried{{}};
  for (auto starts = first.untried; tried.size() < most_tries && tried.insert(starts).second;) {
    auto next = nominate_largest(cycle, starts, horizon);
    if (viable(next)) return next;
    starts = std::move(next.untried);
  }
  // Each resource is judged alone, so the search can stop at a flavor in which preemption could free each
  // resource, but not all of them together. A later flavor may fit as it is, so search again without
  // preempting.
  const bool may_have_passed_a_fit = horizon == Horizon::Now && !first.unresolvable &&
                                     cycle.queue.spec().preemption != PreemptionPolicies{} &&
                                     cycle.queue.layout.offers_a_choice();
  auto peaceful =
      may_have_passed_a_fit ? nominate_largest(cycle, {}, Horizon::NowWithoutPreempting) : Nomination{};
  return std::move(peaceful.mode == Mode::Fit ? peaceful : first);
}

std::int64_t pod_count(const Admission& admission) {
  std::int64_t total = 0;
  for (const auto& assignment : admission.pod_set_assignments) total += assignment.count.value_or(0);
  return total;
}

}  // namespace oncue
