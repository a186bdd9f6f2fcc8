#pragma once

#include "core/schema/schema.hpp"

namespace oncue {

/// Reads a request body in Kubernetes' protobuf envelope, by the field numbers of `type`. A number that the
/// schema lacks gets a warning, unless its value is empty. Throws BadInput.
Json parse_protobuf(const std::string& body, const Type& type, std::vector<std::string>& warnings);

}  // namespace oncue
