#pragma once

#include <set>

#include "core/accounting/attempt_log.hpp"
#include "core/accounting/uncounted.hpp"
#include "core/accounting/usage_records.hpp"

namespace oncue {

/// The stored UsageRecords, and the attempts that they do not wholly have yet. It answers for both together,
/// and gives the accountant the next version of a record. It never assumes that a write has happened: it knows
/// only the records that it is shown.
class UsageLedger {
 public:
  static std::vector<std::string_view> kinds();

  /// The first call must have every object of those kinds. Returns what has changed, without the attempts that
  /// were counted before that.
  std::vector<AttemptChange> observe(const std::vector<Change>& changes, Time now);

  /// Visits all usage on the days of `days`, up to `now`.
  void visit(const Period& days, Time now, const ConsumerFilter& wanted, const UsageVisitor& visitor) const;
  void visit_running(const ConsumerFilter& wanted,
                     const std::function<void(const TrackedAttempt&)>& visitor) const;
  /// It may be used until the ledger next changes.
  Charger charger(UsageVisitor visitor) const { return {borrowing_, std::move(visitor)}; }

  /// The records that lack something of this attempt.
  std::vector<RecordId> records_lacking(const TrackedAttempt& attempt, Time now) const;
  /// The same for all attempts of a Workload. Empty if the ledger has not seen that version of it yet.
  std::optional<std::vector<RecordId>> records_lacking(const Key& workload, const std::string& uid,
                                                       Version version, Time now) const;
  /// The records that lack something which was noted by `until`.
  std::set<RecordId> records_behind(Time until) const;

  /// The record with all that was noted by `until`, and with the attempts that have ended since. Empty if that
  /// adds nothing. It has the stored record's metadata, if there is one.
  std::optional<UsageRecord> next_record(const RecordId& id, Time until) const;
  const std::map<RecordId, Ref<UsageRecord>>& records() const { return records_; }

  /// Drops what is no longer needed, and counts nothing more for the months before `first_kept`. Returns the
  /// number of ended attempts that it had to drop uncounted, because no record has been written for long.
  std::size_t tidy(Time now, Month first_kept);

 private:
  /// By `attempt_id`.
  using Attempts = std::map<std::string, Ref<TrackedAttempt>>;
  using Part = std::map<Consumer, Attempts>;

  void follow_queue(const Change& change, Time since);
  void take(const AttemptChange& change);
  void remove(const TrackedAttempt& attempt);
  AttemptProgress counted(const RecordId& id, const std::string& attempt_name,
                          const RecordedAttempt& attempt) const;
  /// Calls `visit` with each record that lacks something of what was noted by `until`, and the time that it
  /// lacks.
  template <class Visit>
  void for_each_gap(std::uint32_t part, const std::string& attempt_name, const RecordedAttempt& attempt,
                    Time until, Visit visit) const;
  bool is_needed(std::uint32_t part, const std::string& attempt_name, const RecordedAttempt& attempt) const;
  void drop_counted(std::uint32_t part);

  AttemptLog log_;
  BorrowingHistory borrowing_;
  Objects<ClusterQueue> queues_;
  std::map<RecordId, Ref<UsageRecord>> records_;
  std::array<Part, usage_parts> parts_;
  /// The same attempts, by `attempt_id`, which begins with the Workload's UID.
  Attempts attempts_;
  Month first_kept_ = month_of(Time{});
  bool synced_ = false;
};

/// The records of this month and the 13 before it are kept.
inline Month first_kept_month(Time now) { return month_of(now) - std::chrono::months(13); }

}  // namespace oncue
