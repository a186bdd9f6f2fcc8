#pragma once

#include "core/schema/schema.hpp"

namespace oncue {

/// The kinds that a cluster has only once oncue's definitions are installed.
std::vector<const Kind*> custom_kinds();

/// The CustomResourceDefinition of a kind, without a conversion.
Json definition_of(const Kind& kind);
/// Whether its versions differ in more than their names.
bool needs_conversion(const Kind& kind);

/// `definition`, with each version and field of `other` that it lacks.
Json united(Json definition, const Json& other);

}  // namespace oncue
