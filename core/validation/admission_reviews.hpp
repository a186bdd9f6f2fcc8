#pragma once

#include "core/quota/resize.hpp"
#include "core/validation/admission.hpp"

// The answers of the webhooks, by the same rules as the embedded API server has. Each takes and returns a whole
// review.
namespace oncue {

/// Gives a new Job its default queue, and suspends it if it must wait.
Json mutating_review(const Json& review, const Surroundings& surroundings);
Json validating_review(const Json& review, const Surroundings& surroundings, const QuotaView& quota);
Json conversion_review(const Json& review);

/// Whether the write in an AdmissionReview is an apply, and of which kind.
Apply kind_of_apply(const Json& review);

}  // namespace oncue
