#include "core/scheduling/assignment/nomination.hpp"

#include <algorithm>
#include <set>

#include "core/scheduling/assignment/flavor_assignment.hpp"
#include "core/scheduling/assignment/topology_assignment.hpp"

namespace oncue {
namespace {

using Mode = Nomination::Mode;

bool viable(const Nomination& nomination) { return nomination.mode >= Mode::Preempt; }

/// Bars the flavor in which the nodes fall short, if they do.
Nomination nominate_once(const Contender& contender, const std::vector<std::int32_t>& counts,
                         const SearchStarts& starts, Barred& barred, Horizon horizon) {
  auto nomination = choose_flavors(contender, counts, starts, barred, horizon);
  if (nomination.mode == Mode::Unfit) return nomination;
  if (!contender.queue.has_topology) {
    if (nomination.mode == Mode::Blocked) nomination.victims = find_victims(contender, nomination.need);
    if (!nomination.victims.empty()) nomination.mode = Mode::Preempt;
  } else if (const auto shortage = find_site(contender, nomination, horizon)) {
    barred.emplace(shortage->gang.workers, shortage->gang.tree->flavor().metadata.name);
    return nomination;
  }
  nomination.room_is_coming = nomination.mode == Mode::Blocked &&
                              contender.tree().planned.fits(contender.queue.account, nomination.need.claims);
  return nomination;
}

/// With `cut` pods fewer in the pod set that may shrink, and that by whole slices.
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
Nomination nominate_cut(const Contender& contender, const SearchStarts& starts, Horizon horizon,
                        std::int32_t cut) {
  const auto counts = counts_after(*contender.applicant.footprint, cut);
  Barred barred;
  auto first = nominate_once(contender, counts, starts, barred, horizon);
  for (std::size_t tried = 0; tried < barred.size();) {
    tried = barred.size();
    auto next = nominate_once(contender, counts, starts, barred, horizon);
    if (viable(next) || next.room_is_coming) return next;
    if (next.mode == Mode::Unfit && barred.size() == tried) break;
    first.verdict.cause.topic += next.verdict.cause.topic;
    first.verdict.cause.message += "; " + next.verdict.cause.message;
  }
  return first;
}

Nomination nominate_largest(const Contender& contender, const SearchStarts& starts, Horizon horizon) {
  auto best = nominate_cut(contender, starts, horizon, 0);
  if (viable(best)) return best;
  std::int64_t least = 1;
  std::int64_t most = 0;
  for (const auto& pods : contender.applicant.footprint->pod_sets()) {
    most = std::max<std::int64_t>(most, pods.count - pods.min_count);
  }
  while (least <= most) {
    const auto cut = (least + most) / 2;
    auto smaller = nominate_cut(contender, starts, horizon, static_cast<std::int32_t>(cut));
    if (viable(smaller)) {
      best = std::move(smaller);
      most = cut - 1;
    } else {
      best.verdict.hopeless = best.verdict.hopeless && smaller.verdict.hopeless;
      least = cut + 1;
    }
  }
  return best;
}

}  // namespace

Nomination nominate(const Contender& contender, Horizon horizon) {
  auto first = nominate_largest(contender, {}, horizon);
  if (viable(first) || first.room_is_coming) return first;
  // One pod set may have taken the flavor that another needs, so the searches that stopped early go on.
  constexpr std::size_t most_tries = 256;
  std::set<SearchStarts> tried{{}};
  for (auto starts = first.untried; tried.size() < most_tries && tried.insert(starts).second;) {
    auto next = nominate_largest(contender, starts, horizon);
    if (viable(next)) return next;
    starts = std::move(next.untried);
  }
  // Each resource is judged alone, so a search can end on a preemption that they do not allow together.
  const bool may_have_passed_a_fit =
      horizon == Horizon::Now && !first.verdict.hopeless &&
      contender.queue.spec().preemption != PreemptionPolicies{} &&
      std::ranges::any_of(contender.queue.spec().resource_groups,
                          [](const auto& group) { return group.flavors.size() > 1; });
  auto peaceful =
      may_have_passed_a_fit ? nominate_largest(contender, {}, Horizon::NowWithoutPreempting) : Nomination{};
  return std::move(peaceful.mode == Mode::Fit ? peaceful : first);
}

std::int64_t pod_count(const Admission& admission) {
  std::int64_t total = 0;
  for (const auto& assignment : admission.pod_set_assignments) total += assignment.count.value_or(0);
  return total;
}

}  // namespace oncue
