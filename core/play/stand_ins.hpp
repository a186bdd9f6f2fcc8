#pragma once

#include "core/model/checks.hpp"
#include "core/model/edit.hpp"
#include "core/model/job.hpp"

// What a cluster's Job controller, nodes and autoscaler would do, for `--play` and for simulations.
namespace oncue {

/// Annotations of a Job, each a duration. Without a run time it runs until it is stopped.
inline constexpr auto run_time_annotation = "play.oncue/run-time";
inline constexpr auto start_time_annotation = "play.oncue/start-time";
inline constexpr auto stop_time_annotation = "play.oncue/stop-time";
/// Parameters of a ProvisioningRequest: a duration, a number from 0 to 1, and how many attempts fail for
/// certain.
inline constexpr auto delay_parameter = "playDelay";
inline constexpr auto failure_rate_parameter = "playFailureRate";
inline constexpr auto failures_parameter = "playFirstFailures";

struct Act {
  std::optional<StandInEdit> edit;
  std::optional<Time> review_at;
};

/// `since` is when the Job was last suspended or resumed.
Act play_job(const Job& job, Time since, Time now);

/// Whether a request fails follows from its UID, so a seeded run repeats.
Act play_request(const ProvisioningRequest& request, Time now);

}  // namespace oncue
