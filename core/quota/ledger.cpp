#include "core/quota/ledger.hpp"

#include <algorithm>

#include "core/common/lookup.hpp"

namespace oncue {

Ledger::Ledger(const std::vector<AccountSpec>& accounts) : accounts_(accounts.size()) {
  for (Account account = accounts.size(); account-- > 0;) {
    auto& page = accounts_[account];
    page.parent = accounts[account].parent;
    page.weight = accounts[account].weight;
    for (const auto& [slot, limits] : accounts[account].limits) {
      auto& cell = page.cells[slot];
      cell.quota += limits.nominal;
      cell.kept = limits.lending ? excess(cell.quota, *limits.lending) : Quantity{};
      cell.borrowing_limit = limits.borrowing;
    }
    if (!page.parent) continue;
    auto& parent = accounts_[*page.parent];
    parent.height = std::max(parent.height, page.height + 1);
    for (const auto& [slot, cell] : page.cells) parent.cells[slot].quota += cell.quota - cell.kept;
  }
  for (Account account = 0; account < accounts_.size(); ++account) {
    if (height(account) == 0) continue;
    for (const auto& [slot, cell] : accounts_.front().cells) {
      accounts_[account].lendable[slot.resource] += ceiling(account, slot);
    }
  }
}

const Ledger::Cell& Ledger::cell(Account account, Slot slot) const {
  static constexpr Cell empty{};
  const auto* found = lookup(accounts_[account].cells, slot);
  return found ? *found : empty;
}

void Ledger::adjust(Account account, Slot slot, Quantity change) {
  for (std::optional at = account; at && !change.is_zero(); at = parent(*at)) {
    auto& cell = accounts_[*at].cells[slot];
    const auto drawn_before = excess(cell.usage, cell.kept);
    cell.usage += change;
    change = excess(cell.usage, cell.kept) - drawn_before;
  }
}

void Ledger::charge(Account account, const Claims& claims) {
  for (const auto& [slot, amount] : claims) adjust(account, slot, amount);
}

void Ledger::credit(Account account, const Claims& claims) {
  for (const auto& [slot, amount] : claims) adjust(account, slot, -amount);
}

bool Ledger::borrows(Account account) const {
  return std::ranges::any_of(accounts_[account].cells,
                             [](const auto& entry) { return entry.second.usage > entry.second.quota; });
}

std::optional<Quantity> Ledger::room_under_limit(Account account, Slot slot) const {
  const auto& own = cell(account, slot);
  if (!own.borrowing_limit) return std::nullopt;
  return own.quota + *own.borrowing_limit - own.usage;
}

Quantity Ledger::available(Account account, Slot slot) const {
  const auto& own = cell(account, slot);
  const auto above = parent(account);
  if (!above) return own.quota - own.usage;
  const auto offered = withheld(account, slot) + available(*above, slot);
  return std::min(offered, room_under_limit(account, slot).value_or(offered));
}

std::pair<Account, std::optional<Quantity>> Ledger::binding_limit(Account account, Slot slot) const {
  while (parent(account) && room_under_limit(account, slot) != available(account, slot))
    account = *parent(account);
  return {account, parent(account) ? cell(account, slot).borrowing_limit : std::nullopt};
}

Quantity Ledger::ceiling(Account account, Slot slot) const {
  const auto& own = cell(account, slot);
  const auto above = parent(account);
  if (!above) return own.quota;
  const auto offered = own.kept + ceiling(*above, slot);
  return own.borrowing_limit ? std::min(offered, own.quota + *own.borrowing_limit) : offered;
}

bool Ledger::fits(Account account, const Claims& claims) const {
  return std::ranges::all_of(claims, [&](const auto& claim) {
    return claim.second.is_zero() || claim.second <= available(account, claim.first);
  });
}

std::optional<Account> Ledger::nearest_with_room(Account account, Claims claims) const {
  for (std::optional at = account; at; at = parent(*at)) {
    bool room = true;
    for (auto& [slot, amount] : claims) {
      const auto& own = cell(*at, slot);
      room = room && own.usage + amount <= own.quota;
      amount = excess(amount, excess(own.kept, own.usage));
    }
    if (room) return at;
  }
  return std::nullopt;
}

Share Ledger::share_per_unit(Account account, Slot slot) const {
  const auto& page = accounts_[account];
  return {Quantity::of(1), value_of(accounts_[*page.parent].lendable, slot.resource), page.weight};
}

Share Ledger::share(Account account) const {
  const auto& page = accounts_[account];
  Share dominant{.weight = page.weight};
  if (!page.parent) return dominant;
  // Slots are ordered by resource first, so the flavors of one resource are neighbours.
  for (auto at = page.cells.begin(); at != page.cells.end();) {
    const auto resource = at->first.resource;
    Share share{.lendable = value_of(accounts_[*page.parent].lendable, resource), .weight = page.weight};
    for (; at != page.cells.end() && at->first.resource == resource; ++at) {
      share.borrowed += excess(at->second.usage, at->second.quota);
    }
    if (!share.lendable.is_zero()) dominant = std::max(dominant, share);
  }
  return dominant;
}

}  // namespace oncue
