#pragma once

#include "core/explain/idle_cluster.hpp"
#include "core/explain/shortfalls.hpp"

namespace oncue {

/// A reason as a clause for the person who submitted the job, where `describe` has Kueue's phrases. `outlooks`
/// supplies amounts, and may be empty. The reason must name no other workload.
std::string in_plain_words(const PendingReason& why, const ClusterView& view, const Footprint& footprint,
                           const std::vector<FlavorOutlook>& outlooks);

/// What each flavor lacks, as one clause. Empty if none lacks quota.
std::string lack_of_quota(const std::vector<FlavorOutlook>& outlooks);

/// Empty if it would fit some day.
std::string why_it_never_fits(const IdleOutlook& outlook, const ClusterView& view, const Footprint& footprint);

}  // namespace oncue
