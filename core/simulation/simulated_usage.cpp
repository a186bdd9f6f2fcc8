#include "core/simulation/simulated_usage.hpp"

namespace oncue {

SimulatedUsage::SimulatedUsage(Time begin) : earliest_(begin) { ledger_.observe({}, begin); }

void SimulatedUsage::observe(const Change& change, Time now) {
  // Bounds the memory for attempts that no record has yet.
  constexpr std::size_t attempts_between_writes = 2000;
  for (const auto& [before, after] : ledger_.observe({change}, now)) {
    earliest_ = std::min(earliest_, after->recorded.start);
    if (after->recorded.ending && ++ended_ % attempts_between_writes == 0) write_records(now);
  }
}

void SimulatedUsage::write_records(Time now) {
  const auto until = now - counting_lag;
  std::vector<Change> written;
  for (const auto& id : ledger_.records_behind(until)) {
    if (auto record = ledger_.next_record(id, until)) written.push_back({share(std::move(*record))});
  }
  ledger_.observe(written, now);
  ledger_.tidy(now, month_of(earliest_));
}

UsageReport SimulatedUsage::report(std::vector<Dimension> by, const Objects<ResourceFlavor>& flavors,
                                   Time now) const {
  return report_usage(ledger_, {{day_of(earliest_), period_of(day_of(now)).end}, std::move(by)}, flavors, now);
}

}  // namespace oncue
