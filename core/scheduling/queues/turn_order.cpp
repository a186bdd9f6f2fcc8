#include "core/scheduling/queues/turn_order.hpp"

#include "core/common/invariant.hpp"
#include "core/common/lookup.hpp"

namespace oncue {

TurnOrder::Group TurnOrder::group_of(const PendingWorkload& pending, Prospect prospect,
                                     const LeastRequest& least) const {
  Group group{prospect, rules_.usage_of ? pending.local_queue : Key{}};
  for (std::size_t at = 0; at < least.amounts.size(); ++at) {
    if (least.amounts[at] > 0) group.slots |= std::uint64_t{1} << (at % 64);
  }
  return group;
}

void TurnOrder::insert(const Group& group, const PendingWorkload& pending, const LeastRequest& least,
                       bool active) {
  auto& classes = groups_[group];
  (active ? classes.active : classes.inadmissible).insert({place_of(pending), &pending, least});
}

bool TurnOrder::erase(const Group& group, const PendingWorkload& pending) {
  const auto at = groups_.find(group);
  auto& [active, inadmissible] = at->second;
  const auto place = place_of(pending);
  auto item = active.extract(place);
  const bool was_active = item.has_value();
  if (!item) item = inadmissible.extract(place);
  ensure(item && item->value == &pending, "no two pending workloads have the same rank");
  if (active.empty() && inadmissible.empty()) groups_.erase(at);
  return was_active;
}

const PendingWorkload* TurnOrder::head() const {
  const PendingWorkload* head = nullptr;
  Position best;
  for (const auto& [group, classes] : groups_) {
    const auto* first = classes.active.first_after(nullptr);
    if (!first) continue;
    const Position position{usage_of(group.local_queue), first->rank};
    if (head && best < position) continue;
    head = first->value;
    best = position;
  }
  return head;
}

const PendingWorkload* TurnOrder::best_ranked(const PendingWorkload& except) const {
  const PendingWorkload* best = nullptr;
  for (const auto& [group, classes] : groups_) {
    const auto* first = classes.active.first_after(nullptr);
    if (first && first->value == &except) first = classes.active.first_after(&first->rank);
    if (first && (!best || first->rank < place_of(*best))) best = first->value;
  }
  return best;
}

template <class Find>
std::pair<const PendingWorkload*, TurnOrder::Position> TurnOrder::first_of(const PendingWorkload* after,
                                                                           Among among, Find find) const {
  const Position reached = after ? Position{usage_of(after->local_queue), place_of(*after)} : Position{};
  std::pair<const PendingWorkload*, Position> first{};
  for (const auto& [group, classes] : groups_) {
    if (group.prospect != Prospect::Resolvable || (among == Among::Active && classes.active.empty())) continue;
    const double usage = usage_of(group.local_queue);
    if (after && usage < reached.first) continue;
    const auto leads = [&](const Rank& place) { return !first.first || Position{usage, place} < first.second; };
    for (const auto* tree : {&classes.active, &classes.inadmissible}) {
      const auto* item = find(*tree, after && usage == reached.first ? &reached.second : nullptr, leads);
      if (item && leads(item->rank)) first = {item->value, {usage, item->rank}};
      if (among == Among::Active) break;
    }
  }
  return first;
}

const PendingWorkload* TurnOrder::first_resolvable(const PendingWorkload* after) const {
  const auto find = [](const Tree& tree, const Rank* start, const auto& /*leads*/) {
    return tree.first_after(start);
  };
  return first_of(after, Among::All, find).first;
}

std::optional<TurnOrder::Turn> TurnOrder::first_within(const QuotaLayout& layout, const ReachAt& reach,
                                                       const PendingWorkload* after, Among among) const {
  const auto find = [&](const Tree& tree, const Rank* start, const auto& leads) {
    const auto* item = tree.first_after(start);
    while (item && leads(item->rank)) {
      const auto most = reach(item->rank);
      const auto is_covered = [&](const LeastRequest& least) { return layout.covers(most, least); };
      if (is_covered(item->own)) break;
      item = tree.first_after(&item->rank, is_covered);
    }
    return item;
  };
  const auto [pending, best] = first_of(after, among, find);
  if (!pending) return std::nullopt;
  Turn turn{pending};
  for (const auto& [group, classes] : groups_) {
    const double usage = usage_of(group.local_queue);
    if (usage < best.first) turn.number += classes.active.size();
    if (usage == best.first) turn.number += classes.active.count_before(best.second);
  }
  return turn;
}

void TurnOrder::skip(std::size_t turns) {
  if (turns == 0) return;
  std::size_t active = 0;
  for (const auto& [group, classes] : groups_) active += classes.active.size();
  if (turns >= active) {
    for (auto& [group, classes] : groups_) classes.inadmissible.absorb(classes.active);
    return;
  }
  std::map<double, std::vector<Classes*>> by_usage;
  for (auto& [group, classes] : groups_) by_usage[usage_of(group.local_queue)].push_back(&classes);
  for (const auto& [usage, groups] : by_usage) {
    std::size_t count = 0;
    for (const auto* classes : groups) count += classes->active.size();
    if (turns < count) return skip_among(groups, turns);
    for (auto* classes : groups) classes->inadmissible.absorb(classes->active);
    turns -= count;
  }
}

/// The groups take turns by rank, and have more than `turns` active classes.
void TurnOrder::skip_among(const std::vector<Classes*>& groups, std::size_t turns) {
  std::optional<Rank> last_skipped;
  std::optional<Rank> first_kept;
  const auto is_skipped = [&](const Rank& rank) {
    if (last_skipped && rank < *last_skipped) return true;
    if (first_kept && *first_kept < rank) return false;
    std::size_t before = 0;
    for (const auto* classes : groups) before += classes->active.count_before(rank);
    (before < turns ? last_skipped : first_kept) = rank;
    return before < turns;
  };
  for (const auto* classes : groups) classes->active.bisect(is_skipped);
  for (auto* classes : groups) classes->inadmissible.absorb(classes->active, *first_kept);
}

void TurnOrder::requeue(std::initializer_list<Prospect> prospects) {
  for (auto& [group, classes] : groups_) {
    if (contains(prospects, group.prospect)) classes.active.absorb(classes.inadmissible);
  }
}

}  // namespace oncue
