#pragma once

#include "core/model/nodes.hpp"

namespace oncue {

/// At most a century, which keeps a sum of times from overflowing.
Seconds bounded_grace(std::int64_t seconds);
Seconds grace_period(const PodSpec& pod);
/// How long after a grace period the kubelet may need to kill what is left, and to say so.
inline constexpr Seconds termination_margin{30};
/// When a deleted Pod counts as gone even if the object still exists, as on a dead node. Empty if it is not
/// being deleted.
std::optional<Time> termination_deadline(const Pod& pod);

}  // namespace oncue
