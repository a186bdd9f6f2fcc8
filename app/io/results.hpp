#pragma once

#include "core/schema/json.hpp"
#include "core/simulation/traces/playback.hpp"

namespace oncue {

/// One simulation: the names of the manifests and Configuration that it used, and its results.
struct Run {
  std::string policy;
  Playback playback;
};

/// A whole number where it can be.
Json in_seconds(std::optional<Duration> span);
Json queues_json(const Playback& playback);

/// As "json", as "csv" or else as a table. There is one run, or a second to compare with.
void print_results(const std::vector<Run>& runs, const std::string& format);

}  // namespace oncue
