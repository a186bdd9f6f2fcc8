#pragma once

#include "core/schema/json.hpp"

// Kueue's objects are stored, and acted on, as v1beta2. Clients and older clusters may have v1beta1.
namespace oncue {

inline constexpr auto older_api_version = "kueue.x-k8s.io/v1beta1";

/// The document in another version of Kueue's API, or as it is if it has that one. It may be partial, as that
/// of an apply is. Throws BadInput if it cannot be converted.
Json converted(Json document, const std::string& api_version);

}  // namespace oncue
