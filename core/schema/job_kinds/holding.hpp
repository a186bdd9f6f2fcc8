#pragma once

#include "core/schema/admission.hpp"

namespace oncue {

/// Gives a job or a Pod that must wait its default queue, and holds it: by suspension, by a gate, or by marking
/// the Pods that it will make. Leaves any other document alone.
void hold_for_admission(Json& document, bool is_new, const Surroundings& surroundings);

}  // namespace oncue
