#pragma once

#include "actors/observer/answers.hpp"
#include "actors/support/environment.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

namespace oncue {

struct ObserverSettings {
  /// Gives Kueue's `replica_role` label: "standalone", "leader" or "follower". A follower updates no counters.
  /// It is empty in shadow mode, which serves none of Kueue's metrics because they would double every sum.
  std::function<std::string()> replica_role;
  Explainer explainer;
  /// The dashboard's files, by name.
  std::map<std::string, HttpResponse> files;
};

/// From the observer's own threads.
struct InquiryEnded {};

using ObserverHandle = Handle<Call, Changes, Written, InquiryEnded>;

/// Whether a call is for the observer: /metrics, /dashboard or a visibility API.
bool is_for_observer(std::string_view target);

/// Starts the actor that serves metrics, the dashboard and the visibility API from its own cache of the
/// cluster. It never writes. The sender of a `Call` must have authenticated it.
ObserverHandle start_observer(const Environment& environment, const Handle<Subscribe>& store,
                              const ObserverSettings& settings);

}  // namespace oncue

ONCUE_MESSAGE(InquiryEnded)
