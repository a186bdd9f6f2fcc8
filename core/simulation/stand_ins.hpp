#pragma once

#include "core/model/checks.hpp"
#include "core/model/edit.hpp"
#include "core/model/job.hpp"
#include "core/model/names.hpp"

// What a cluster's Job controller, nodes and autoscaler would do, for `--play` and for simulations.
namespace oncue {

/// Parameters of a ProvisioningRequest: a duration, a number from 0 to 1, and how many attempts fail for
/// certain.
inline constexpr auto delay_parameter = "playDelay";
inline constexpr auto failure_rate_parameter = "playFailureRate";
inline constexpr auto failures_parameter = "playFirstFailures";

struct Act {
  std::optional<StandInEdit> edit;
  std::optional<Time> reconcile_at;
};

/// Tells which of the times in an object's annotations are over, and when the next that was asked for is.
class Stopwatch {
 public:
  /// `since` is when the object was last held or let go.
  Stopwatch(const Metadata& object, Time since, Time now)
      : annotations_(object.annotations), since_(since), now_(now) {}

  bool has_started() { return is_over(span(names::start_time_annotation)); }
  bool has_run();
  bool has_stopped() { return is_over(span(names::stop_time_annotation)); }

  std::optional<Time> reconcile_at;

 private:
  Duration span(const char* annotation) const;
  bool is_over(Duration length);

  const Labels& annotations_;
  Time since_;
  Time now_;
};

/// `since` is when the Job was last suspended or resumed.
Act play_job(const Job& job, Time since, Time now);

/// Whether a request fails follows from its UID, so a seeded run repeats.
Act play_request(const ProvisioningRequest& request, Time now);

}  // namespace oncue
