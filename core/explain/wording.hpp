#pragma once

#include "core/explain/summary.hpp"

namespace oncue {

struct Paragraph {
  std::string heading;
  std::vector<std::string> lines;
};

/// An explanation in plain words, for the terminal and the dashboard alike. It begins with its `Summary`.
std::vector<Paragraph> in_words(const Explanation& explanation, const Naming& naming, Time now);

/// What `Forecast::start` rests on.
std::vector<std::string> assumptions_of(const Explanation& explanation);

}  // namespace oncue
