#pragma once

#include "actors/api_server/route.hpp"

namespace oncue {

/// Answers a path that names no objects: health, version, discovery and OpenAPI. Throws ApiError.
HttpResponse describe_server(const Route& route);

/// The OpenAPI v3 document of one group and version.
Json openapi_document(const std::vector<const Kind*>& kinds);

}  // namespace oncue
