#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace oncue::test {

struct SimulationResult {
  /// The invariant that failed, if one did.
  std::optional<std::string> violation;
  /// A line for each thing that a user did, each decision and each stored write.
  std::string trace;
  std::map<std::string, std::int64_t> counters;
};

/// Runs the real actors on virtual time, against random queues, jobs, edits, faults and restarts, and in a
/// random order of delivery. All of it follows from the seed.
SimulationResult simulate(std::uint64_t seed);

}  // namespace oncue::test
