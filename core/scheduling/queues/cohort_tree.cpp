#include "core/scheduling/queues/cohort_tree.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

std::uint32_t number(std::map<std::string, std::uint32_t>& numbers, const std::string& name) {
  return numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size())).first->second;
}

}  // namespace

bool EvictionOrder::operator()(const Reservation* left, const Reservation* right) const {
  const auto& one = left->workload;
  const auto& other = right->workload;
  return std::tie(one.rank.priority, other.reserved_at, other.rank.arrival, other.ticket.key) <
         std::tie(other.rank.priority, one.reserved_at, one.rank.arrival, one.ticket.key);
}

CohortTree::CohortTree(TreePlan plan, std::map<std::string, ClusterQueueState>& queues)
    : plan_(std::move(plan)), queue_at_(plan_.members.size()), children_(plan_.members.size()) {
  std::vector<AccountSpec> accounts;
  for (const auto& member : plan_.members) {
    const Account account = accounts.size();
    accounts.push_back(account_spec(member));
    if (member.parent) children_[*member.parent].push_back(account);
    if (!member.queue) continue;
    auto& queue = queues[member.name];
    queue.name = member.name;
    queue.tree = this;
    queue.account = account;
    queue.object = member.queue;
    queue.closed = member.closed;
    queue.has_topology = !member.placed_flavors.empty();
    queue.only_topology = member.placed_flavors.size() == flavor_names(member.queue->spec).size();
    queues_.push_back(queue_at_[account] = &queue);
  }
  actual = planned = Ledger(accounts);
  for (auto* queue : queues_) {
    for (auto& [key, reservation] : queue->reservations) {
      reservation.claims = claims(reservation.workload.admission);
      charge(reservation);
    }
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

void CohortTree::charge(const Reservation& reservation) {
  if (reservation.state != Reservation::State::Evicting)
    planned.charge(reservation.queue->account, reservation.claims);
  if (reservation.state != Reservation::State::Nominated)
    actual.charge(reservation.queue->account, reservation.claims);
}

void CohortTree::credit(const Reservation& reservation) {
  if (reservation.state != Reservation::State::Evicting)
    planned.credit(reservation.queue->account, reservation.claims);
  if (reservation.state != Reservation::State::Nominated)
    actual.credit(reservation.queue->account, reservation.claims);
}

Reservation& add_reservation(ClusterQueueState& queue, NodeCache& node_cache, ReservingWorkload reserving,
                             Reservation::State state) {
  remove_reservation(queue, reserving.ticket.key);
  auto& reservation = queue.reservations[reserving.ticket.key];
  reservation = {.workload = std::move(reserving), .state = state, .queue = &queue};
  queue.by_eviction_order.insert(&reservation);
  if (state == Reservation::State::Evicting) queue.evicting.insert(&reservation);
  book_anew(reservation, node_cache);
  if (queue.tree) {
    reservation.claims = queue.tree->claims(reservation.workload.admission);
    queue.tree->charge(reservation);
  }
  return reservation;
}

void remove_reservation(ClusterQueueState& queue, const Key& key) {
  const auto node = queue.reservations.extract(key);
  if (!node) return;
  queue.by_eviction_order.erase(&node.mapped());
  queue.evicting.erase(&node.mapped());
  if (queue.tree) queue.tree->credit(node.mapped());
}

void start_evicting(Reservation& reservation) {
  auto* tree = reservation.queue->tree;
  if (tree) tree->credit(reservation);
  reservation.state = Reservation::State::Evicting;
  if (tree) tree->charge(reservation);
  reservation.booking.set_planned(false);
  reservation.queue->evicting.insert(&reservation);
}

void book_anew(Reservation& reservation, NodeCache& node_cache) {
  if (reservation.workload.needs.empty()) return;
  // The old room is given back first, so that the new may lie where it did.
  reservation.booking = {};
  reservation.booking = book(
      node_cache, reservation.workload.ticket.key, reservation.workload.admission, reservation.workload.needs,
      {reservation.state != Reservation::State::Evicting, reservation.state != Reservation::State::Nominated},
      reservation.workload.superseded);
}

}  // namespace oncue
