#pragma once

#include "core/schema/schema.hpp"

// What the OpenAPI documents and the CustomResourceDefinitions have in common.
namespace oncue {

Json scalar_schema(Scalar scalar);
/// The schema of a whole field, which may be a list or a map, given the `schema` of one value.
Json shaped_schema(const Field& field, Json schema, bool built_in);

}  // namespace oncue
