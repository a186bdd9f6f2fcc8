#pragma once

#include <set>

#include "core/schema/schema.hpp"

// The fields of a document, named as managedFields names them.
namespace oncue {

/// Such as {"f:status", "f:conditions", "k:{\"type\":\"Ready\"}", "f:reason"}. A last step of "." stands for
/// the item or the object itself.
using FieldPath = std::vector<std::string>;
using FieldPaths = std::set<FieldPath>;
/// Points into the document.
using FieldValues = std::map<FieldPath, const Json*>;

/// Every field that can have a manager: those of `status`, or else all the others.
FieldValues fields_of(const Json& document, const Type& type, bool status);

/// Also removes the objects and lists that this leaves empty.
void remove_fields(Json& document, const Type& type, const FieldPaths& paths);

FieldPaths parse_fields(const Json& tree);
Json print_fields(const FieldPaths& paths);
/// Such as `.status.conditions[{"type":"Ready"}].reason`.
std::string describe(const FieldPath& path);

}  // namespace oncue
