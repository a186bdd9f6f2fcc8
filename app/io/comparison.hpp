#pragma once

#include "app/io/output.hpp"
#include "core/simulation/traces/outcome.hpp"

// The results of `oncue simulate` as tables of text, so that the terminal and the report show the same.
namespace oncue {

struct Run {
  /// The files that it came from.
  std::string policy;
  Playback playback;
  /// What was left out of the trace, or guessed.
  std::vector<std::string> warnings;
};

/// One or two runs, measured alike.
struct PolicyComparison {
  /// `periods` is the number of steps in each `UseCurve`.
  PolicyComparison(std::vector<Run> all, std::size_t periods);

  /// "A" or "B". Empty if there is one run.
  std::string mark(std::size_t run) const;

  /// A column for each run.
  Table overall() const;
  Table by_size() const;
  Table by_queue() const;
  /// The first few jobs that did not finish, each with the reason.
  std::vector<std::string> unfinished(std::size_t run) const;

  std::vector<Run> runs;
  Yardstick yardstick;
  std::vector<RunOutcome> outcomes;
};

}  // namespace oncue
