#pragma once

#include <prometheus/registry.h>

#include "core/model/metadata.hpp"

// Metrics under Kueue's names. `name` is given without the prefix "kueue_".
namespace oncue {

void set_gauge(prometheus::Registry& registry, const std::string& name, const Labels& labels, double value);
void count_one(prometheus::Registry& registry, const std::string& name, const Labels& labels);
/// Adds to a histogram that has Kueue's buckets.
void observe_span(prometheus::Registry& registry, const std::string& name, const Labels& labels, Duration span);

/// The page that Prometheus reads. Each of Kueue's series gains the label `replica_role`.
std::string print_series(const std::vector<const prometheus::Registry*>& registries,
                         const std::string& replica_role);

}  // namespace oncue
