#pragma once

#include "core/accounting/usage.hpp"
#include "core/lifecycle/quota_history.hpp"
#include "core/model/queues.hpp"

namespace oncue {

/// Each ClusterQueue's usage and nominal quota over the recent past. At any instant, what a queue in a cohort
/// holds above that quota is borrowed, by all its workloads in proportion to their size.
class BorrowingHistory {
 public:
  /// The share of one queue's usage of one resource that was borrowed, over time.
  class Curve {
   public:
    /// The borrowed part of `amount`, held throughout `period`, in resource-seconds.
    Quantity borrowed(Quantity amount, const Period& period) const;

   private:
    friend BorrowingHistory;

    struct Point {
      Time time;
      /// The integral of the share up to `time`, and the share from then on.
      double before = 0;
      double share = 0;
    };

    double integral(Time time) const;

    std::vector<Point> points_;
  };

  /// `sign` is 1 to add the attempt, and -1 to take it out again.
  void count(const RecordedAttempt& attempt, int sign);
  /// `queue` is null once it is deleted.
  void set_quota(const std::string& name, const ClusterQueue* queue, Time now);
  /// Curves are then right only from `time` on.
  void forget_before(Time time);

  Curve curve(const std::string& queue, const FlavorResource& slot) const;

 private:
  struct Step {
    Quantity usage_change;
    std::optional<Quantity> quota;
  };
  using Steps = std::map<Time, Step>;

  std::map<std::string, std::map<FlavorResource, Steps>> queues_;
  Time forgotten_before_;
};

/// Empty unless the queue is in a cohort, since only then can it borrow.
FlavorAmounts borrowing_thresholds(const ClusterQueue& queue);

}  // namespace oncue
