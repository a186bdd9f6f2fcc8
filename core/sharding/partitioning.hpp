#pragma once

#include "core/quota/catalog.hpp"
#include "core/sharding/shard.hpp"

// Which part of a role each object belongs to.
namespace oncue {

/// On the root of a cohort tree: the number of the scheduler that is to own it.
inline constexpr auto scheduler_label = "oncue/scheduler";

/// The scheduler of each queue, cohort, flavor, topology and check.
using Partitioning = std::map<Subject, std::uint32_t>;

/// Empty unless it is a ClusterQueue that exists, or a cohort.
std::optional<Subject> root_of(const Catalog& catalog, const Subject& member);

/// A cohort tree goes whole to one scheduler. The first has all that trees can share: the flavors, topologies
/// and checks, and so also each tree that places pods on nodes or uses a flavor that is on hold.
Partitioning partition(const Catalog& catalog, std::uint32_t schedulers);

/// What a scheduler must be told of the change from one division to another.
Reassignment reassignment(std::uint32_t scheduler, const Partitioning& before, const Partitioning& after);

std::uint32_t part_of(const Key& key, std::uint32_t parts);

/// The news as one part of the workload or job controller is to hear it, if at all.
std::optional<Change> as_heard_in(const Shard& shard, const Change& change);

}  // namespace oncue
