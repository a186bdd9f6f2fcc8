#pragma once

#include "core/quota/catalog.hpp"
#include "core/simulation/traces/trace.hpp"

namespace oncue {

/// Leads a trace to the queues that there are, and notes what that took. With `only_queue`, every job goes to
/// the LocalQueue of that name. Throws BadInput, which names the line.
Trace fitted(Trace trace, const Catalog& catalog, const std::string& only_queue);

}  // namespace oncue
