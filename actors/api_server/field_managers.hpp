#pragma once

#include "core/common/time.hpp"
#include "core/schema/schema.hpp"

// Server-side apply, and the bookkeeping of `managedFields`.
//
// oncue's own status writes are not listed in managedFields, which would slow every admission. Instead, a field
// of a Workload's status that nobody else manages counts as applied by `kueue-admission`.
namespace oncue {

struct Writer {
  /// The field manager. If it is empty, the changed fields lose their managers and get no new one.
  std::string manager;
  /// Whether it writes through the status subresource.
  bool status = false;
};

/// Records a write other than an apply: `writer` becomes the manager of the fields that differ from `before`,
/// which is null for a new object.
void record_update(const Kind& kind, Json& document, const Json& before, const Writer& writer, Time now);

/// `live` with `wanted` applied, and its managedFields brought up to date. Unless forced, throws an ApiError if
/// that would change a field of another manager.
Json apply(const Kind& kind, const Json& live, const Json& wanted, const Writer& writer, bool force, Time now);

}  // namespace oncue
