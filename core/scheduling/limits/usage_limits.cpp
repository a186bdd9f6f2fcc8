#include "core/scheduling/limits/usage_limits.hpp"

#include "core/model/guard_rails.hpp"

namespace oncue {
namespace {

/// How old a Budget's status may be when it arrives.
constexpr std::chrono::minutes past_holdings_kept{10};

/// The queue's flavors in which the budget counts the resource.
std::vector<std::string> flavors_counted(const BudgetSpec& budget, const ClusterQueue& queue,
                                         const std::string& resource) {
  std::vector<std::string> flavors;
  for (const auto& group : queue.spec.resource_groups) {
    for (const auto& flavor : group.flavors) {
      if (contains(group.covered_resources, resource) && covers(budget, {flavor.name, resource}))
        flavors.push_back(flavor.name);
    }
  }
  return flavors;
}

void restrict_flavors(Restriction& restriction, const BudgetSpec& budget, const ClusterQueue& queue,
                      reason::OverBudget over) {
  for (auto& flavor : flavors_counted(budget, queue, over.resource)) {
    over.flavor = budget.flavors.empty() ? "" : flavor;
    (over.may_run ? restriction.preemptible_in : restriction.barred).emplace(std::move(flavor), over);
  }
}

/// Of two budgets, the one that holds it back for longer is named.
bool lasts_longer(const reason::OverBudget& one, const reason::OverBudget& other) {
  using Why = reason::OverBudget::Why;
  return std::pair(one.why == Why::TooLarge, one.period_end) >
         std::pair(other.why == Why::TooLarge, other.period_end);
}

}  // namespace

void UsageLimits::distrust_before(Time now) {
  trusts_status_ = false;
  past_ = {.complete_from = as_stored(now)};
  for (auto& [name, account] : accounts_) {
    account.balance.thresholds.reset(changed_.queues);
    account.balance = BudgetAccount(catalog_.budgets.at({.name = name}));
    for (const auto& [key, holding] : holdings_) {
      if (account.balance.counts(holding)) account.balance.add(holding);
    }
    unsettled_.insert(name);
  }
}

bool UsageLimits::follow_edits(Time now) {
  const bool were_active = are_active();
  if (!has_budgets()) past_ = {.complete_from = as_stored(now)};
  for (const auto& [key, holding] : holdings_) count(holding, -1);
  by_queue_.clear();
  for (auto& [user, account] : users_) account.thresholds.reset(changed_.queues);
  users_.clear();
  for (auto& [name, account] : accounts_) account.balance.thresholds.reset(changed_.queues);
  std::erase_if(accounts_, [&](const auto& entry) {
    const auto& [name, account] = entry;
    const auto budget = value_of(catalog_.budgets, Key{.name = name});
    const auto& known = account.balance.budget();
    if (budget && budget->metadata.uid == known.metadata.uid && budget->spec == known.spec) return false;
    if (account.timer) timers_.erase({*account.timer, name});
    unknown_.erase(name);
    std::erase_if(stops_, [&](const auto& stop) { return stop.second == entry.first; });
    std::ranges::copy(account.stopping, std::back_inserter(changed_.workloads));
    return true;
  });
  names_users_ = false;
  for (const auto& [key, budget] : catalog_.budgets) {
    const bool added = accounts_.try_emplace(key.name, Account{BudgetAccount(budget)}).second;
    for (auto at = catalog_.cluster_queues.begin(); added && at != catalog_.cluster_queues.end(); ++at)
      changed_.queues.insert(at->first.name);
    names_users_ = names_users_ || !budget->spec.users.empty();
    unsettled_.insert(key.name);
  }
  caps_.clear();
  for (const auto& [key, queue] : catalog_.cluster_queues) {
    if (auto cap = max_per_user(catalog_.lineage(key.name)); !cap.empty()) caps_[key.name] = std::move(cap);
  }
  may_have_room_ = true;
  if (!are_active()) holdings_.clear();
  for (auto& [key, holding] : holdings_) {
    holding.cohorts = catalog_.lineage(holding.consumer.cluster_queue).cohort_names;
    count(holding, 1);
  }
  return are_active() && !were_active;
}

const std::vector<UsageLimits::Account*>& UsageLimits::accounts_in(const std::string& queue) {
  const auto [at, added] = by_queue_.try_emplace(queue);
  if (!added) return at->second;
  const auto cohorts = catalog_.lineage(queue).cohort_names;
  for (auto& [name, account] : accounts_) {
    if (may_cover(account.balance.budget().spec, queue, cohorts)) at->second.push_back(&account);
  }
  return at->second;
}

void UsageLimits::count(const Holding& holding, int sign, std::optional<Time> ended) {
  const auto& queue = holding.consumer.cluster_queue;
  for (auto* account : accounts_in(queue)) {
    if (!account->balance.counts(holding)) continue;
    sign > 0 ? account->balance.add(holding) : account->balance.remove(holding, ended);
    unsettled_.insert(account->balance.budget().metadata.name);
  }
  if (!caps_.contains(queue)) return;
  const QueueUser user{queue, holding.consumer.user};
  auto& held = users_[user].held;
  for (const auto& [slot, amount] : holding.amounts) held[slot.resource] += amount * sign;
  unsettled_users_.insert(user);
}

void UsageLimits::follow(const Key& workload, const ReservingWorkload* reserving, Time now) {
  if (!are_active()) return;
  now = as_stored(now);
  reserving && reserving->over_budget ? (void)over_budget_.insert(workload)
                                      : (void)over_budget_.erase(workload);
  std::optional<Holding> next;
  if (reserving) {
    const auto& queue = reserving->admission.cluster_queue;
    next = {reserving->ticket,
            consumer_of(*reserving, queue),
            catalog_.lineage(queue).cohort_names,
            amounts_of(reserving->admission),
            reserving->reserved_at,
            false,
            reserving->limit.left,
            reserving->admitted_at};
  }
  if (const auto known = holdings_.find(workload); known != holdings_.end()) {
    auto& before = known->second;
    const bool continues = next && next->ticket == before.ticket;
    const bool ends = !continues || next->amounts != before.amounts;
    if (continues && (ends || before.was_resized)) {
      next->since = ends ? now : before.since;
      next->was_resized = true;
    }
    count(before, -1, ends ? std::optional(now) : std::nullopt);
    if (ends && has_budgets()) past_.ended.emplace_back(std::move(before), now);
    holdings_.erase(known);
  }
  if (next) count(holdings_.emplace(workload, std::move(*next)).first->second, 1);
}

UsageLimits::Changed UsageLimits::settle(Time now) {
  auto changed = std::exchange(changed_, {});
  for (auto at = timers_.begin(); at != timers_.end() && at->first <= now; ++at) unsettled_.insert(at->second);
  for (const auto& name : std::exchange(unsettled_, {})) {
    if (auto* account = lookup(accounts_, name)) settle(name, *account, now, changed);
  }
  if (std::exchange(may_have_room_, false)) find_room(now, changed);
  for (const auto& user : std::exchange(unsettled_users_, {})) {
    auto* account = lookup(users_, user);
    if (!account) continue;
    const auto room_of = [&](const std::string& resource) {
      return caps_.at(user.first).at(resource) - value_of(account->held, resource);
    };
    const bool is_idle =
        std::ranges::all_of(account->held, [](const auto& each) { return each.second.is_zero(); });
    if (is_idle || account->thresholds.are_crossed(room_of)) account->thresholds.reset(changed.queues);
    if (is_idle) users_.erase(user);
  }
  for (auto& ended = past_.ended; !ended.empty() && ended.front().second < now - past_holdings_kept;
       ended.pop_front())
    past_.complete_from = std::max(past_.complete_from, ended.front().second);
  return changed;
}

void UsageLimits::settle(const std::string& name, Account& account, Time now, Changed& changed) {
  auto& balance = account.balance;
  balance.update(catalog_.budgets.at({.name = name}), past_, trusts_status_, now);
  balance.is_known() ? (void)unknown_.erase(name) : (void)unknown_.insert(name);
  balance.collect_changed(now, changed.queues);
  may_have_room_ = may_have_room_ || (!over_budget_.empty() && balance.has_room(now));
  if (auto stopping = balance.to_stop(now); stopping != account.stopping) {
    std::ranges::set_symmetric_difference(stopping, account.stopping, std::back_inserter(changed.workloads));
    std::erase_if(stops_, [&](const auto& stop) { return stop.second == name; });
    for (const auto& key : stopping) stops_.emplace(key, name);
    account.stopping = std::move(stopping);
  }
  if (account.timer) timers_.erase({*account.timer, name});
  account.timer = balance.next_change(now);
  if (account.timer) timers_.emplace(*account.timer, name);
}

void UsageLimits::find_room(Time now, Changed& changed) {
  std::erase_if(over_budget_, [&](const Key& key) {
    const auto* holding = lookup(holdings_, key);
    const auto is_full = [&](Account* account) {
      auto& balance = account->balance;
      return balance.counts(*holding) && !counted_by(balance.budget().spec, holding->amounts).empty() &&
             !balance.has_room(now);
    };
    if (holding && std::ranges::any_of(accounts_in(holding->consumer.cluster_queue), is_full)) return false;
    changed.workloads.push_back(key);
    return true;
  });
}

std::optional<Time> UsageLimits::next_timer() const {
  return timers_.empty() ? std::nullopt : std::optional(timers_.begin()->first);
}

std::optional<reason::OverUserLimit> UsageLimits::user_refusal(const QueueUser& user,
                                                               const Resources& amounts) {
  const auto* cap = lookup(caps_, user.first);
  if (!cap) return std::nullopt;
  auto& [held, thresholds] = users_[user];
  std::optional<reason::OverUserLimit> found;
  for (const auto& [resource, most] : *cap) {
    const auto amount = value_of(amounts, resource);
    if (!amount.is_zero() &&
        !thresholds.allows(resource, amount, most - value_of(held, resource), user.first) &&
        !(found && found->too_large))
      found = {user.second, resource, most, amount > most};
  }
  return found;
}

Ref<Restriction> UsageLimits::restriction_of(const ClusterQueue& queue, const PendingWorkload& pending,
                                             Time now) {
  if (!are_active()) return nullptr;
  const auto& name = queue.metadata.name;
  const auto amounts = full_request(*pending.footprint);
  const auto consumer = consumer_of(pending, name);
  const auto cohorts = catalog_.lineage(name).cohort_names;
  Restriction restriction;
  std::optional<reason::OverBudget> longest;
  for (auto* account : accounts_in(name)) {
    const auto& budget = account->balance.budget().spec;
    if (!covers(budget, consumer, cohorts)) continue;
    auto counted = amounts;
    std::erase_if(counted,
                  [&](const auto& each) { return flavors_counted(budget, queue, each.first).empty(); });
    auto over = account->balance.refusal(counted, pending.limit.left, name, now);
    if (over && budget.flavors.empty() && !over->may_run) {
      if (!longest || lasts_longer(*over, *longest)) longest = over;
    } else if (over) {
      restrict_flavors(restriction, budget, queue, *over);
    }
  }
  const auto over_cap = user_refusal({name, pending.user}, amounts);
  if (longest) return share(Restriction{.wait = *longest});
  if (over_cap) return share(Restriction{.wait = *over_cap});
  return restriction == Restriction{} ? nullptr : share(std::move(restriction));
}

std::string UsageLimits::stopped_by(const Key& workload) const { return value_of(stops_, workload); }

}  // namespace oncue
