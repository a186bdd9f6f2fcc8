#pragma once

#include "core/flavors/sync_inputs.hpp"

namespace oncue::test {

/// The invariants of placement and of the flavor syncer, worked out from what is stored. Throws Violation.
class SiteAuditor {
 public:
  explicit SiteAuditor(const Objects<Workload>& workloads) : workloads_(workloads) {}

  /// Takes every change, in order, once the workloads have it.
  void check(const Change& change);
  void check_at_rest() const;

  /// Whether a pod set that has the quota could also be placed on the flavor's Nodes.
  bool has_room(const std::string& flavor, const Workload& workload, std::int32_t pods) const;
  const Labels& labels_of(const std::string& flavor) const {
    return seen_.flavors.at({.name = flavor})->spec.node_labels;
  }
  /// How often a flavor and a topology were deleted to be replaced, and whether racks and ports came up.
  const std::map<std::string, std::int64_t>& counters() const { return counters_; }

 private:
  struct Taken {
    Quantity cores;
    int ports = 0;
  };

  /// What the topology assignments use, by host or by rack, whichever they name. With `flavor`, only in that
  /// flavor.
  std::map<std::string, Taken> placed(const std::string& flavor = "") const;
  /// What the Pods use, by Node. A Pod that is not yet bound counts under its rack.
  std::map<std::string, Taken> bound() const;
  std::int64_t most_in_one_domain(const ResourceFlavor& flavor, const Workload& workload,
                                  const std::map<std::string, Taken>& taken) const;
  void check_room(const std::string& domain, const Metadata& workload) const;
  bool is_used(const std::string& flavor, bool placed_only = false) const;
  void check_placement(const Workload& workload) const;
  void check_removal(const Change& change);
  void check_pods(const Workload& workload) const;

  const Objects<Workload>& workloads_;
  SyncInputs seen_;
  Objects<Pod> pods_;
  std::map<std::string, std::int64_t> counters_;
};

}  // namespace oncue::test
