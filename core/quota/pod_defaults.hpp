#pragma once

#include "core/quota/footprint.hpp"

namespace oncue {

/// Gives `pod` what the API server would add to a Pod made from it: LimitRange defaults and RuntimeClass
/// overhead. Says why, if such a Pod would be refused.
std::optional<Unmeasurable> apply_pod_defaults(PodSpec& pod, const std::string& namespace_name,
                                               const FootprintInputs& inputs);

}  // namespace oncue
