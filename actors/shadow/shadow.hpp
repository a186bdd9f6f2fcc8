#pragma once

#include "actors/support/environment.hpp"
#include "core/shadow/comparison.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

namespace oncue {

/// All the objects that need a feature which oncue lacks. The types in core/model have no fields for those
/// features, so this cannot be learnt from `Changes`.
struct UnsupportedObjects {
  std::vector<Unsupported> objects;
};

/// Asks for the whole report in the log. `done` is then called.
struct LogReport {
  std::function<void()> done;
};

}  // namespace oncue

ONCUE_MESSAGE(UnsupportedObjects)
ONCUE_MESSAGE(LogReport)

namespace oncue {

struct ShadowSettings {
  std::vector<Unsupported> unsupported;
  Duration lasting_after = Seconds(30);
};

using ShadowHandle = Handle<Call, Changes, Written, Wake, UnsupportedObjects, LogReport>;

/// Starts the actor of shadow mode. It reports in the log and in `environment.meters`, and answers any `Call`
/// with the report as JSON. Its handle to the store cannot write.
ShadowHandle start_shadow(const Environment& environment, const Handle<Subscribe>& store,
                          const ShadowSettings& settings);

}  // namespace oncue
