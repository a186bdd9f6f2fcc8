#pragma once

#include <prometheus/registry.h>

#include "core/schema/json.hpp"
#include "core/shadow/comparison.hpp"

// The report of shadow mode, for the dashboard and for Prometheus.
namespace oncue {

/// The verdict, and the differences: lasting ones first, and among those the ones that still hold.
Json report_of(const Comparison& comparison, Time now);

/// `leads` are those since the last call.
void export_metrics(const Comparison& comparison, const std::vector<Duration>& leads,
                    prometheus::Registry& registry);

}  // namespace oncue
