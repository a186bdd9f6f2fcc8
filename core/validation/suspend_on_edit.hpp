#pragma once

#include "core/validation/admission.hpp"

namespace oncue {

/// Keeps a queued job suspended that anyone but oncue resumes, and suspends one that is made larger while it
/// runs. The job controller would stop it too, but only after the job's own controller had made Pods that no
/// quota covers.
///
/// Manifests often say `suspend: true`, to be held at first. So an apply does not suspend a job that runs.
void hold_edited_job(Json& document, const Json& before, const Surroundings& surroundings);

}  // namespace oncue
