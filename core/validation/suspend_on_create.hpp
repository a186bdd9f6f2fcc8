#pragma once

#include "core/validation/admission.hpp"

namespace oncue {

/// Sets the JobKind's `defaults`. On a real cluster, the kind's own webhook sets them before schema validation.
void fill_kind_defaults(Json& document, const ValidationContext& context);

/// Gives a job or a Pod that must wait for admission its default queue and time limit, and keeps it from
/// starting: suspends a job, gates a Pod, or annotates a pod template so that its Pods are gated. Leaves any
/// other document alone. `before` is null for a new object.
void hold_for_admission(Json& document, const Json& before, const ValidationContext& context);

}  // namespace oncue
