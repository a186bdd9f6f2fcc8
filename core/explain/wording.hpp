#pragma once

#include "core/explain/summary.hpp"

namespace oncue {

struct Paragraph {
  std::string heading;
  std::vector<std::string> lines;
};

/// An explanation in plain words, for the terminal and the dashboard alike. It begins with its `Summary`.
std::vector<Paragraph> in_words(const Explanation& explanation, const Naming& naming, Time now);

/// Empty if it was not preempted.
std::string preemptor_of(const Eviction& eviction, const Naming& naming);

/// What `Forecast::start` rests on.
std::vector<std::string> assumptions_of(const Explanation& explanation);

}  // namespace oncue
