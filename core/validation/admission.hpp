#pragma once

#include <functional>

#include "core/model/configuration.hpp"
#include "core/model/object.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/schema.hpp"

namespace oncue {

class JobKinds;

/// Whether a write restates a whole manifest, as `kubectl apply` does.
enum class Apply {
  None,
  /// The tool also stores the manifest in the annotation `kubectl.kubernetes.io/last-applied-configuration`.
  Recorded,
  /// That annotation, if there is one, was left by another tool, and says nothing about this write.
  Unrecorded,
};

/// A client-side apply is a patch, and can be told only by its field manager.
Apply kind_of_apply(std::string_view manager, bool server_side);

/// What the rules for one object may know of the others in its namespace.
struct Surroundings {
  const Configuration& configuration;
  Labels namespace_labels;
  bool has_default_queue = false;
  /// Null to hold no job, and to check none but a Job.
  const JobKinds* kinds = nullptr;
  /// Whether the write is under oncue's field manager. Anyone can claim that, so the job controller still
  /// checks.
  bool by_oncue = false;
  Apply apply = Apply::None;
};

/// The stored state of an object that is being changed.
struct Previous {
  const Json& document;
  const Object& object;
};

/// All that stands between a client's document and the store: defaults, the schema, and the rules that span
/// fields. Returns the typed object, unless there are errors.
std::optional<Object> admit_document(const Kind& kind, Json& document, const Previous* previous,
                                     const Surroundings& surroundings, Findings& findings);

}  // namespace oncue
