#include "core/sharding/shard_assignments.hpp"

#include <algorithm>
#include <utility>

namespace oncue {

ShardAssignments::ShardAssignments(const Split& split) {
  for (const auto& shard : split.shards()) shards_.try_emplace(shard);
}

void ShardAssignments::continue_after(Epoch last) { last_epoch_ = std::max(last, last_epoch_.value_or(0)); }

void ShardAssignments::arrive(LinkNumber process, RoleOffer offer) { processes_[process] = std::move(offer); }

void ShardAssignments::depart(LinkNumber process) {
  processes_.erase(process);
  for (auto& [shard, state] : shards_) {
    if (state.term && state.term->process == process) end(state);
  }
}

Duration ShardAssignments::fail(Epoch epoch, Time now) {
  auto& state = shards_.at(term(epoch)->shard);
  state.failures = now - state.term->began > std::chrono::minutes(1) ? 1 : state.failures + 1;
  state.failed_on = state.term->process;
  const auto rest = backoff(Duration(100), Seconds(10), state.failures);
  state.backoff_until = now + rest;
  end(state);
  return rest;
}

/// Ending a workload controller's term ends those of all schedulers too. They have charged reservations that
/// the controller may not have stored yet, and those are lost with it.
void ShardAssignments::end(ShardState& state) {
  const auto ended = *std::exchange(state.term, std::nullopt);
  if (std::erase_if(changes_.begun, [&](const Term& each) { return each.epoch == ended.epoch; }) == 0)
    changes_.ended.push_back(ended);
  if (ended.shard.role != Role::Workloads) return;
  for (auto& [shard, other] : shards_) {
    if (shard.role == Role::Scheduler && other.term) end(other);
  }
}

std::int64_t ShardAssignments::parts_held(LinkNumber process, Role role) const {
  return std::ranges::count_if(shards_, [&](const auto& entry) {
    return entry.first.role == role && entry.second.term && entry.second.term->process == process;
  });
}

std::optional<LinkNumber> ShardAssignments::best_for(const Shard& shard, const ShardState& state) const {
  std::optional<LinkNumber> best;
  const auto demerit = [&](LinkNumber process) {
    return std::pair(process == state.failed_on, parts_held(process, shard.role));
  };
  for (const auto& [process, offer] : processes_) {
    if (offer.roles.contains(shard.role) && (!best || demerit(process) < demerit(*best))) best = process;
  }
  return best;
}

void ShardAssignments::fill(const Shard& shard, ShardState& state, Time now) {
  if (state.backoff_until && *state.backoff_until > now) return;
  state.backoff_until.reset();
  const auto best = best_for(shard, state);
  if (!best) return;
  if (state.term) {
    if (parts_held(state.term->process, shard.role) < parts_held(*best, shard.role) + 2) return;
    end(state);
  }
  state.term = {shard, *best, ++*last_epoch_, now};
  changes_.begun.push_back(*state.term);
}

ShardAssignments::TermChanges ShardAssignments::settle(Time now) {
  // `Role::Workloads` sorts first, so the schedulers that end with a workload controller are reassigned in this
  // same loop.
  for (auto& [shard, state] : shards_) {
    if (last_epoch_) fill(shard, state, now);
  }
  return std::exchange(changes_, {});
}

std::optional<Time> ShardAssignments::next_deadline() const {
  std::optional<Time> next;
  for (const auto& [shard, state] : shards_) {
    if (state.backoff_until) no_later_than(next, *state.backoff_until);
  }
  return next;
}

const Term* ShardAssignments::term(Epoch epoch) const {
  for (const auto& [shard, state] : shards_) {
    if (state.term && state.term->epoch == epoch) return &*state.term;
  }
  return nullptr;
}

const Term* ShardAssignments::term(const Shard& shard) const {
  const auto& held = shards_.at(shard).term;
  return held ? &*held : nullptr;
}

std::vector<Shard> ShardAssignments::shards() const {
  std::vector<Shard> all;
  all.reserve(shards_.size());
  for (const auto& [shard, state] : shards_) all.push_back(shard);
  return all;
}

}  // namespace oncue
