#pragma once

#include "core/validation/admission.hpp"

// What `oncue/default-time-limit` and `oncue/max-time-limit` do to jobs, Pods and Workloads that no job owns,
// and what only an operator may do to a time limit. `before` is null for a new object.
namespace oncue {

/// For a job or a Pod that waits for admission. The limit goes into its label, because Kueue would erase one
/// that only its Workload had. On an edit it is set only if the label was removed, or the queue changed.
void give_default_time_limit(Json& document, const Json& before, const ValidationContext& context);
void give_workload_default_time_limit(Json& document, const ValidationContext& context);

/// For an object of any kind.
void check_time_limit(const Json& document, const Json& before, const ValidationContext& context,
                      Findings& findings);

/// Refuses a write that lets a Workload or a running Job outlast the limit that promises were made by.
void refuse_extension(const Json& document, const Json& before, const ValidationContext& context,
                      Findings& findings);

}  // namespace oncue
