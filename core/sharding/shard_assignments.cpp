#include "core/sharding/shard_assignments.hpp"

#include <algorithm>
#include <utility>

namespace oncue {

Roster::Roster(const Split& split) {
  for (const auto& seat : split.seats()) places_.try_emplace(seat);
}

void Roster::continue_after(Epoch last) { last_epoch_ = std::max(last, last_epoch_.value_or(0)); }

void Roster::arrive(LinkNumber node, Offer offer) { nodes_[node] = std::move(offer); }

void Roster::depart(LinkNumber node) {
  nodes_.erase(node);
  for (auto& [seat, place] : places_) {
    if (place.tenure && place.tenure->node == node) end(place);
  }
}

Duration Roster::fail(Epoch epoch, Time now) {
  auto& place = places_.at(tenure(epoch)->seat);
  place.failures = now - place.tenure->began > std::chrono::minutes(1) ? 1 : place.failures + 1;
  place.failed_on = place.tenure->node;
  const auto rest = backoff(Duration(100), Seconds(10), place.failures);
  place.rests_until = now + rest;
  end(place);
  return rest;
}

/// The schedulers' books count on what a workload controller intended, and that is lost with it.
void Roster::end(Place& place) {
  const auto ended = *std::exchange(place.tenure, std::nullopt);
  if (std::erase_if(turnover_.begun, [&](const Tenure& each) { return each.epoch == ended.epoch; }) == 0)
    turnover_.ended.push_back(ended);
  if (ended.seat.role != Role::Workloads) return;
  for (auto& [seat, other] : places_) {
    if (seat.role == Role::Scheduler && other.tenure) end(other);
  }
}

std::int64_t Roster::parts_held(LinkNumber node, Role role) const {
  return std::ranges::count_if(places_, [&](const auto& entry) {
    return entry.first.role == role && entry.second.tenure && entry.second.tenure->node == node;
  });
}

std::optional<LinkNumber> Roster::best_for(const Seat& seat, const Place& place) const {
  std::optional<LinkNumber> best;
  const auto demerit = [&](LinkNumber node) {
    return std::pair(node == place.failed_on, parts_held(node, seat.role));
  };
  for (const auto& [node, offer] : nodes_) {
    if (offer.roles.contains(seat.role) && (!best || demerit(node) < demerit(*best))) best = node;
  }
  return best;
}

void Roster::fill(const Seat& seat, Place& place, Time now) {
  if (place.rests_until && *place.rests_until > now) return;
  place.rests_until.reset();
  const auto best = best_for(seat, place);
  if (!best) return;
  if (place.tenure) {
    if (parts_held(place.tenure->node, seat.role) < parts_held(*best, seat.role) + 2) return;
    end(place);
  }
  place.tenure = {seat, *best, ++*last_epoch_, now};
  turnover_.begun.push_back(*place.tenure);
}

Roster::Turnover Roster::settle(Time now) {
  // Workload controllers come first, so the schedulers that end with one are filled in the same turn.
  for (auto& [seat, place] : places_) {
    if (last_epoch_) fill(seat, place, now);
  }
  return std::exchange(turnover_, {});
}

std::optional<Time> Roster::next_deadline() const {
  std::optional<Time> next;
  for (const auto& [seat, place] : places_) {
    if (place.rests_until) no_later_than(next, *place.rests_until);
  }
  return next;
}

const Tenure* Roster::tenure(Epoch epoch) const {
  for (const auto& [seat, place] : places_) {
    if (place.tenure && place.tenure->epoch == epoch) return &*place.tenure;
  }
  return nullptr;
}

const Tenure* Roster::tenure(const Seat& seat) const {
  const auto& held = places_.at(seat).tenure;
  return held ? &*held : nullptr;
}

std::vector<Seat> Roster::seats() const {
  std::vector<Seat> all;
  all.reserve(places_.size());
  for (const auto& [seat, place] : places_) all.push_back(seat);
  return all;
}

}  // namespace oncue
