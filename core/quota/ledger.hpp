#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>

#include "core/model/quantity.hpp"
#include "core/quota/share.hpp"

namespace oncue {

/// A pair of flavor and resource, like Kueue's FlavorResource. The `CohortTree` assigns the numbers.
struct Slot {
  std::uint32_t resource = 0;
  std::uint32_t flavor = 0;

  auto operator<=>(const Slot&) const = default;
};

/// Amounts of quota, by flavor and resource.
using Claims = boost::container::small_flat_map<Slot, Quantity, 4>;

/// A ClusterQueue or a cohort, as its index in a `Ledger`.
using Account = std::size_t;

struct Limits {
  Quantity nominal;
  std::optional<Quantity> borrowing;
  std::optional<Quantity> lending;
};

struct AccountSpec {
  std::optional<Account> parent;
  Quantity weight = Quantity::of(1);
  boost::container::flat_map<Slot, Limits> limits;
};

/// The quota and usage of each ClusterQueue and cohort in one cohort tree.
///
/// An account's quota is its `nominalQuota` plus what its children lend. The part above its `lendingLimit` is
/// for its own use, and only usage beyond that part counts against its parent.
class Ledger {
 public:
  Ledger() = default;
  /// The root comes first, and every parent before its children.
  explicit Ledger(const std::vector<AccountSpec>& accounts);

  void charge(Account account, const Claims& claims);
  void credit(Account account, const Claims& claims);

  std::optional<Account> parent(Account account) const { return accounts_[account].parent; }
  Quantity usage(Account account, Slot slot) const { return cell(account, slot).usage; }
  Quantity quota(Account account, Slot slot) const { return cell(account, slot).quota; }
  bool borrows(Account account, Slot slot) const { return usage(account, slot) > quota(account, slot); }
  bool borrows(Account account) const;

  /// What the account could take now, including by borrowing. Negative after quota was cut below usage.
  Quantity available(Account account, Slot slot) const;
  /// What the account could take if nothing ran.
  Quantity ceiling(Account account, Slot slot) const;
  /// How much more the account's `borrowingLimit` lets it take. Empty if it has none.
  std::optional<Quantity> room_under_limit(Account account, Slot slot) const;
  /// The account, this one or an ancestor, that limits `available`. With it comes its `borrowingLimit`, or
  /// nothing if the limit is the root's quota.
  std::pair<Account, std::optional<Quantity>> binding_limit(Account account, Slot slot) const;
  /// The unused quota that the account's `lendingLimit` keeps from others.
  Quantity withheld(Account account, Slot slot) const {
    return excess(cell(account, slot).kept, usage(account, slot));
  }
  bool fits(Account account, const Claims& claims) const;

  /// The nearest account, from this one up, whose own quota has room for all of `claims`.
  std::optional<Account> nearest_with_room(Account account, Claims claims) const;
  /// The number of levels below an account: zero for a ClusterQueue.
  int height(Account account) const { return accounts_[account].height; }

  Share share(Account account) const;
  /// The share that borrowing one unit of the slot's resource gives an account other than the root.
  Share share_per_unit(Account account, Slot slot) const;

 private:
  struct Cell {
    Quantity quota;
    Quantity kept;
    Quantity usage;
    std::optional<Quantity> borrowing_limit;
  };

  struct Page {
    std::optional<Account> parent;
    Quantity weight;
    int height = 0;
    boost::container::flat_map<Slot, Cell> cells;
    /// By resource, over all flavors: what the children could draw from this account.
    boost::container::flat_map<std::uint32_t, Quantity> lendable;
  };

  const Cell& cell(Account account, Slot slot) const;
  void adjust(Account account, Slot slot, Quantity change);

  std::vector<Page> accounts_;
};

}  // namespace oncue
