#pragma once

#include "actors/api_server/database.hpp"

namespace oncue {

/// The scale subresource of an object whose kind has one.
Json scale_of(const Stored& stored);
/// The object's document, with `spec.replicas` and the resourceVersion taken from `scale`.
Json scaled(const Stored& stored, const Json& scale);

}  // namespace oncue
