#pragma once

#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

// Kinds that a CustomResourceDefinition adds.
namespace oncue {

inline constexpr std::string_view definition_kind = "CustomResourceDefinition";
/// It has no type in core/model, so that no controller can read one.
inline constexpr std::string_view secret_kind = "Secret";

/// The `Kind::name` for a kind in `api_version`. oncue tells kinds apart by name, but a store may hold another
/// group's Budget, Secret or the like from before oncue had its own. Such a kind is known as, say,
/// "Budget.example.com".
std::string qualified_kind(std::string_view api_version, const std::string& kind);
/// The name that clients know the kind by.
inline std::string api_name(const Kind& kind) { return kind.name.substr(0, kind.name.find('.')); }

/// The kind in its stored version. The definition must have passed `check_definition`.
Kind kind_defined_by(const Json& definition);
/// Gives a kind whose CustomResourceDefinition is unknown a type that accepts any spec and status.
Kind without_schema(Kind kind);
/// `definition` must have passed `conform`. `before` is null for a new one.
void check_definition(const Json& definition, const Json& before, Findings& findings);
/// A status whose conditions `NamesAccepted` and `Established` are True.
Json status_of_definition(const Json& definition);

}  // namespace oncue
