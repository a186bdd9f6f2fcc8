#pragma once

#include "core/explain/explanation.hpp"

namespace oncue {

struct Paragraph {
  std::string heading;
  std::vector<std::string> lines;
};

/// An explanation in plain words, for the terminal and the dashboard alike.
std::vector<Paragraph> in_words(const Explanation& explanation, const ClusterView& view, Time now);

/// Such as "1h30m" or "2d4h": the two largest units.
std::string format_span(Duration span);
/// The time, and how far off it is.
std::string format_upcoming(Time time, Time now);

}  // namespace oncue
