#pragma once

#include "core/model/queue_lineage.hpp"

// What annotations on a ClusterQueue, or on a Cohort above it, allow the jobs in it. An empty value turns off
// an inherited one, and one that cannot be read counts as empty.
namespace oncue {

/// `oncue/priority-classes`: the only classes that a job may name. Empty if it may name any.
std::vector<std::string> allowed_priority_classes(const QueueLineage& lineage);
/// `oncue/max-per-user`: the most that one user's workloads may hold in the ClusterQueue at once.
Resources max_per_user(const QueueLineage& lineage);

/// The items of a list such as "low, normal", without the spaces around them.
std::vector<std::string> comma_separated(std::string_view text);
/// Reads "cpu=64, example.com/gpu=8". Empty if it is not written so, or names a resource twice.
std::optional<Labels> parse_assignments(std::string_view text);
std::optional<Resources> parse_amounts(std::string_view text);

}  // namespace oncue
