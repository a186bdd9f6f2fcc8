#include "core/accounting/usage_ledger.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

/// Bounds a record's size. Further attempts are counted once `countedUntil` has passed them.
constexpr std::size_t most_also_counted = 2000;
/// Bounds memory while records cannot be written.
constexpr std::size_t most_uncounted = 200'000;

/// The last instant for which a record may have charged the attempt, or may have to.
Time last_charged(const RecordedAttempt& attempt, Time now) {
  return attempt.ending ? std::max(attempt.ending->at, attempt.ending->noted) : now;
}

}  // namespace

std::vector<std::string_view> UsageLedger::kinds() {
  return {ClusterQueue::kind, Workload::kind, UsageRecord::kind};
}

std::vector<AttemptChange> UsageLedger::observe(const std::vector<Change>& changes, Time now) {
  const bool is_news = std::exchange(synced_, true);
  std::vector<AttemptChange> changed;
  std::set<std::uint32_t> written;
  for (const auto& change : changes) {
    if (const auto workload = change.as<Workload>()) {
      for (auto& each : log_.observe(*workload, change.deleted, now, is_news))
        take(changed.emplace_back(std::move(each)));
    } else if (change.as<ClusterQueue>()) {
      follow_queue(change, is_news ? now : Time{});
    } else if (const auto record = change.as<UsageRecord>()) {
      const auto id = RecordId::named(record->metadata.name);
      if (!id) continue;
      change.deleted ? (void)records_.erase(*id) : (void)records_.insert_or_assign(*id, record);
      written.insert(id->part);
    }
  }
  if (!is_news)
    std::erase_if(changed, [&](const auto& each) {
      return each.after->recorded.ending && records_lacking(*each.after, now).empty();
    });
  for (const auto part : written) drop_counted(part);
  return changed;
}

void UsageLedger::follow_queue(const Change& change, Time since) {
  const auto queue = change.as<ClusterQueue>();
  const auto before = value_of(queues_, queue->metadata.key());
  change.apply_to(queues_);
  if (change.deleted || !before || before->spec != queue->spec)
    borrowing_.set_quota(queue->metadata.name, change.deleted ? nullptr : queue.get(), since);
}

void UsageLedger::take(const AttemptChange& change) {
  const auto& [before, after] = change;
  if (before) borrowing_.count(before->recorded, -1);
  borrowing_.count(after->recorded, 1);
  const auto& recorded = after->recorded;
  // The next attempt may get the same id. No record can have charged this one, so it is safe to drop.
  if (recorded.lasted_no_time() && recorded.ending->noted <= recorded.start + counting_lag)
    return remove(*after);
  if (std::ranges::all_of(recorded.steps, [](const auto& step) { return step.amounts.empty(); }))
    return remove(*after);
  const auto name = attempt_id(after->uid, recorded.start);
  if (const auto known = value_of(attempts_, name); known && known->consumer != after->consumer) remove(*known);
  attempts_[name] = parts_.at(usage_part_of(after->consumer))[after->consumer][name] = after;
}

void UsageLedger::remove(const TrackedAttempt& attempt) {
  const auto name = attempt_id(attempt.uid, attempt.recorded.start);
  const auto known = attempts_.extract(name);
  if (!known) return;
  const auto& consumer = known.mapped()->consumer;
  auto& part = parts_.at(usage_part_of(consumer));
  erase_in(part, consumer, name);
}

AttemptProgress UsageLedger::counted(const RecordId& id, const std::string& attempt_name,
                                     const RecordedAttempt& attempt) const {
  const auto* record = lookup(records_, id);
  if (!record) return AttemptProgress::at(attempt, Time{});
  const auto& spec = (*record)->spec;
  const bool is_whole = std::ranges::binary_search(spec.also_counted, attempt_name);
  return AttemptProgress::at(attempt, is_whole ? never : spec.counted_until);
}

template <class Visit>
void UsageLedger::for_each_gap(std::uint32_t part, const std::string& attempt_name,
                               const RecordedAttempt& attempt, Time until, Visit visit) const {
  const auto next = AttemptProgress::at(attempt, attempt.ending ? never : until);
  const auto last = month_of(last_charged(attempt, until));
  for (RecordId id{std::max(month_of(attempt.start), first_kept_), part}; id.month <= last;
       id.month += std::chrono::months(1)) {
    const auto had = counted(id, attempt_name, attempt);
    // The record is newer than what is known of the Workload.
    if (!attempt.ending && had.until >= next.until) continue;
    if (const auto gap = difference(attempt, had, next).within(period_of(id.month)); !gap.empty())
      visit(id, had, next);
  }
}

/// An attempt in `alsoCounted` is still needed, to keep it there.
bool UsageLedger::is_needed(std::uint32_t part, const std::string& attempt_name,
                            const RecordedAttempt& attempt) const {
  bool needed = !attempt.ending;
  if (needed) return true;
  for_each_gap(part, attempt_name, attempt, never, [&](auto&&...) { needed = true; });
  for (RecordId id{month_of(attempt.start), part}; id.month <= month_of(last_charged(attempt, never));
       id.month += std::chrono::months(1)) {
    const auto record = value_of(records_, id);
    needed = needed || (record && std::ranges::binary_search(record->spec.also_counted, attempt_name));
  }
  return needed;
}

void UsageLedger::drop_counted(std::uint32_t part) {
  std::vector<Ref<TrackedAttempt>> done;
  for (const auto& [consumer, attempts] : parts_.at(part)) {
    for (const auto& [name, attempt] : attempts) {
      if (!is_needed(part, name, attempt->recorded)) done.push_back(attempt);
    }
  }
  for (const auto& attempt : done) remove(*attempt);
}

