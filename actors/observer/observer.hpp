#pragma once

#include "actors/support/environment.hpp"
#include "core/explain/explanation.hpp"
#include "messages/calls.hpp"
#include "messages/store.hpp"

namespace oncue {

struct ObserverSettings {
  /// Kueue's word for this replica: "standalone", "leader" or "follower". A follower counts no events.
  std::function<std::string()> replica_role;
  /// It may take seconds, so it runs beside the observer, on a copy of its view.
  std::function<Explanation(const ClusterView&, const Key&, Time)> explain;
  /// The dashboard's files, by name.
  std::map<std::string, HttpResponse> files;
};

using ObserverHandle = Handle<Call, Changes, Written>;

/// Whether a call is for the observer: /metrics, /dashboard or the visibility API.
bool is_for_observer(std::string_view target);

/// Answers those calls. It only reads, and leaves authentication to whoever sends them.
ObserverHandle start_observer(const Environment& environment, const Handle<Subscribe>& store,
                              const ObserverSettings& settings);

}  // namespace oncue
