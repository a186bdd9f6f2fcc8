#pragma once

#include "core/model/configuration.hpp"
#include "core/model/queues.hpp"

namespace oncue {

// Admission fair sharing: a LocalQueue's past use is an average that decays with a half-life.

/// Advances the average `past` to `now`, assuming that the queue used `running` all that time.
ConsumedUsage sampled(const ConsumedUsage& past, const Resources& running, Time now,
                      const AdmissionFairSharing& settings);

/// Charges one sampling interval of `requests` at admission. Otherwise one LocalQueue could get many workloads
/// admitted before the next sample raised its usage.
void add_entry_penalty(ConsumedUsage& usage, const Resources& requests, const AdmissionFairSharing& settings);

/// One number to compare. The queue with the least goes first.
double weighted_usage(const ConsumedUsage& usage, Quantity queue_weight, const AdmissionFairSharing& settings);

}  // namespace oncue