void UsageLedger::visit(const Period& days, Time now, const ConsumerFilter& wanted,
                        const UsageVisitor& visitor) const {
  for (auto at = records_.lower_bound({month_of(days.start)}); at != records_.end(); ++at) {
    if (period_of(at->first.month).start >= days.end) break;
    visit_totals(at->second->spec, at->first.month, days, wanted, visitor);
  }
  Charger charger(borrowing_, visitor);
  for (std::uint32_t part = 0; part < usage_parts; ++part) {
    for (const auto& [consumer, attempts] : parts_.at(part)) {
      if (!wanted(consumer)) continue;
      for (const auto& entry : attempts) {
        const auto& attempt = *entry.second;
        for_each_gap(part, entry.first, attempt.recorded, as_stored(now),
                     [&](const RecordId& id, const auto& had, const auto& next) {
                       charger.charge(attempt.consumer, attempt.recorded, had, next,
                                      days.within(period_of(id.month)));
                     });
      }
    }
  }
}

void UsageLedger::visit_running(const ConsumerFilter& wanted,
                                const std::function<void(const TrackedAttempt&)>& visitor) const {
  for (const auto& part : parts_) {
    for (const auto& [consumer, attempts] : part) {
      if (!wanted(consumer)) continue;
      for (const auto& [name, attempt] : attempts) {
        if (!attempt->recorded.ending) visitor(*attempt);
      }
    }
  }
}

std::vector<RecordId> UsageLedger::records_lacking(const TrackedAttempt& attempt, Time now) const {
  std::vector<RecordId> ids;
  for_each_gap(usage_part_of(attempt.consumer), attempt_id(attempt.uid, attempt.recorded.start),
               attempt.recorded, as_stored(now), [&](const RecordId& id, auto&&...) { ids.push_back(id); });
  return ids;
}

std::optional<std::vector<RecordId>> UsageLedger::records_lacking(const Key& workload, const std::string& uid,
                                                                  Version version, Time now) const {
  if (log_.version_of(workload, uid) < version) return std::nullopt;
  std::vector<RecordId> ids;
  const auto prefix = uid + "@";
  for (auto at = attempts_.lower_bound(prefix); at != attempts_.end() && at->first.starts_with(prefix); ++at)
    std::ranges::copy(records_lacking(*at->second, now), std::back_inserter(ids));
  return ids;
}

std::set<RecordId> UsageLedger::records_behind(Time until) const {
  std::set<RecordId> ids;
  for (std::uint32_t part = 0; part < usage_parts; ++part) {
    for (const auto& [consumer, attempts] : parts_.at(part)) {
      for (const auto& [name, attempt] : attempts)
        for_each_gap(part, name, attempt->recorded, as_stored(until),
                     [&](const RecordId& id, auto&&...) { ids.insert(id); });
    }
  }
  return ids;
}

std::optional<UsageRecord> UsageLedger::next_record(const RecordId& id, Time until) const {
  const auto stored = value_of(records_, id);
  auto record =
      stored ? *stored : UsageRecord{{.name = id.text(), .labels = {{month_label, format_month(id.month)}}}};
  auto& spec = record.spec;
  const auto month = period_of(id.month);
  until = std::max({as_stored(until), spec.counted_until, month.start});
  // Once `countedUntil` moves, the ids of Workloads that have gone are dropped. Nobody will see them again.
  std::set<std::string> whole;
  if (std::exchange(spec.counted_until, until) == until)
    whole.insert(spec.also_counted.begin(), spec.also_counted.end());
  Charges charges;
  bool has_news = false;
  Charger charger(borrowing_, [&](const Consumer& consumer, const FlavorResource& slot, Day day,
                                  const Usage& usage) { charges[consumer][slot][day] += usage; });
  for (const auto& [consumer, attempts] : parts_.at(id.part)) {
    for (const auto& [name, attempt] : attempts) {
      const auto& recorded = attempt->recorded;
      if (recorded.start >= month.end || last_charged(recorded, never) < month.start) continue;
      const bool was_whole = std::ranges::binary_search(spec.also_counted, name);
      const bool is_later = !recorded.ending || recorded.ending->noted > until;
      const bool is_whole = was_whole || (recorded.ending && whole.size() < most_also_counted);
      if (is_whole && is_later) whole.insert(name);
      const auto had = counted(id, name, recorded);
      const auto next = AttemptProgress::at(recorded, is_whole ? never : until);
      if (was_whole || difference(recorded, had, next).within(month).empty()) continue;
      has_news = true;
      charger.charge(consumer, recorded, had, next, month);
    }
  }
  if (!has_news) return std::nullopt;
  spec.also_counted.assign(whole.begin(), whole.end());
  add_charges(spec, id.month, charges);
  return record;
}

std::size_t UsageLedger::tidy(Time now, Month first_kept) {
  first_kept_ = first_kept;
  auto needed_from = now - std::chrono::hours(1);
  std::multimap<Time, Ref<TrackedAttempt>> ended;
  for (std::uint32_t part = 0; part < usage_parts; ++part) {
    drop_counted(part);
    for (const auto& [consumer, attempts] : parts_.at(part)) {
      for (const auto& [name, attempt] : attempts) {
        const auto& recorded = attempt->recorded;
        for_each_gap(
            part, name, recorded, as_stored(now), [&](const RecordId& id, const auto& had, const auto& next) {
              needed_from =
                  std::min(needed_from, std::max(std::min(had.until, next.until), period_of(id.month).start));
            });
        if (recorded.ending) ended.emplace(recorded.ending->at, attempt);
      }
    }
  }
  borrowing_.forget_before(needed_from);
  const auto surplus = ended.size() - std::min(ended.size(), most_uncounted);
  for (; ended.size() > most_uncounted; ended.erase(ended.begin())) remove(*ended.begin()->second);
  return surplus;
}

}  // namespace oncue
