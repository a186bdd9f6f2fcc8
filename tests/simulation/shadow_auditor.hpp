#pragma once

#include "core/shadow/comparison.hpp"

namespace oncue::test {

/// Runs shadow mode beside oncue's own controllers. Once they have restarted and come to rest, it must find no
/// workload to admit, and no job that a take-over would stop.
class ShadowAuditor {
 public:
  explicit ShadowAuditor(const Configuration& configuration) : comparison_(configuration, {}, Seconds(30)) {}

  void observe(const Change& change, Time now) { comparison_.observe({change}, now); }
  /// Makes the pending workloads arrive again in the order of a list, as they do for restarted controllers.
  void relist(const Objects<Workload>& workloads, Time now);
  /// The first difference that holds now, in words.
  std::optional<std::string> finding(Time now);

 private:
  Comparison comparison_;
};

}  // namespace oncue::test
