#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/container/flat_map.hpp>
#include <boost/container/small_vector.hpp>

#include "core/model/quantity.hpp"
#include "core/quota/share.hpp"

namespace oncue {

/// One resource in one flavor, by the numbers that a cohort tree gives them.
struct Slot {
  std::uint32_t resource = 0;
  std::uint32_t flavor = 0;

  auto operator<=>(const Slot&) const = default;
};

using Claims = boost::container::small_flat_map<Slot, Quantity, 4>;

/// A ClusterQueue or a cohort, by its position in a ledger.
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

/// The quota and usage of one cohort tree.
///
/// An account's quota is its own plus what its children lend. It keeps to itself the part above its lending
/// limit, and only usage beyond that part counts against its parent.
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

  /// What the account could take now. Negative after quota was cut below usage.
  Quantity available(Account account, Slot slot) const;
  /// What the account could take if nothing ran.
  Quantity ceiling(Account account, Slot slot) const;
  /// What its borrowing limit, if it has one, still lets the account take.
  std::optional<Quantity> room_under_limit(Account account, Slot slot) const;
  /// The account whose limit sets `available`, and its borrowing limit if it is that and not the quota.
  std::pair<Account, std::optional<Quantity>> binding_limit(Account account, Slot slot) const;
  /// What it neither uses nor lends.
  Quantity withheld(Account account, Slot slot) const {
    return excess(cell(account, slot).kept, usage(account, slot));
  }
  bool fits(Account account, const Claims& claims) const;

  /// The nearest account, from this one up, whose own quota has room for all of `claims`.
  std::optional<Account> nearest_with_room(Account account, Claims claims) const;
  /// The steps from an account down to its furthest queue.
  int height(Account account) const { return accounts_[account].height; }

  Share share(Account account) const;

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
