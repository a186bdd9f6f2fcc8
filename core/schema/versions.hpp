#pragma once

#include "core/schema/json.hpp"

// Kueue's objects are stored, and acted on, as v1beta2. Clients and older clusters may have v1beta1.
namespace oncue {

inline constexpr auto older_api_version = "kueue.x-k8s.io/v1beta1";

/// Converts a document to `api_version` of Kueue's API, unless it has that version already. The document may be
/// partial, as in a server-side apply. Throws BadInput if it cannot be converted.
Json converted(Json document, const std::string& api_version);

}  // namespace oncue
