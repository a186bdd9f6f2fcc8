#pragma once

#include "actors/api_server/registry.hpp"
#include "actors/api_server/route.hpp"
#include "core/model/edit.hpp"

namespace oncue {

/// Carries out a client's POST, PUT, PATCH or DELETE. Throws ApiError or BadInput.
HttpResponse write_objects(const HttpRequest& request, const Route& route, const Database& database,
                           Registry& registry, Time now);

/// Carries out a controller's edit, by the same rules. Throws ApiError.
void write_edit(const Edit& edit, const Database& database, Registry& registry);

}  // namespace oncue
