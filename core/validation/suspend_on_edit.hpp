#pragma once

#include "core/validation/admission.hpp"

namespace oncue {

/// Keeps a queued job suspended if anyone but oncue resumes it, and suspends a running job that is made larger.
/// The job controller would stop it too, but only after the job's own controller had created Pods without
/// quota.
///
/// Manifests often say `suspend: true` so that the job waits at first. So an apply never suspends a running job
/// through that field.
void hold_edited_job(Json& document, const Json& before, const ValidationContext& context);

}  // namespace oncue
