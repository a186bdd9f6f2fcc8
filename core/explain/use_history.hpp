#pragma once

#include "core/model/accounting.hpp"
#include "core/quota/catalog.hpp"

namespace oncue {

/// What holds from `time` until the next sample.
struct UseSample {
  Time time;
  double used = 0;
  double quota = 0;

  bool operator==(const UseSample&) const = default;
};

using UseSeries = std::map<FlavorResource, std::vector<UseSample>>;

/// Each ClusterQueue's use and nominal quota over the last week, as far as they were seen. A series has a
/// bounded size: its older samples are merged, each pair into their mean over time.
class UseHistory {
 public:
  static constexpr std::size_t most_samples = 240;

  void observe(const Change& change, Time now);
  /// For a cohort, the sum of what is below it now, and of the Cohorts' own quotas.
  UseSeries of(const Subject& subject, const Catalog& catalog) const;

 private:
  std::map<Subject, UseSeries> series_;
};

}  // namespace oncue
