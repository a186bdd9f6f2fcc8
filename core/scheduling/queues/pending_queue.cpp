#include "core/scheduling/queues/pending_queue.hpp"

#include <functional>
#include <utility>

namespace oncue {

bool Line::Shape::operator<(const Shape& other) const {
  const auto order = std::tie(priority, local_queue) <=> std::tie(other.priority, other.local_queue);
  return order != 0 ? order < 0 : footprint != other.footprint && *footprint < *other.footprint;
}

void Line::add(const Applicant& applicant) {
  const auto place =
      batches_.try_emplace({applicant.rank.priority, applicant.local_queue, applicant.footprint}).first;
  auto& batch = place->second;
  if (!batch.members.empty()) fronts_.erase(batch.front());
  batch.members.insert(&applicant);
  if (!batch.parked) fronts_.insert(batch.front());
  places_.emplace(&applicant, place);
  unexplained_.insert(&applicant);
}

void Line::remove(const Applicant& applicant) {
  const auto place = places_.extract(&applicant).mapped();
  auto& batch = place->second;
  fronts_.erase(&applicant);
  unexplained_.erase(&applicant);
  if (last_head_ == &applicant) last_head_ = nullptr;
  if (batch.singled_out == &applicant) batch.singled_out = nullptr;
  batch.members.erase(&applicant);
  if (batch.members.empty()) {
    hopeful_.erase(&batch);
    batches_.erase(place);
  } else if (!batch.parked) {
    fronts_.insert(batch.front());
  }
}

const Applicant* Line::next_in_batch(const Applicant& applicant) const {
  const auto& members = batch_of(applicant).members;
  const auto at = members.upper_bound(&applicant);
  return at == members.end() ? nullptr : *at;
}

bool Line::is_parked(const Applicant& applicant) const { return batch_of(applicant).parked; }

const std::optional<Line::Verdict>& Line::verdict(const Applicant& applicant) const {
  const auto& batch = batch_of(applicant);
  return batch.singled_out == &applicant ? batch.its_verdict : batch.verdict;
}

void Line::single_out(Batch& batch, const Applicant* applicant) {
  for (const auto* changed : {applicant, std::exchange(batch.singled_out, applicant)}) {
    if (changed) unexplained_.insert(changed);
  }
}

void Line::judge_alone(const Applicant& applicant, Verdict verdict) {
  auto& batch = batch_of(applicant);
  if (!batch.verdict) return judge(applicant, std::move(verdict));
  single_out(batch, &applicant);
  batch.its_verdict = std::move(verdict);
}

void Line::judge(const Applicant& applicant, Verdict verdict) {
  auto& batch = batch_of(applicant);
  single_out(batch, nullptr);
  if (!batch.verdict || batch.verdict->cause.topic != verdict.cause.topic) {
    unexplained_.insert(batch.members.begin(), batch.members.end());
  }
  batch.verdict = std::move(verdict);
}

void Line::park(const Applicant& applicant) {
  auto& batch = batch_of(applicant);
  batch.parked = true;
  if (!batch.verdict->hopeless) hopeful_.insert(&batch);
  fronts_.erase(batch.front());
}

void Line::unpark(Batch& batch) {
  batch.parked = false;
  hopeful_.erase(&batch);
  fronts_.insert(batch.front());
}

void Line::wake(const std::function<bool(const Applicant&, const Verdict&)>& helped) {
  if (fronts_.size() == batches_.size()) return;
  for (auto& [shape, batch] : batches_) {
    if (batch.parked && helped(*batch.front(), *batch.verdict)) unpark(batch);
  }
}

void Line::wake_hopeful(const std::function<bool(const Applicant&)>& helped) {
  for (auto* batch : std::vector(hopeful_.begin(), hopeful_.end())) {
    if (helped(*batch->front())) unpark(*batch);
  }
}

void Line::reconsider(const std::function<bool(const Applicant&)>& affected) {
  for (auto& [shape, batch] : batches_) {
    if (!affected(*batch.front())) continue;
    unpark(batch);
    batch.verdict.reset();
    single_out(batch, nullptr);
    unexplained_.insert(batch.members.begin(), batch.members.end());
  }
}

Line::Applicants Line::take_unexplained(const Applicant* head) {
  for (const auto* applicant : {head, std::exchange(last_head_, head)}) {
    if (applicant) unexplained_.insert(applicant);
  }
  return std::exchange(unexplained_, {});
}

}  // namespace oncue
