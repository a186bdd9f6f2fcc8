#pragma once

#include "core/quota/footprint.hpp"

namespace oncue {

/// Gives `pod` what the API server would add to a Pod made from it: requests for its limits, LimitRange
/// defaults, and its RuntimeClass's overhead, node selector and tolerations. If such a Pod would be refused, it
/// still adds them all, and returns why. A Pod that has these already stays as it is.
std::optional<Unmeasurable> apply_pod_defaults(PodSpec& pod, const std::string& namespace_name,
                                               const FootprintInputs& inputs);

}  // namespace oncue
