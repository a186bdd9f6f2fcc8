#pragma once

#include "core/quota/catalog.hpp"

namespace oncue::test {

/// Checks promises, minimum run times, notices and maintenance against what is stored, and throws Violation.
class TimeAuditor {
 public:
  /// With `limits_are_kept`, Pods stop in their grace period, and nobody edits jobs, queues or Nodes while work
  /// is under way. Only then must a promise hold.
  explicit TimeAuditor(bool limits_are_kept) : limits_are_kept_(limits_are_kept) {}

  void check(const Change& change, Time now);
  void check_at_rest() const;

  const std::map<std::string, std::int64_t>& counters() const { return counters_; }

 private:
  void check_preemption(const Workload& before, const Workload& after, Time now);
  void check_maintenance(const Workload& workload, Time now);
  void follow_promise(const Workload& workload, Time now);
  bool goes_before(const Workload& other, const Workload& head) const;

  bool limits_are_kept_;
  Catalog catalog_;
  Objects<Workload> workloads_;
  Objects<Node> nodes_;
  /// The first start that each waiting head was assured of.
  std::map<Key, Time> promises_;
  std::map<std::string, std::int64_t> counters_;
};

}  // namespace oncue::test
