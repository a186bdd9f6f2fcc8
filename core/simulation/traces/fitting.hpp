#pragma once

#include "core/quota/catalog.hpp"
#include "core/simulation/traces/trace.hpp"

namespace oncue {

/// Maps a trace's queue and resource names to those in `catalog`, and records its guesses in `Trace::notes`.
/// With `only_queue`, every job goes to the LocalQueue of that name. Throws BadInput, which names the line.
Trace fitted(Trace trace, const Catalog& catalog, const std::string& only_queue);

}  // namespace oncue
