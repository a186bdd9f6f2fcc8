#pragma once

#include <span>

#include "core/scheduling/cohort_forest.hpp"
#include "core/scheduling/preemption/victims.hpp"

namespace oncue {

/// When the reservation's quota is free at the latest. It may lie in the past, and is `never` if nothing limits
/// it.
Time end_of(const Reservation& reservation, Time now);

/// When the evictions under way in a tree are over at the latest.
Time evictions_end(const CohortTree& tree, Time now);

/// For as long as it lives, some running workloads are neither in the `planned` ledgers nor candidates for
/// preemption.
class Absence {
 public:
  explicit Absence(const Victims& absent);
  Absence(const Absence&) = delete;
  Absence& operator=(const Absence&) = delete;
  ~Absence();

 private:
  const Victims& absent_;
};

/// Makes a tree's `planned` ledger, and that of the nodes, show some later time: without the workloads that
/// have reached their limits by then. It puts them back when it is destroyed.
class Timeline {
 public:
  struct End {
    Time time;
    Reservation* reservation = nullptr;
    Reservation::State state = Reservation::State::Reserved;
  };

  /// It has the tree's reservations and, if the tree places pods, those of other trees that are on nodes.
  Timeline(CohortTree& tree, CohortForest& forest, Time now);
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  void move_to(Time time);

  /// Both are sorted by time.
  std::span<const End> all() const { return ends_; }
  std::span<const End> past() const { return all().first(past_); }

 private:
  void set_planned(Reservation& reservation, bool planned);

  CohortTree& tree_;
  std::vector<End> ends_;
  std::size_t past_ = 0;
};

}  // namespace oncue
