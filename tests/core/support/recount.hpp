#pragma once

#include "core/model/all_kinds.hpp"

namespace oncue::test {

inline bool holds_quota(const Workload& workload) {
  return workload.status.reserved() && !workload.status.finished();
}

/// Quota usage recomputed from the stored objects in the plainest way, as an oracle. It shares no code with
/// `Ledger`.
struct Recount {
  const Objects<ClusterQueue>& queues;
  const Objects<Cohort>& cohorts;
  /// By ClusterQueue, then by flavor.
  std::map<std::string, std::map<std::string, Resources>> usage;

  void add(const Admission& admission);
  /// Whether the queue could take that much more without any limit being exceeded.
  bool has_room(const std::string& queue, const std::string& flavor, const Resources& amounts) const;
  /// Whether the queue's tree is already beyond a limit in that flavor, as it can be once quota was cut.
  bool is_overdrawn(const std::string& queue, const std::string& flavor, const Resources& amounts) const;
  std::string root_of(const std::string& queue) const;
};

}  // namespace oncue::test
