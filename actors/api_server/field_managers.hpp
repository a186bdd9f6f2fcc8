#pragma once

#include "core/common/time.hpp"
#include "core/schema/schema.hpp"

// Server-side apply, and the record of who manages which field.
//
// To spare every admission the cost, oncue's own writes of status are not listed in managedFields. A field of a
// Workload's status that nobody else manages counts as applied by `kueue-admission`.
namespace oncue {

struct Writer {
  /// Empty for a write that takes fields from their managers, and gives them to nobody.
  std::string manager;
  /// Whether it writes through the status subresource.
  bool status = false;
};

/// Gives the fields that differ from `before`, which is null for a new object, to the writer.
void record_update(const Kind& kind, Json& document, const Json& before, const Writer& writer, Time now);

/// `live` with `wanted` applied, and its managedFields brought up to date. Unless forced, throws an ApiError if
/// that would change a field of another manager.
Json apply(const Kind& kind, const Json& live, const Json& wanted, const Writer& writer, bool force, Time now);

}  // namespace oncue
