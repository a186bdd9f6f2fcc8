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

/// How to reach the Lease that holds the shard assignments.
struct AssignmentsLease {
  Caller call;
  std::string namespace_name;
  /// The text of the Configuration, which is published in an annotation of the Lease.
  std::string configuration;
  /// Whether the controllers may run even if access to the Lease is forbidden.
  bool dispensable = false;
};

using RosterKeeperHandle = KeeperInbox::extend_with<Handle<KeeperAnswer, Wake>>;

/// Starts the actor that stores the latest shard assignments in a Lease. It makes HTTP requests as any client
/// does, since no controller watches Leases. Its class keeps the name `RosterKeeper`, because an actor's class
/// name is a label of its metrics.
RosterKeeperHandle start_roster_keeper(const Environment& environment, const AssignmentsLease& home);

}  // namespace oncue
