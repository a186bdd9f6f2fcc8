#include "core/scheduling/queues/pending_queue.hpp"

#include <functional>
#include <utility>

#include "core/common/invariant.hpp"

namespace oncue {

bool PendingQueue::ClassKey::operator<(const ClassKey& other) const {
  const auto order = std::tie(priority, local_queue) <=> std::tie(other.priority, other.local_queue);
  return order != 0 ? order < 0 : footprint != other.footprint && *footprint < *other.footprint;
}

void PendingQueue::add(const PendingWorkload& pending) {
  const auto place =
      classes_.try_emplace({pending.rank.priority, pending.local_queue, pending.footprint}).first;
  auto& equivalents = place->second;
  if (!equivalents.members.empty()) heads_.erase(equivalents.front());
  ensure(equivalents.members.insert(&pending).second, "no two pending workloads have the same rank");
  if (!equivalents.inadmissible) heads_.insert(equivalents.front());
  places_.emplace(&pending, place);
  unexplained_.insert(&pending);
}

void PendingQueue::remove(const PendingWorkload& pending) {
  const auto place = places_.extract(&pending).mapped();
  auto& equivalents = place->second;
  heads_.erase(&pending);
  unexplained_.erase(&pending);
  if (last_head_ == &pending) last_head_ = nullptr;
  if (equivalents.singled_out == &pending) equivalents.singled_out = nullptr;
  equivalents.members.erase(&pending);
  if (equivalents.members.empty()) {
    resolvable_.erase(&equivalents);
    classes_.erase(place);
  } else if (!equivalents.inadmissible) {
    heads_.insert(equivalents.front());
  }
}

const PendingWorkload* PendingQueue::next_equivalent(const PendingWorkload& pending) const {
  const auto& members = class_of(pending).members;
  const auto at = members.upper_bound(&pending);
  return at == members.end() ? nullptr : *at;
}

bool PendingQueue::is_inadmissible(const PendingWorkload& pending) const {
  return class_of(pending).inadmissible;
}

const std::optional<PendingQueue::Diagnosis>& PendingQueue::diagnosis(const PendingWorkload& pending) const {
  const auto& equivalents = class_of(pending);
  return equivalents.singled_out == &pending ? equivalents.own_diagnosis : equivalents.diagnosis;
}

void PendingQueue::single_out(EquivalenceClass& equivalents, const PendingWorkload* pending) {
  for (const auto* changed : {pending, std::exchange(equivalents.singled_out, pending)}) {
    if (changed) unexplained_.insert(changed);
  }
}

void PendingQueue::set_own_diagnosis(const PendingWorkload& pending, Diagnosis diagnosis) {
  auto& equivalents = class_of(pending);
  if (!equivalents.diagnosis) return set_diagnosis(pending, std::move(diagnosis));
  single_out(equivalents, &pending);
  equivalents.own_diagnosis = std::move(diagnosis);
}

void PendingQueue::set_diagnosis(const PendingWorkload& pending, Diagnosis diagnosis) {
  auto& equivalents = class_of(pending);
  single_out(equivalents, nullptr);
  if (!equivalents.diagnosis || !same_cause(*equivalents.diagnosis->reason, *diagnosis.reason)) {
    unexplained_.insert(equivalents.members.begin(), equivalents.members.end());
  }
  equivalents.diagnosis = std::move(diagnosis);
}

void PendingQueue::mark_inadmissible(const PendingWorkload& pending) {
  auto& equivalents = class_of(pending);
  ensure(equivalents.diagnosis.has_value(), "an inadmissible workload has a reason");
  equivalents.inadmissible = true;
  if (!equivalents.diagnosis->unresolvable) resolvable_.insert(&equivalents);
  heads_.erase(equivalents.front());
}

void PendingQueue::activate(EquivalenceClass& equivalents) {
  equivalents.inadmissible = false;
  resolvable_.erase(&equivalents);
  heads_.insert(equivalents.front());
}

void PendingQueue::requeue(const std::function<bool(const PendingWorkload&, const Diagnosis&)>& helped) {
  if (heads_.size() == classes_.size()) return;
  for (auto& [key, equivalents] : classes_) {
    if (equivalents.inadmissible && helped(*equivalents.front(), *equivalents.diagnosis)) activate(equivalents);
  }
}

void PendingQueue::requeue_resolvable(const std::function<bool(const PendingWorkload&)>& helped) {
  for (auto* equivalents : std::vector(resolvable_.begin(), resolvable_.end())) {
    if (helped(*equivalents->front())) activate(*equivalents);
  }
}

void PendingQueue::reset(const std::function<bool(const PendingWorkload&)>& affected) {
  for (auto& [key, equivalents] : classes_) {
    if (!affected(*equivalents.front())) continue;
    activate(equivalents);
    equivalents.diagnosis.reset();
    single_out(equivalents, nullptr);
    unexplained_.insert(equivalents.members.begin(), equivalents.members.end());
  }
}

PendingQueue::Members PendingQueue::take_unexplained(const PendingWorkload* head) {
  for (const auto* pending : {head, std::exchange(last_head_, head)}) {
    if (pending) unexplained_.insert(pending);
  }
  return std::exchange(unexplained_, {});
}

}  // namespace oncue
