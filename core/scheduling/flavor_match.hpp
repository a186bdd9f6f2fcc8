#pragma once

#include "core/model/queues.hpp"
#include "core/quota/footprint.hpp"

namespace oncue {

/// Why the pods could not run on the flavor's nodes, if so. Only the label keys that the flavor sets are
/// compared: about other keys it says nothing.
std::optional<std::string> mismatch(const PodSetFootprint& pods, const ResourceFlavor& flavor);

}  // namespace oncue
