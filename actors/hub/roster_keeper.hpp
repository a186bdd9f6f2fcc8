#pragma once

#include "actors/support/environment.hpp"
#include "messages/http.hpp"
#include "messages/shard_assignments.hpp"
#include "messages/store.hpp"

namespace oncue {

struct KeeperAnswer {
  HttpResponse response;
};

}  // namespace oncue

ONCUE_MESSAGE(KeeperAnswer)

namespace oncue {

/// Where the roster is kept.
struct AssignmentsLease {
  Caller call;
  std::string namespace_name;
  /// The text to publish beside it.
  std::string configuration;
  /// Whether the plane runs on if it has no right to the Lease.
  bool dispensable = false;
};

using RosterKeeperHandle = KeeperInbox::extend_with<Handle<KeeperAnswer, Wake>>;

/// Keeps the latest roster in a Lease. It calls the API as a client does, since no controller reads that kind.
RosterKeeperHandle start_roster_keeper(const Environment& environment, const AssignmentsLease& home);

}  // namespace oncue
