#include "core/scheduling/queues/cohort_tree.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

std::uint32_t number(std::map<std::string, std::uint32_t>& numbers, const std::string& name) {
  return numbers.try_emplace(name, static_cast<std::uint32_t>(numbers.size())).first->second;
}

}  // namespace

bool GivesWaySooner::operator()(const Tenant* left, const Tenant* right) const {
  const auto& one = left->occupant;
  const auto& other = right->occupant;
  return std::tie(one.rank.priority, other.reserved_at, other.rank.arrival, other.ticket.key) <
         std::tie(other.rank.priority, one.reserved_at, one.rank.arrival, one.ticket.key);
}

Tree::Tree(TreePlan plan, std::map<std::string, Queue>& queues)
    : plan_(std::move(plan)), queue_at_(plan_.members.size()), children_(plan_.members.size()) {
  std::vector<AccountTerms> accounts;
  for (const auto& member : plan_.members) {
    const Account account = accounts.size();
    accounts.push_back(terms_of(member));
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
    for (auto& [key, tenant] : queue->tenants) {
      tenant.claims = claims(tenant.occupant.admission);
      charge(tenant);
    }
  }
}

AccountTerms Tree::terms_of(const TreePlan::Member& member) {
  AccountTerms terms{.parent = member.parent};
  const auto read = [&](const auto& spec) {
    terms.weight = spec.fair_sharing.weight;
    for (const auto& group : spec.resource_groups) {
      for (const auto& flavor : group.flavors) {
        for (const auto& quota : flavor.resources) {
          const Slot slot{number(resource_numbers_, quota.name), number(flavor_numbers_, flavor.name)};
          terms.limits[slot] = {quota.nominal_quota, quota.borrowing_limit, quota.lending_limit};
        }
      }
    }
  };
  if (member.queue) read(member.queue->spec);
  if (member.cohort) read(member.cohort->spec);
  return terms;
}

bool Tree::is_within(Account account, Account ancestor) const {
  while (account > ancestor) account = *planned.parent(account);
  return account == ancestor;
}

Account Tree::branch(Account account, Account other) const {
  while (!is_within(other, *planned.parent(account))) account = *planned.parent(account);
  return account;
}

std::string Tree::path(Account account) const {
  const auto& member = plan_.members[account];
  return (member.parent ? path(*member.parent) : "") + "/" + member.name;
}

std::optional<Slot> Tree::slot(const std::string& flavor, const std::string& resource) const {
  const auto* resource_number = lookup(resource_numbers_, resource);
  const auto* flavor_number = lookup(flavor_numbers_, flavor);
  if (!resource_number || !flavor_number) return std::nullopt;
  return Slot{*resource_number, *flavor_number};
}

Claims Tree::claims(const Admission& admission) const {
  Claims claims;
  for (const auto& assignment : admission.pod_set_assignments) {
    for (const auto& [resource, flavor] : assignment.flavors) {
      const auto amount = value_of(assignment.resource_usage, resource);
      if (const auto found = slot(flavor, resource); found && !amount.is_zero()) claims[*found] += amount;
    }
  }
  return claims;
}

void Tree::charge(const Tenant& tenant) {
  if (tenant.tenure != Tenant::Tenure::Leaving) planned.charge(tenant.queue->account, tenant.claims);
  if (tenant.tenure != Tenant::Tenure::Arriving) actual.charge(tenant.queue->account, tenant.claims);
}

void Tree::credit(const Tenant& tenant) {
  if (tenant.tenure != Tenant::Tenure::Leaving) planned.credit(tenant.queue->account, tenant.claims);
  if (tenant.tenure != Tenant::Tenure::Arriving) actual.credit(tenant.queue->account, tenant.claims);
}

Tenant& seat(Queue& queue, Fleet& fleet, Occupant occupant, Tenant::Tenure tenure) {
  unseat(queue, occupant.ticket.key);
  auto& tenant = queue.tenants[occupant.ticket.key];
  tenant = {.occupant = std::move(occupant), .tenure = tenure, .queue = &queue};
  queue.weakest_first.insert(&tenant);
  if (tenure == Tenant::Tenure::Leaving) queue.leaving.insert(&tenant);
  book_anew(tenant, fleet);
  if (queue.tree) {
    tenant.claims = queue.tree->claims(tenant.occupant.admission);
    queue.tree->charge(tenant);
  }
  return tenant;
}

void unseat(Queue& queue, const Key& key) {
  const auto node = queue.tenants.extract(key);
  if (!node) return;
  queue.weakest_first.erase(&node.mapped());
  queue.leaving.erase(&node.mapped());
  if (queue.tree) queue.tree->credit(node.mapped());
}

void start_leaving(Tenant& tenant) {
  auto* tree = tenant.queue->tree;
  if (tree) tree->credit(tenant);
  tenant.tenure = Tenant::Tenure::Leaving;
  if (tree) tree->charge(tenant);
  tenant.booking.set_planned(false);
  tenant.queue->leaving.insert(&tenant);
}

void book_anew(Tenant& tenant, Fleet& fleet) {
  if (tenant.occupant.needs.empty()) return;
  // The old room is given back first, so that the new may lie where it did.
  tenant.booking = {};
  tenant.booking = book(fleet, tenant.occupant.ticket.key, tenant.occupant.admission, tenant.occupant.needs,
                        {tenant.tenure != Tenant::Tenure::Leaving, tenant.tenure != Tenant::Tenure::Arriving},
                        tenant.occupant.superseded);
}

}  // namespace oncue
