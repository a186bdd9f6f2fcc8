#pragma once

#include <vector>

#include "core/schema/json.hpp"

namespace oncue {

/// Every document of a YAML or JSON text, without the empty ones. Scalars mean what they mean to kubectl, which
/// follows YAML 1.1. Throws BadInput, with the line.
std::vector<Json> parse_yaml(const std::string& text);

/// For a text that must hold exactly one.
Json parse_yaml_document(const std::string& text);

std::string to_yaml(const Json& document);

}  // namespace oncue
