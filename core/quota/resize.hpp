#pragma once

#include "core/model/nodes.hpp"
#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/model/workload.hpp"

namespace oncue {

/// The stored objects that `why_resize_refused` reads.
struct QuotaView {
  Objects<Workload> workloads;
  Objects<ClusterQueue> queues;
};

/// Why an in-place resize from `before` to `pod` is refused. Empty if it is allowed. A Pod of an admitted
/// workload may grow into nominal quota of its ClusterQueue that nobody uses or has borrowed, and is then
/// charged for that. A resize cannot wait, so it never borrows or preempts.
std::optional<std::string> why_resize_refused(const Pod& pod, const Pod& before, const QuotaView& view);

}  // namespace oncue
