#pragma once

#include "core/model/nodes.hpp"
#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/model/workload.hpp"

namespace oncue {

/// The stored objects from which a resize in place is judged.
struct QuotaView {
  Objects<Workload> workloads;
  Objects<ClusterQueue> queues;
};

/// Why a Pod of an admitted workload may not grow so. It may grow into nominal quota of its ClusterQueue that
/// nobody uses or has borrowed, and is then charged for that. A resize cannot wait, so it never borrows or
/// preempts.
std::optional<std::string> why_resize_refused(const Pod& pod, const Pod& before, const QuotaView& view);

}  // namespace oncue
