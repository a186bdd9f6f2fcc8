#pragma once

#include "core/validation/admission.hpp"

namespace oncue {

/// Fills in what, on a cluster, the webhook of the job's own kind does before the schema is checked.
void fill_kind_defaults(Json& document, const Surroundings& surroundings);

/// Gives a job or a Pod that must wait its default queue, and holds it: by suspension, by a gate, or by marking
/// the Pods that it will make. Leaves any other document alone.
void hold_for_admission(Json& document, bool is_new, const Surroundings& surroundings);

}  // namespace oncue
