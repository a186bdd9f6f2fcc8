#pragma once

#include "core/shadow/comparison.hpp"

namespace oncue::test {

/// Runs shadow mode beside oncue's own controllers. At rest they have done all that they would do, so it must
/// find no workload to admit, and no job that a take-over would stop.
class ShadowAuditor {
 public:
  explicit ShadowAuditor(const Configuration& configuration) : comparison_(configuration, {}, Seconds(30)) {}

  void observe(const Change& change, Time now) { comparison_.observe({change}, now); }
  /// Throws Violation.
  void check_at_rest(Time now);

 private:
  Comparison comparison_;
};

}  // namespace oncue::test
