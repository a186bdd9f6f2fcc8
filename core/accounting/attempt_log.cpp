#include "core/accounting/attempt_log.hpp"

#include "core/common/lookup.hpp"
#include "core/lifecycle/time_limits.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

/// Keeps the steps that are known already: the Workload's history drops its oldest.
void continue_from(const RecordedAttempt& known, RecordedAttempt& next) {
  auto steps = known.steps;
  for (auto& step : next.steps) {
    if (step.from == steps.back().from) {
      steps.back().amounts = std::move(step.amounts);
      steps.back().cluster = std::move(step.cluster);
    } else if (step.from > steps.back().from) {
      steps.push_back(std::move(step));
    }
  }
  next.steps = std::move(steps);
}

bool is_same_attempt(const RecordedAttempt& one, const RecordedAttempt& other) {
  return one.start == other.start && one.cluster_queue == other.cluster_queue &&
         one.local_queue == other.local_queue;
}

bool is_unchanged(const TrackedAttempt& before, const TrackedAttempt& after) {
  const auto& steps = after.recorded.steps;
  return !after.recorded.ending && before.limit == after.limit && before.admitted_at == after.admitted_at &&
         before.recorded.steps.size() == steps.size() &&
         before.recorded.steps.back().amounts == steps.back().amounts &&
         before.recorded.steps.back().cluster == steps.back().cluster;
}

TrackedAttempt tracked(const Workload& workload, RecordedAttempt recorded, Time earliest_note) {
  const auto& metadata = workload.metadata;
  for (auto& step : recorded.steps) step.noted = std::max(step.noted, earliest_note);
  if (recorded.ending) recorded.ending->noted = std::max(recorded.ending->noted, earliest_note);
  Consumer consumer{metadata.namespace_, recorded.local_queue, recorded.cluster_queue, user_of(metadata)};
  TrackedAttempt attempt{metadata.key(), metadata.uid, std::move(consumer), std::move(recorded)};
  if (attempt.recorded.ending) return attempt;
  attempt.limit = time_limit_of(workload).left;
  if (const auto* admitted = if_true(workload.status.conditions, names::admitted))
    attempt.admitted_at = admitted->last_transition_time;
  return attempt;
}

}  // namespace

std::vector<AttemptChange> AttemptLog::observe(const Workload& workload, bool deleted, Time now, bool is_news) {
  std::vector<AttemptChange> changes;
  const auto key = workload.metadata.key();
  const auto second = as_stored(now);
  const auto forget = [&] {
    if (auto seen = seen_.extract(key)) end_open(seen.mapped(), {second, second}, changes);
  };
  if (const auto* seen = lookup(seen_, key); seen && seen->uid != workload.metadata.uid) forget();
  follow(workload, second, is_news ? second - counting_lag + Seconds(1) : Time{}, changes);
  if (deleted) forget();
  return changes;
}

void AttemptLog::follow(const Workload& workload, Time now, Time earliest_note,
                        std::vector<AttemptChange>& changes) {
  auto attempts = attempts_of(workload);
  const auto key = workload.metadata.key();
  if (attempts.empty() && !seen_.contains(key)) return;
  auto& seen = seen_.try_emplace(key, Seen{workload.metadata.uid}).first->second;
  seen.version = workload.metadata.resource_version;
  const auto is_open = [&](const RecordedAttempt& each) { return is_same_attempt(each, seen.open->recorded); };
  if (seen.open && std::ranges::none_of(attempts, is_open)) {
    // Another program has released the quota.
    const auto* reservation = find_condition(workload.status.conditions, names::quota_reserved);
    auto end = reservation ? std::min(as_stored(reservation->last_transition_time), now) : now;
    for (const auto& each : attempts) {
      if (each.start >= seen.open->recorded.start) end = std::min(end, each.start);
    }
    end_open(seen, {end, now, seen.is_interrupted || is_interrupted(workload.status)}, changes);
  }
  for (auto& each : attempts) {
    const bool is_known = !seen.open && each.lasted_no_time() && each.start == seen.last_start;
    if (each.start >= seen.next_start && !is_known)
      take(seen, tracked(workload, std::move(each), earliest_note), changes);
  }
  if (workload.status.finished()) seen.next_start = never;
  seen.is_interrupted = is_interrupted(workload.status);
}

void AttemptLog::take(Seen& seen, TrackedAttempt attempt, std::vector<AttemptChange>& changes) {
  auto& recorded = attempt.recorded;
  if (seen.open) {
    if (recorded.start != seen.open->recorded.start) return;
    attempt.consumer = seen.open->consumer;
    continue_from(seen.open->recorded, recorded);
    if (is_unchanged(*seen.open, attempt)) return;
  }
  const auto after = share(std::move(attempt));
  const auto& ending = after->recorded.ending;
  changes.push_back({std::exchange(seen.open, ending ? nullptr : after), after});
  seen.last_start = after->recorded.start;
  seen.next_start = seen.last_start + Seconds(ending && !after->recorded.lasted_no_time() ? 1 : 0);
}

void AttemptLog::end_open(Seen& seen, RecordedAttempt::Ending ending, std::vector<AttemptChange>& changes) {
  if (!seen.open) return;
  auto attempt = *seen.open;
  ending.at = std::max(ending.at, attempt.recorded.start);
  attempt.recorded.ending = ending;
  take(seen, std::move(attempt), changes);
}

std::optional<Version> AttemptLog::version_of(const Key& workload, const std::string& uid) const {
  const auto* seen = lookup(seen_, workload);
  return seen && seen->uid == uid ? std::optional(seen->version) : std::nullopt;
}

}  // namespace oncue
