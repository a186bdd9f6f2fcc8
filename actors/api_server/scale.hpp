#pragma once

#include "actors/api_server/database.hpp"

namespace oncue {

/// The scale subresource of an object whose kind has one.
Json scale_of(const Stored& stored);
/// The object's document, with the number and the version that `scale` gives.
Json scaled(const Stored& stored, const Json& scale);

}  // namespace oncue
