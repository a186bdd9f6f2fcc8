#pragma once

#include "core/quota/resize.hpp"
#include "core/validation/admission.hpp"

// The webhooks' handlers, which apply the same rules as the embedded API server. Each takes and returns a whole
// AdmissionReview or ConversionReview.
namespace oncue {

/// Gives a job or a Pod its default queue, suspends or gates it if it must wait for admission, and records its
/// user.
Json mutating_review(const Json& review, const ValidationContext& context);
Json validating_review(const Json& review, const ValidationContext& context, const QuotaView& quota);
/// For a write by someone who may not edit ClusterQueues. The API server works that out, and sends no other.
Json tenant_review(const Json& review, const ValidationContext& context);
Json conversion_review(const Json& review);

/// Whether the write in an AdmissionReview is an apply, and of which kind.
Apply kind_of_apply(const Json& review);

}  // namespace oncue
