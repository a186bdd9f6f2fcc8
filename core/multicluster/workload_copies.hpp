#pragma once

#include "core/model/configuration.hpp"
#include "core/model/elastic.hpp"

// The copies of a Workload that the manager keeps on its workers.
namespace oncue {

/// How many Pods of each pod set the manager has reserved quota for.
PodSetCounts granted_counts(const Workload& original);

/// `in_kueue` is `JobOutline::pod_sets_in_kueue`.
Workload copy_of(const Workload& original, const std::vector<PodSet>& in_kueue,
                 const Configuration& configuration);

/// Whether the copy was made for this attempt of this Workload. One that Kueue made does not say, and so is.
bool is_current_copy(const Workload& copy, const Workload& original);

/// Whether a copy that no job uses yet can still be chosen. Templates are compared only by their requests,
/// because a worker may add defaults to them, and the copy would then be replaced for ever.
bool can_be_chosen(const Workload& copy, const Workload& original);

/// The copy with the changes that may be made to a Workload that holds quota, other than to its size.
Workload following(Workload copy, const Workload& original);

/// The copy with no more Pods than the original has quota for.
Workload shrunk_like(Workload copy, const Workload& original);

}  // namespace oncue
