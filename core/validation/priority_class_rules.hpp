#pragma once

#include "core/validation/admission.hpp"

namespace oncue {

/// Refuses a job, a Pod or a Workload without an owner, if it names a priority class that its queue's
/// `oncue/priority-classes` lacks. An edit is refused only if it changes the queue, or adds such a class.
/// `before` is null for a new object.
void check_priority_classes(const Json& document, const Json& before, const ValidationContext& context,
                            Findings& findings);

}  // namespace oncue
