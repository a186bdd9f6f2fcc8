#pragma once

#include "actors/api_server/route.hpp"

namespace oncue {

/// Answers a get or a list. The database must have nothing uncommitted. Every page of a list shows the
/// resourceVersion of the first page. Throws ApiError.
HttpResponse read_objects(const HttpRequest& request, const Route& route, const Database& database, Time now);

}  // namespace oncue
