#pragma once

#include <prometheus/metric_family.h>
#include <prometheus/registry.h>

#include "core/model/metadata.hpp"

// Metrics under Kueue's names. `name` is given without the prefix "kueue_".
namespace oncue {

/// These have no such prefix, and no custom labels.
inline bool is_multikueue_metric(std::string_view name) { return name.starts_with("multikueue_"); }

void set_gauge(prometheus::Registry& registry, const std::string& name, const Labels& labels, double value);
void count_one(prometheus::Registry& registry, const std::string& name, const Labels& labels);
/// Adds to a histogram that has Kueue's buckets.
void observe_span(prometheus::Registry& registry, const std::string& name, const Labels& labels, Duration span);

/// By their whole names.
using MetricFamilies = std::map<std::string, prometheus::MetricFamily>;

void collect(const prometheus::Registry& registry, MetricFamilies& families);
/// The page that Prometheus reads.
std::string print_series(MetricFamilies families);

}  // namespace oncue
