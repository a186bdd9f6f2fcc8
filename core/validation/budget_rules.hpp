#pragma once

#include "core/model/accounting.hpp"
#include "core/validation/admission.hpp"

namespace oncue {

/// Warns of names that match nothing, since a misspelt one would leave work unlimited.
void warn_about_budget(const BudgetSpec& budget, const ValidationContext& context, Findings& findings);
void warn_about_user_limit(const ClusterQueue& queue, Findings& findings);

/// Refuses an edit of a Workload or a Job that lets running work go on for longer than its Budgets have room
/// for, by their status. Accepts any other edit.
void check_extension(const Object& object, const Object& before, const ValidationContext& context,
                     Findings& findings);

}  // namespace oncue
