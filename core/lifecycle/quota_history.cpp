#include "core/lifecycle/quota_history.hpp"

#include "core/model/extra_usage.hpp"
#include "core/model/variants.hpp"
#include "core/quota/budgets.hpp"
#include "core/quota/partial_charges.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

/// Every write and watch event of the Workload carries the history, so its oldest parts are dropped beyond
/// these.
constexpr std::size_t most_recorded_attempts = 10;
constexpr std::size_t most_history_bytes = 16'000;

using RecordedAttempts = std::vector<RecordedAttempt>;

Json unix_seconds(Time time) { return std::chrono::floor<Seconds>(time.time_since_epoch()).count(); }
Time from_unix_seconds(const Json& seconds) { return Time(Seconds(seconds.get<std::uint32_t>())); }

Json history_entry(const RecordedAttempt& attempt) {
  Json entry{{"clusterQueue", attempt.cluster_queue},
             {"localQueue", attempt.local_queue},
             {"start", unix_seconds(attempt.start)}};
  for (const auto& step : attempt.steps) {
    auto amounts = Json::object();
    for (const auto& [slot, amount] : step.amounts) amounts[slot.flavor][slot.resource] = amount.text();
    auto& held = entry["held"].emplace_back(Json::array({unix_seconds(step.from), std::move(amounts)}));
    if (!step.cluster.empty()) held.push_back(step.cluster);
  }
  if (const auto& ending = attempt.ending)
    entry.update({{"end", unix_seconds(ending->at)},
                  {"noted", unix_seconds(ending->noted)},
                  {"evicted", ending->evicted}});
  return entry;
}

RecordedAttempt read_history_entry(const Json& entry) {
  RecordedAttempt attempt{entry.at("clusterQueue"), entry.at("localQueue"),
                          from_unix_seconds(entry.at("start"))};
  for (const auto& held : entry.at("held")) {
    const auto from = from_unix_seconds(held.at(0));
    const auto cluster = held.size() > 2 ? text_of(held[2]) : "";
    auto& amounts = attempt.steps.emplace_back(RecordedAttempt::Step{from, {}, from, cluster}).amounts;
    for (const auto& [flavor, resources] : held.at(1).items()) {
      for (const auto& [resource, amount] : resources.items())
        amounts[{flavor, resource}] = Quantity::parse_total(text_of(amount)).value_or(Quantity{});
    }
  }
  if (entry.contains("end"))
    attempt.ending = {from_unix_seconds(entry["end"]), from_unix_seconds(entry.at("noted")),
                      entry.at("evicted")};
  return attempt;
}

/// One that someone else has overwritten counts as empty.
RecordedAttempts stored_history(const WorkloadStatus& status) try {
  RecordedAttempts attempts;
  const auto* condition = find_condition(status.conditions, names::quota_history);
  if (!condition) return attempts;
  for (const auto& entry : parse_json(condition->message)) attempts.push_back(read_history_entry(entry));
  std::erase_if(attempts, [](const RecordedAttempt& each) { return each.steps.empty(); });
  return attempts;
} catch (const std::exception&) {
  return {};
}

void store_history(const RecordedAttempts& attempts, const Workload& stored, WorkloadStatus& next, Time now) {
  auto entries = Json::array();
  for (const auto& attempt : attempts) entries.push_back(history_entry(attempt));
  auto text = to_text(entries);
  while (entries.size() > most_recorded_attempts || text.size() > most_history_bytes) {
    auto& oldest = entries.size() > 1 ? entries : entries[0]["held"];
    if (oldest.size() == 1) break;
    oldest.erase(0);
    text = to_text(entries);
  }
  set_condition(next.conditions, names::quota_history, {true, "Recorded", text}, now,
                stored.metadata.generation);
}

}  // namespace

bool is_interrupted(const WorkloadStatus& status) {
  const auto* eviction = if_true(status.conditions, names::evicted);
  return eviction && !eviction->reason.starts_with("Deactivated");
}

std::vector<RecordedAttempt> attempts_of(const Workload& workload) {
  const auto& status = workload.status;
  auto attempts = stored_history(status);
  const auto* reservation = find_condition(status.conditions, names::quota_reserved);
  if (!reservation || is_variant(workload)) return {};
  const auto since = as_stored(reservation->last_transition_time);
  for (auto& each : attempts) {
    // Another program has released the quota.
    if (!each.ending && !(status.reserved() && each.start == since))
      each.ending = {std::max(since, each.start), since, is_interrupted(status)};
  }
  if (!status.reserved()) return attempts;
  // One that lasted no time gives way to the next, which began in the same second.
  std::erase_if(attempts, [&](const RecordedAttempt& each) {
    return each.start == since && each.lasted_no_time() && (each.ending->evicted || !status.finished());
  });
  if (attempts.empty() || attempts.back().start != since)
    attempts.push_back({status.admission->cluster_queue,
                        workload.spec.queue_name,
                        since,
                        {{since, amounts_of(*status.admission), since, status.cluster_name}}});
  if (const auto* finish = if_true(status.conditions, names::finished); finish && !attempts.back().ending) {
    const auto time = std::max(as_stored(finish->last_transition_time), since);
    attempts.back().ending = {time, time};
  }
  return attempts;
}

void record_quota_history(const Workload& stored, WorkloadStatus& next, Time now, std::optional<Time> ended,
                          const Workload* predecessor) {
  const bool adds_to_another =
      predecessor && predecessor->status.reserved() && next.reserved() && !next.admitted();
  if (!(stored.status.reserved() || adds_to_another) || stored.status.finished() || is_variant(stored)) return;
  const auto second = as_stored(now);
  const bool may_need_step =
      adds_to_another || is_elastic(stored.metadata) || next.cluster_name != stored.status.cluster_name ||
      !next.reclaimable_pods.empty() || stored.metadata.annotations.contains(names::extra_usage_annotation) ||
      find_condition(next.conditions, names::quota_history);
  if (next.finished() ? as_stored(ended.value_or(now)) >= second : next.reserved() && !may_need_step) return;
  auto attempts =
      stored.status.reserved() ? attempts_of(stored) : attempts_of({stored.metadata, stored.spec, next});
  auto& current = attempts.back();
  if (next.finished()) {
    current.ending = {std::max(as_stored(*ended), current.start), second};
  } else if (!next.reserved()) {
    current.ending = {std::max(second, current.start), second, is_interrupted(next)};
  } else {
    const auto charge = current_charge({stored.metadata, stored.spec, next});
    auto amounts = amounts_of(adds_to_another ? charge_beyond(charge, current_charge(*predecessor)) : charge);
    if (amounts == current.steps.back().amounts && next.cluster_name == current.steps.back().cluster) return;
    const auto from = std::max(second, current.steps.back().from);
    if (current.steps.back().from == from) current.steps.pop_back();
    current.steps.push_back({from, std::move(amounts), from, next.cluster_name});
  }
  store_history(attempts, stored, next, now);
}

void pin_quota_history(const Workload& stored, WorkloadStatus& next, Time now) {
  if (stored.status.reserved() && stored.status.finished() && !is_variant(stored))
    store_history(attempts_of(stored), stored, next, now);
}

}  // namespace oncue
