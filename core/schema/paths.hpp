#pragma once

#include "core/model/metadata.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

/// Such as "/apis/batch/v1".
std::string group_version_path(const Kind& kind);
/// The path of an object or, without a name, of its collection.
std::string path_of(const Kind& kind, const Key& key);
Key key_in(const Json& document);
/// For a value in a query.
std::string percent_encoded(std::string_view text);

}  // namespace oncue
