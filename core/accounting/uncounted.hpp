#pragma once

#include "core/accounting/borrowing.hpp"

// What a record still lacks of one attempt.
//
// A record has counted an attempt as its Workload showed it at `countedUntil`: with the steps and the ending
// that were noted by then and, if no ending was, as running until then. So the record and the Workload are
// enough to tell what is left, and an accountant that starts again counts nothing twice.
namespace oncue {

/// How much of an attempt was known at some instant, or is counted.
struct AttemptProgress {
  std::size_t steps = 0;
  Time until;
  bool lost = false;

  /// With `never`, all of an attempt that has ended.
  static AttemptProgress at(const RecordedAttempt& attempt, Time instant);
};

/// The time over which the two differ. It may be empty.
Period difference(const RecordedAttempt& attempt, const AttemptProgress& counted, const AttemptProgress& next);

/// Works out the charges that take attempts from one progress to another.
class Charger {
 public:
  Charger(const BorrowingHistory& borrowing, UsageVisitor visit)
      : borrowing_(borrowing), visit_(std::move(visit)) {}

  /// Only for the days in `days`.
  void charge(const Consumer& consumer, const RecordedAttempt& attempt, const AttemptProgress& counted,
              const AttemptProgress& next, const Period& days);

 private:
  const BorrowingHistory::Curve& curve(const std::string& queue, const FlavorResource& slot);

  const BorrowingHistory& borrowing_;
  UsageVisitor visit_;
  std::map<std::string, std::map<FlavorResource, BorrowingHistory::Curve>> curves_;
};

/// All the resource-seconds of an attempt that has ended.
FlavorAmounts total_of(const RecordedAttempt& attempt);

}  // namespace oncue
