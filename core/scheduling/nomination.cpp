#include "core/scheduling/nomination.hpp"

#include <set>

#include "core/scheduling/flavor_choice.hpp"

namespace oncue {
namespace {

/// The nomination with `cut` pods fewer in the pod set that may shrink.
Nomination nominate_cut(const Contender& contender, const SearchStarts& starts, Horizon horizon,
                        std::int32_t cut) {
  std::vector<std::int32_t> counts;
  for (const auto& pods : contender.applicant.footprint->pod_sets()) {
    counts.push_back(std::max(pods.count - cut, pods.min_count));
  }
  auto nomination = choose_flavors(contender, counts, starts, horizon);
  if (nomination.mode == Nomination::Mode::Blocked) {
    nomination.victims = find_victims(contender, nomination.need);
    if (!nomination.victims.empty()) nomination.mode = Nomination::Mode::Preempt;
  }
  return nomination;
}

bool viable(const Nomination& nomination) { return nomination.mode >= Nomination::Mode::Preempt; }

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
  const bool room_is_coming = first.mode == Nomination::Mode::Blocked &&
                              contender.tree().planned.fits(contender.queue.account, first.need.claims);
  if (viable(first) || room_is_coming) return first;
  // One pod set may have taken the flavor that another needs, so the searches that stopped early go on.
  constexpr std::size_t most_tries = 256;
  std::set<SearchStarts> tried{{}};
  for (auto starts = first.untried; tried.size() < most_tries && tried.insert(starts).second;) {
    auto next = nominate_largest(contender, starts, horizon);
    if (viable(next)) return next;
    starts = std::move(next.untried);
  }
  return first;
}

std::int64_t pod_count(const Admission& admission) {
  std::int64_t total = 0;
  for (const auto& assignment : admission.pod_set_assignments) total += assignment.count.value_or(0);
  return total;
}

}  // namespace oncue
