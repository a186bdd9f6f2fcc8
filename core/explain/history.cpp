#include "core/explain/history.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/lifecycle/milestones.hpp"
#include "core/lifecycle/preempted_condition.hpp"
#include "core/lifecycle/quota_history.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_remembered = 20'000;
constexpr std::string_view eviction_event = "EvictedDueTo";

std::string without_previously(const std::string& message) {
  constexpr std::string_view prefix = "Previously: ";
  return message.starts_with(prefix) ? message.substr(prefix.size()) : message;
}

/// Null unless `Evicted` is true, and has been since the eviction that it describes. A deactivation rewrites
/// the condition of a workload that is still pending after an earlier eviction.
const Condition* timely_eviction(const WorkloadStatus& status, const std::vector<RecordedAttempt>& attempts) {
  const auto* evicted = if_true(status.conditions, names::evicted);
  const bool is_rewritten = evicted && evicted->reason.starts_with("Deactivated") && !attempts.empty() &&
                            attempts.back().ending && attempts.back().ending->evicted;
  return is_rewritten ? nullptr : evicted;
}

std::vector<HistoryEntry> shown_by(const Workload& workload) {
  const auto& status = workload.status;
  const auto attempts = attempts_of(workload);
  std::vector<HistoryEntry> entries;
  std::optional<std::size_t> last_release;
  for (const auto& attempt : attempts) {
    entries.push_back(
        {attempt.start, {"QuotaReserved", "Quota reserved in ClusterQueue " + attempt.cluster_queue}});
    if (!attempt.ending || (status.reserved() && &attempt == &attempts.back())) continue;
    last_release = entries.size();
    entries.push_back(
        {attempt.ending->at, {"QuotaReleased", attempt.ending->evicted ? "After an eviction" : ""}});
  }
  if (const auto* evicted = timely_eviction(status, attempts)) {
    entries.insert(
        entries.begin() + static_cast<std::ptrdiff_t>(
                              status.reserved() ? entries.size() : last_release.value_or(entries.size())),
        {evicted->last_transition_time, {std::string(eviction_event) + evicted->reason, evicted->message}});
  } else if (const auto* past = find_condition(status.conditions, names::evicted);
             past && !status.evicted() && last_release) {
    entries[*last_release].notice.message = without_previously(past->message);
  }
  for (const auto* type : {names::admitted, names::pods_ready, names::preemption_notice, names::finished}) {
    if (const auto* condition = if_true(status.conditions, type))
      entries.push_back({condition->last_transition_time, {type, condition->message}});
  }
  return entries;
}

}  // namespace

void History::observe(const Change& change, const ClusterView& view, Time now) {
  const auto workload = change.deleted ? nullptr : change.as<Workload>();
  const auto* known = workload ? lookup(view.workloads, workload->metadata.key()) : nullptr;
  if (!known || known->workload->metadata.uid != workload->metadata.uid) return;
  for (auto& notice : milestones(known->workload->status, workload->status)) {
    notice.message.resize(std::min<std::size_t>(notice.message.size(), 1024));
    entries_.push_back({workload->metadata.uid, {as_stored(now), std::move(notice)}});
    if (entries_.size() > most_remembered) entries_.pop_front();
  }
}

std::vector<HistoryEntry> History::of(const Workload& workload) const {
  std::vector<HistoryEntry> seen;
  for (const auto& [uid, entry] : entries_) {
    if (uid == workload.metadata.uid) seen.push_back(entry);
  }
  // A watch event comes a moment after the time in its condition.
  const auto was_seen = [&](const HistoryEntry& stored) {
    return !seen.empty() &&
           (stored.time > seen.front().time || std::ranges::any_of(seen, [&](const HistoryEntry& each) {
              return each.notice.reason == stored.notice.reason && each.time <= stored.time + Seconds(5);
            }));
  };
  std::vector<HistoryEntry> all{{workload.metadata.creation_timestamp, {"Created"}}};
  std::ranges::copy_if(shown_by(workload), std::back_inserter(all), std::not_fn(was_seen));
  std::ranges::copy(seen, std::back_inserter(all));
  std::ranges::stable_sort(all, {}, &HistoryEntry::time);
  return all;
}

void Eviction::learn_time(std::string_view event_reason, Time event_time) {
  if (event_reason.starts_with(eviction_event) && (count == 1 || (reserved && event_time > *reserved)))
    time = time.value_or(event_time);
}

std::optional<Eviction> last_eviction_of(const ClusterView& view, const Workload& workload) {
  const auto& status = workload.status;
  const auto* evicted = find_condition(status.conditions, names::evicted);
  // A Workload that is deactivated while pending also gets `Evicted`, though it lost no quota.
  if (!evicted || (evicted->reason == "Deactivated" && !find_condition(status.conditions, names::admitted)))
    return std::nullopt;
  const auto [uid, queue] = preemptor_in(*evicted);
  Eviction eviction{.reason = evicted->reason,
                    .message = without_previously(evicted->message),
                    .preemptor_queue = queue,
                    .count = std::max<std::int64_t>(status.eviction_count(), 1)};
  eviction.preemptor = view.workload_with(uid);
  auto attempts = attempts_of(workload);
  if (const auto* timely = timely_eviction(status, attempts)) eviction.time = timely->last_transition_time;
  if (status.evicted() && (status.reserved() || !eviction.time)) return eviction;
  if (status.reserved() && !attempts.empty()) attempts.pop_back();
  if (!attempts.empty() && attempts.back().ending) {
    eviction.reserved = attempts.back().start;
    eviction.released = attempts.back().ending->at;
  }
  if (status.evicted()) return eviction;
  // The Workload has reserved quota again since, which overwrote the condition's reason and time.
  const auto& counts = status.scheduling_stats.evictions;
  eviction.reason = counts.size() == 1 ? counts.front().reason : "";
  if (!uid.empty()) eviction.reason = "Preempted";
  return eviction;
}

}  // namespace oncue
