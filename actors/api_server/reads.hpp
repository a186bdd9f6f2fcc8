#pragma once

#include "actors/api_server/route.hpp"

namespace oncue {

/// Answers a get or a list from a database with nothing uncommitted. Every page of a list shows the version at
/// which the first was read. Throws ApiError.
HttpResponse read_objects(const HttpRequest& request, const Route& route, const Database& database, Time now);

}  // namespace oncue
