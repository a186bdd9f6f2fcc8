#pragma once

#include "core/model/nodes.hpp"
#include "core/model/pod_termination.hpp"

// What a Pod says of itself.
namespace oncue {

/// Whether it was given a gate of its own, now or earlier, as the child of a suspended job is not.
bool is_managed(const Pod& pod);
/// Empty for a lone Pod.
std::string group_name(const Metadata& pod);
/// Empty unless it is a number above 0.
std::optional<std::int32_t> group_size(const Metadata& pod);
bool is_retriable(const Metadata& pod);

bool awaits_admission(const Pod& pod);
/// It has yet to be let through, and can still run.
bool is_waiting(const Pod& pod);
/// It was let through, and may be using a node. A deleted Pod counts until its termination deadline.
bool is_running(const Pod& pod, Time now);

/// Of a Pod that has nothing to do with queues: no more than its controller and what it takes of a node.
Pod reduced(const Pod& pod);
bool is_bystander(const Pod& pod);

}  // namespace oncue
