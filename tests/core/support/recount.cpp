#include "tests/core/support/recount.hpp"

#include <algorithm>

#include "core/common/lookup.hpp"

namespace oncue::test {
namespace {

struct Account {
  std::string name;
  bool is_queue = false;
};

/// One resource of one flavor.
struct Sheet {
  const Recount& recount;
  std::string flavor;
  std::string resource;
  std::string extra_in;
  Quantity extra;

  ResourceQuota limits(const Account& account) const {
    const auto cohort = value_of(recount.cohorts, Key{.name = account.name});
    if (!account.is_queue && !cohort) return {};
    for (const auto& group : account.is_queue ? recount.queues.at({.name = account.name})->spec.resource_groups
                                              : cohort->spec.resource_groups) {
      const auto* quotas = named(group.flavors, flavor);
      if (const auto* quota = quotas ? named(quotas->resources, resource) : nullptr) return *quota;
    }
    return {};
  }

  /// The quota and the usage of a queue or cohort, its children's included.
  std::pair<Quantity, Quantity> totals(const Account& account) const {
    auto quota = limits(account).nominal_quota;
    if (account.is_queue) {
      return {quota, value_of(value_of(value_of(recount.usage, account.name), flavor), resource) +
                         (account.name == extra_in ? extra : Quantity{})};
    }
    Quantity used;
    const auto add_child = [&](const Account& child) {
      const auto [child_quota, child_used] = totals(child);
      const auto lent = std::min(child_quota, limits(child).lending_limit.value_or(child_quota));
      quota += lent;
      used += excess(child_used, child_quota - lent);
    };
    for (const auto& [key, queue] : recount.queues) {
      if (queue->spec.cohort_name == account.name) add_child({key.name, true});
    }
    for (const auto& [key, cohort] : recount.cohorts) {
      if (cohort->spec.parent_name == account.name) add_child({key.name, false});
    }
    return {quota, used};
  }

  Quantity overdraft(const Account& account, bool is_root) const {
    const auto [quota, used] = totals(account);
    const auto allowance =
        is_root ? Quantity{} : limits(account).borrowing_limit.value_or(Quantity::unbounded());
    return excess(used, quota + allowance);
  }
};

std::vector<Account> path_to_root(const Recount& recount, const std::string& queue) {
  std::vector<Account> path{{queue, true}};
  for (auto name = recount.queues.at({.name = queue})->spec.cohort_name; !name.empty();) {
    path.push_back({name, false});
    const auto cohort = value_of(recount.cohorts, Key{.name = name});
    name = cohort ? cohort->spec.parent_name : "";
  }
  return path;
}

Quantity overdraft_along(const Sheet& sheet, const std::vector<Account>& path) {
  Quantity total;
  for (const auto& account : path) total += sheet.overdraft(account, &account == &path.back());
  return total;
}

}  // namespace

void Recount::add(const Admission& admission) {
  for (const auto& assignment : admission.pod_set_assignments) {
    for (const auto& [resource, flavor] : assignment.flavors) {
      usage[admission.cluster_queue][flavor][resource] += assignment.resource_usage.at(resource);
    }
  }
}

bool Recount::has_room(const std::string& queue, const std::string& flavor, const Resources& amounts) const {
  const auto path = path_to_root(*this, queue);
  return std::ranges::all_of(amounts, [&](const auto& entry) {
    return overdraft_along({*this, flavor, entry.first, queue, entry.second}, path) ==
           overdraft_along({*this, flavor, entry.first}, path);
  });
}

bool Recount::is_overdrawn(const std::string& queue, const std::string& flavor,
                           const Resources& amounts) const {
  const auto path = path_to_root(*this, queue);
  return std::ranges::any_of(amounts, [&](const auto& entry) {
    return !overdraft_along({*this, flavor, entry.first}, path).is_zero();
  });
}

std::string Recount::root_of(const std::string& queue) const { return path_to_root(*this, queue).back().name; }

}  // namespace oncue::test
