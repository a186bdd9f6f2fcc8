#pragma once

#include "app/io/comparison.hpp"

namespace oncue {

/// `format` is "json", "csv", or empty for tables.
void print_results(const PolicyComparison& comparison, const std::string& format);

/// A whole number where that is exact. Null for an empty span.
Json in_seconds(std::optional<Duration> span);

}  // namespace oncue
