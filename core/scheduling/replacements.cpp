#include "core/scheduling/replacements.hpp"

#include <utility>

#include "core/common/lookup.hpp"
#include "core/quota/partial_charges.hpp"

namespace oncue {

void take_over(const ReservingWorkload& predecessor, ReservingWorkload& slice) {
  if (!predecessor.admitted_at) return;
  slice.admitted_at = predecessor.admitted_at;
  slice.limit = predecessor.limit;
  slice.rank.timestamp = std::min(slice.rank.timestamp, *predecessor.admitted_at);
  if (!predecessor.min_pods.empty()) slice.min_pods = predecessor.min_pods;
}

void Replacements::update(const Key& workload, WorkloadState state) {
  mark_stale(workload);
  reduced_.erase(workload);
  if (const auto known = successors_.extract(workload)) {
    const auto& predecessor = known.mapped().predecessor;
    erase_in(claimants_, predecessor, workload);
  }
  if (!std::holds_alternative<std::monostate>(state) && !identity_of(state).replaces.empty()) {
    const auto* pending = std::get_if<PendingWorkload>(&state);
    const Key predecessor{workload.namespace_, identity_of(state).replaces};
    successors_[workload] = {predecessor, pending ? pending->footprint : nullptr};
    claimants_[predecessor].insert(workload);
    mark_stale(workload);
  }
  cache_.update(workload, std::move(state));
}

void Replacements::mark_stale(const Key& workload) {
  const auto* successor = lookup(successors_, workload);
  for (const auto* predecessor : {&workload, successor ? &successor->predecessor : nullptr}) {
    const auto* claimants = predecessor ? lookup(claimants_, *predecessor) : nullptr;
    if (!claimants) continue;
    stale_.insert(*predecessor);
    stale_.insert(claimants->begin(), claimants->end());
  }
}

void Replacements::complete(std::span<Decision> decisions) {
  if (successors_.empty()) return;
  for (auto& decision : decisions) {
    if (std::holds_alternative<Unfit>(decision)) continue;
    const auto& key = ticket_of(decision).key;
    mark_stale(key);
    // Its notice may have been given in the same cycle, and have held its successor back meanwhile.
    if (const auto* waiting = std::holds_alternative<Reprieve>(decision) ? successor_of(key) : nullptr)
      successors_.at(*waiting).predecessor_gives_way = true;
    if (auto* whole = lookup(reduced_, key); whole && std::holds_alternative<Place>(decision))
      whole->admission.place_like(std::get<Place>(decision).admission);
    auto* reserve = std::get_if<Reserve>(&decision);
    const auto* successor = reserve ? lookup(successors_, key) : nullptr;
    if (!successor || !successor->grows_over) continue;
    reserve->admission = successor->footprint->completed(std::move(reserve->admission), *successor->grows_over);
    reduced_[key] = {reserve->admission, reserve->admission.has_topology() ? successor->footprint->needs()
                                                                           : std::vector<NodeNeeds>{}};
  }
}

std::vector<Key> Replacements::settle() {
  std::vector<Key> changed;
  for (const auto& key : std::exchange(stale_, {})) {
    const auto* entry = cache_.find(key);
    const auto* pending = entry ? std::get_if<PendingWorkload>(&entry->state) : nullptr;
    if (pending ? settle(*pending) : holder(key) && settle(*holder(key))) changed.push_back(key);
  }
  return changed;
}

bool Replacements::settle(PendingWorkload pending) {
  const auto key = pending.ticket.key;
  auto* successor = lookup(successors_, key);
  if (!successor) return false;
  const auto* predecessor = predecessor_of(key);
  if (predecessor && predecessor->local_queue != pending.local_queue) predecessor = nullptr;
  const auto charge = predecessor ? std::optional(whole_charge(*predecessor)) : std::nullopt;
  // An admission filter holds it back meanwhile, so it must be queued again afterwards.
  const bool gives_way = predecessor && predecessor->is_giving_way();
  const auto min_pods = predecessor ? predecessor->min_pods : PodSetCounts{};
  if (charge == successor->grows_over && gives_way == successor->predecessor_gives_way &&
      min_pods == successor->min_pods)
    return false;
  successor->min_pods = min_pods;
  successor->grows_over = charge;
  successor->predecessor_gives_way = gives_way;
  pending.footprint = charge ? successor->footprint->growth_over(*charge, min_pods) : successor->footprint;
  cache_.update(key, std::move(pending));
  return true;
}

bool Replacements::settle(ReservingWorkload reserving) {
  const auto key = reserving.ticket.key;
  const auto before = reserving;
  if (auto whole = reduced_.extract(key)) {
    reserving.admission = std::move(whole.mapped().admission);
    reserving.needs = std::move(whole.mapped().needs);
    reserving.min_pods = std::move(whole.mapped().min_pods);
  }
  const auto* predecessor = predecessor_of(key);
  const auto* successor = successor_of(key) ? holder(*successor_of(key)) : nullptr;
  if (successor && successor->admitted) {
    reduced_[key] = {reserving.admission, std::exchange(reserving.needs, {}),
                     std::exchange(reserving.min_pods, {})};
    reserving.admission = charge_beyond(reserving.admission, whole_charge(*successor));
  } else if (predecessor && !reserving.admitted) {
    reduced_[key] = {reserving.admission, reserving.needs, reserving.min_pods};
    reserving.admission = charge_beyond(reserving.admission, whole_charge(*predecessor));
  } else if (predecessor && predecessor->admitted && lookup(successors_, key)->footprint) {
    // Its own admission is not stored yet, which will carry these over too.
    take_over(*predecessor, reserving);
  }
  if (reserving == before) return false;
  cache_.recharge(std::move(reserving));
  return true;
}

const ReservingWorkload* Replacements::holder(const Key& workload) const {
  const auto* entry = cache_.find(workload);
  return entry ? entry->reserving() : nullptr;
}

const Admission& Replacements::whole_charge(const ReservingWorkload& workload) const {
  const auto* whole = lookup(reduced_, workload.ticket.key);
  return whole ? whole->admission : workload.admission;
}

const Key* Replacements::successor_of(const Key& workload) const {
  const auto* claimants = lookup(claimants_, workload);
  if (!claimants) return nullptr;
  return &*std::ranges::max_element(*claimants, {}, [&](const Key& each) {
    const auto* reserving = holder(each);
    return std::pair(reserving && reserving->admitted, reserving != nullptr);
  });
}

const ReservingWorkload* Replacements::predecessor_of(const Key& workload) const {
  const auto* successor = lookup(successors_, workload);
  return successor && *successor_of(successor->predecessor) == workload ? holder(successor->predecessor)
                                                                        : nullptr;
}

}  // namespace oncue
