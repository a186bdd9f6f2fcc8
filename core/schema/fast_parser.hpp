#pragma once

#include <simdjson.h>

#include "core/schema/json.hpp"

// For the few files that read text with simdjson, whose header is large.
namespace oncue {

/// The result lasts until this thread's next call.
simdjson::simdjson_result<simdjson::dom::element> parse_fast(std::string_view text);

Json as_document(simdjson::dom::element element);

}  // namespace oncue
