#pragma once

#include <deque>

#include "core/model/flavor_problem.hpp"
#include "core/quota/budgets.hpp"
#include "core/quota/workload_state.hpp"
#include "core/scheduling/limits/thresholds.hpp"

namespace oncue {

/// What a workload holds, since it got its quota or last changed its size.
struct Holding {
  Ticket ticket;
  Consumer consumer;
  /// The cohorts above its ClusterQueue.
  std::vector<std::string> cohorts;
  FlavorAmounts amounts;
  Time since;
  bool was_resized = false;
  std::optional<Duration> limit;
  std::optional<Time> admitted_at;

  /// Empty if it has no time limit.
  std::optional<Time> end(Time now) const {
    return limit ? std::optional(admitted_at.value_or(now) + *limit) : std::nullopt;
  }
};

/// The holdings that have ended lately, oldest first. It has all that ended after `complete_from`.
struct PastHoldings {
  std::deque<std::pair<Holding, Time>> ended;
  Time complete_from;
};

/// One Budget, as the scheduler keeps it. The accountant's status says what was spent up to some instant. The
/// account adds what the scheduler itself has seen since, so it never waits for a write and is never behind.
class BudgetAccount {
 public:
  explicit BudgetAccount(Ref<Budget> budget) : budget_(std::move(budget)) {}

  const Budget& budget() const { return *budget_; }
  bool counts(const Holding& holding) const { return covers(budget_->spec, holding.consumer, holding.cohorts); }
  /// False until a status, or the start of a period, falls within the time that the scheduler knows of.
  bool is_known() const { return base_.has_value(); }

  /// Takes the Budget's latest status, and moves on to the period of `now`. With `trusts_status`, any status
  /// will do, and a missing one means that nothing is spent.
  void update(Ref<Budget> budget, const PastHoldings& past, bool trusts_status, Time now);

  /// The holding must stay where it is until it is removed. `ended` is empty if it will be added again.
  void add(const Holding& holding);
  void remove(const Holding& holding, std::optional<Time> ended);

  /// Why a workload that holds `amounts` for `limit` would not fit. Empty if it would.
  std::optional<reason::OverBudget> refusal(const Resources& amounts, std::optional<Duration> limit,
                                            const std::string& queue, Time now);
  /// Adds the ClusterQueues that might get another answer now.
  void collect_changed(Time now, std::set<std::string>& queues);

  /// Whether it has hours left, after all that the present holdings may still use.
  bool has_room(Time now);
  /// The workloads that the budget wants stopped.
  std::set<Key> to_stop(Time now);
  /// When one of the answers changes by itself.
  std::optional<Time> next_change(Time now);

  Thresholds thresholds;

 private:
  struct Totals {
    Time at;
    /// Of the present holdings: what they have used since `base_`, and may still use.
    Resources used;
    Resources committed;
    Resources rate;
  };

  void rebase(Time base, Resources spent, const PastHoldings& past);
  void count(const Holding& holding, int sign);
  const Totals& totals(Time now);
  Quantity unspent(const std::string& resource, Time now);
  Quantity remaining(const std::string& resource, Time now);
  Period counted_span() const { return {std::max(base_.value_or(never), period_.start), period_.end}; }

  Ref<Budget> budget_;
  Period period_;
  std::optional<Time> base_;
  /// Up to `base_`, and by the holdings that have ended since.
  Resources spent_;
  std::map<const Holding*, Resources> holdings_;
  std::optional<Totals> totals_;
  bool has_new_terms_ = false;
};

}  // namespace oncue
