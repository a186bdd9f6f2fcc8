#pragma once

#include "core/schema/schema.hpp"

namespace oncue {

/// The kinds that a cluster has only once oncue's CustomResourceDefinitions are installed.
std::vector<const Kind*> custom_kinds();

/// The CustomResourceDefinition of a kind, without `spec.conversion`.
Json definition_of(const Kind& kind);
/// Whether the kind's API versions differ enough to need a conversion webhook.
bool needs_conversion(const Kind& kind);

/// Returns the CustomResourceDefinition `definition`, plus each version and field that only `other` has.
Json united(Json definition, const Json& other);

}  // namespace oncue
