#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

// Kinds that a CustomResourceDefinition adds.
namespace oncue {

inline constexpr std::string_view definition_kind = "CustomResourceDefinition";

/// The kind in its stored version. The definition must have passed `check_definition`.
Kind kind_defined_by(const Json& definition);
/// Gives a kind whose CustomResourceDefinition is unknown a type that accepts any spec and status.
Kind without_schema(Kind kind);
/// `definition` must have passed `conform`. `before` is null for a new one.
void check_definition(const Json& definition, const Json& before, Findings& findings);
/// A status whose conditions `NamesAccepted` and `Established` are True.
Json status_of_definition(const Json& definition);

}  // namespace oncue
