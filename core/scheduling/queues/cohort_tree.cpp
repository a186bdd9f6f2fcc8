#include "core/scheduling/queues/cohort_tree.hpp"

#include "core/common/lookup.hpp"
#include "core/quota/partial_charges.hpp"

namespace oncue {
namespace {

std::uint32_t number(std::map<std::string, std::uint32_t>& numbers, const std::string& name) {
  return numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size())).first->second;
}

}  // namespace

CohortTree::CohortTree(TreePlan plan, std::map<std::string, ClusterQueueState>& queues)
    : plan_(std::move(plan)), queue_at_(plan_.members.size()), children_(plan_.members.size()) {
  std::vector<AccountSpec> accounts;
  for (const auto& member : plan_.members) {
    const Account account = accounts.size();
    accounts.push_back(account_spec(member));
    positions_.push_back(member.parent ? children_[*member.parent].size() : 0);
    if (member.parent) children_[*member.parent].push_back(account);
    if (!member.queue) continue;
    auto& queue = queues[member.name];
    queue.name = member.name;
    queue.tree = this;
    queue.account = account;
    queue.object = member.queue;
    queue.closed = member.closed;
    queue.time_policy = member.time_policy;
    backfills_ = backfills_ || member.time_policy.backfills;
    protects_ = protects_ || member.time_policy.protects();
    queue.layout = layout_of(member.queue->spec);
    if (queue.preempts()) held_by_rank_.resize(plan_.members.size());
    queue.dispatches = member.dispatches;
    queue.has_topology = !member.placed_flavors.empty();
    queue.only_topology = member.placed_flavors.size() == flavor_names(member.queue->spec).size();
    queues_.push_back(queue_at_[account] = &queue);
  }
  actual = planned = Ledger(accounts);
  for (auto* queue : queues_) {
    for (auto& [key, reservation] : queue->reservations) charge_anew(reservation);
  }
}

AccountSpec CohortTree::account_spec(const TreePlan::Member& member) {
  AccountSpec spec{.parent = member.parent};
  const auto read = [&](const auto& queue_spec) {
    spec.weight = queue_spec.fair_sharing.weight;
    for (const auto& group : queue_spec.resource_groups) {
      for (const auto& flavor : group.flavors) {
        for (const auto& quota : flavor.resources) {
          const Slot slot{number(resource_numbers_, quota.name), number(flavor_numbers_, flavor.name)};
          spec.limits[slot] = {quota.nominal_quota, quota.borrowing_limit, quota.lending_limit};
        }
      }
    }
  };
  if (member.queue) read(member.queue->spec);
  if (member.cohort) read(member.cohort->spec);
  return spec;
}

QuotaLayout CohortTree::layout_of(const ClusterQueueSpec& spec) {
  QuotaLayout layout;
  for (const auto& group : spec.resource_groups) {
    layout.groups.push_back({group.flavors.size(), group.covered_resources.size()});
    for (const auto& flavor : group.flavors) {
      for (const auto& resource : group.covered_resources)
        layout.slots.push_back({number(resource_numbers_, resource), number(flavor_numbers_, flavor.name)});
    }
  }
  return layout;
}

const Promise* CohortTree::promise_to(const Key& workload) const {
  const auto at =
      std::ranges::find_if(promises, [&](const Promise& each) { return each.head.ticket.key == workload; });
  return at == promises.end() ? nullptr : &*at;
}

bool CohortTree::is_within(Account account, Account ancestor) const {
  while (account > ancestor) account = *planned.parent(account);
  return account == ancestor;
}

Account CohortTree::branch(Account account, Account other) const {
  while (!is_within(other, *planned.parent(account))) account = *planned.parent(account);
  return account;
}

std::string CohortTree::path(Account account) const {
  const auto& member = plan_.members[account];
  return (member.parent ? path(*member.parent) : "") + "/" + member.name;
}

std::optional<Slot> CohortTree::slot(const std::string& flavor, const std::string& resource) const {
  const auto* resource_number = lookup(resource_numbers_, resource);
  const auto* flavor_number = lookup(flavor_numbers_, flavor);
  if (!resource_number || !flavor_number) return std::nullopt;
  return Slot{*resource_number, *flavor_number};
}

Claims CohortTree::claims(const Admission& admission) const {
  Claims claims;
  for (const auto& assignment : admission.pod_set_assignments) {
    for (const auto& [resource, flavor] : assignment.flavors) {
      const auto amount = value_of(assignment.resource_usage, resource);
      if (const auto found = slot(flavor, resource); found && !amount.is_zero()) claims[*found] += amount;
    }
  }
  return claims;
}

std::vector<Reservation*> CohortTree::unclaimed_evictions() const {
  std::set<Key> claimed;
  for (const auto* queue : queues_) {
    for (const auto& each : queue->vacated) claimed.insert(each.victim.key);
  }
  std::vector<Reservation*> evicting;
  for (const auto* queue : queues_) {
    std::ranges::copy_if(queue->evicting, std::back_inserter(evicting),
                         [&](const Reservation* each) { return !claimed.contains(each->workload.ticket.key); });
  }
  return evicting;
}

void CohortTree::record(const Reservation& reservation, int sign) {
  node_shortages.reset();
  if (held_by_rank_.empty() || reservation.state == Reservation::State::Evicting) return;
  auto& held = held_by_rank_[reservation.queue->account];
  const auto& rank = reservation.workload.rank;
  auto item = held.extract(rank).value_or(RankTree<int, Held>::Item{rank, 0, {}});
  for (const auto& [slot, amount] : reservation.claims) item.own.claims[slot] += amount * sign;
  item.value += sign;
  if (item.value > 0) held.insert(std::move(item));
}

Claims CohortTree::planned_after(Account account, const Rank* start) const {
  return held_by_rank_[account].summary_after(start).claims;
}

void CohortTree::charge_anew(Reservation& reservation) {
  const auto& workload = reservation.workload;
  reservation.leaving = {};
  if (workload.shrink_to.empty()) {
    reservation.claims = claims(workload.admission);
  } else {
    const auto staying = shrunk_to(workload.admission, workload.shrink_to);
    reservation.claims = claims(staying);
    reservation.leaving = claims(charge_beyond(workload.admission, staying));
  }
  for (auto& part : reservation.surplus) part.claims = claims(part.workload.admission);
  charge(reservation);
}

void CohortTree::charge(const Reservation& reservation) {
  record(reservation, 1);
  if (reservation.state != Reservation::State::Evicting)
    planned.charge(reservation.queue->account, reservation.claims);
  if (reservation.state != Reservation::State::Nominated)
    actual.charge(reservation.queue->account, reservation.claims);
  actual.charge(reservation.queue->account, reservation.leaving);
}

void CohortTree::credit(const Reservation& reservation) {
  record(reservation, -1);
  if (reservation.state != Reservation::State::Evicting)
    planned.credit(reservation.queue->account, reservation.claims);
  if (reservation.state != Reservation::State::Nominated)
    actual.credit(reservation.queue->account, reservation.claims);
  actual.credit(reservation.queue->account, reservation.leaving);
}

}  // namespace oncue
