#pragma once

#include "core/validation/admission.hpp"

namespace oncue {

/// Warns of names in a Budget or in `oncue/max-per-user` that match nothing, since a misspelt one would leave
/// work unlimited. `before` is null for a new object.
void warn_about_limits(const Object& object, const Object* before, const ValidationContext& context,
                       Findings& findings);

/// Refuses an edit of a Workload or a Job that lets running work go on for longer than its Budgets have room
/// for, by their status. Accepts any other edit.
void check_extension(const Object& object, const Object& before, const ValidationContext& context,
                     Findings& findings);

}  // namespace oncue
