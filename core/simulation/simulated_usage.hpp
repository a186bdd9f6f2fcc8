#pragma once

#include "core/accounting/usage_report.hpp"

namespace oncue {

/// Stands in for the accountant in a simulation. It keeps the same records, in memory.
class SimulatedUsage {
 public:
  explicit SimulatedUsage(Time begin);

  void observe(const Change& change, Time now);
  /// A workload that was running at the start counts from its reservation.
  UsageReport report(std::vector<Dimension> by, const Objects<ResourceFlavor>& flavors, Time now) const;

 private:
  void write_records(Time now);

  UsageLedger ledger_;
  Time earliest_;
  std::size_t ended_ = 0;
};

}  // namespace oncue
