#include "app/install/election.hpp"

#include <ranges>

#include <fmt/core.h>

#include "app/daemon/startup.hpp"

namespace oncue {
namespace {

bool is_held_by_other(const LeaderElector& elector) {
  return !elector.is_free_as_read() && !elector.holder_as_read().starts_with(identity_prefix);
}

}  // namespace

Election::Election(ApiClient& client, const LeaderElection& own, const std::optional<LeaderElection>& kueues) {
  if (!own.leader_elect) return;
  const auto identity = fmt::format("{}{}_{:016x}", identity_prefix, host_name(), random_seed());
  electors_.emplace_back(client, own, identity);
  if (kueues) electors_.emplace_back(client, *kueues, identity);
}

Election::Leader Election::leader() {
  for (auto& elector : electors_) {
    if (!elector.read() || is_held_by_other(elector)) return Leader::Other;
  }
  return std::ranges::all_of(electors_, &LeaderElector::is_free_as_read) ? Leader::Nobody : Leader::Oncue;
}

bool Election::lost_to_kueue() const { return std::ranges::any_of(electors_, is_held_by_other); }

bool Election::try_to_lead() {
  const auto before = std::exchange(held_, 0);
  if (electors_.empty()) return true;
  if (!electors_.front().try_to_lead()) return false;
  auto& kueues = electors_.back();
  // Kueue's Lease goes when its namespace is deleted, and comes back if Kueue is installed again.
  const bool needed = electors_.size() > 1 && (before > 1 || !kueues.read() || kueues.exists_as_read());
  if (needed && !kueues.try_to_lead()) {
    // A Lease that cannot be read now was absent at the last try, and the term does not rest on it.
    held_ = before == 1 && !kueues.exists_as_read() ? 1 : 0;
    return held_ > 0;
  }
  held_ = needed ? 2 : 1;
  return true;
}

std::function<bool()> Election::term() const {
  std::vector<std::function<bool()>> terms;
  terms.reserve(held_);
  for (std::size_t index = 0; index < held_; ++index) terms.push_back(electors_[index].term());
  return [terms] { return std::ranges::all_of(terms, [](const auto& lasts) { return lasts(); }); };
}

void Election::resign() {
  held_ = 0;
  // A standby that wins oncue's own Lease should find Kueue's free.
  for (auto& elector : std::views::reverse(electors_)) elector.resign();
}

std::string Election::problem() const {
  for (const auto& elector : electors_) {
    if (!elector.problem().empty()) return elector.problem();
  }
  return {};
}

}  // namespace oncue
