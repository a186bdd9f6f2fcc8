#pragma once

#include "core/schema/json.hpp"
#include "core/sharding/shard_assignments.hpp"

// The `ShardAssignments` are stored in a Lease, whose `leaseTransitions` is the last epoch.
namespace oncue {

inline constexpr auto assignments_lease_name = "oncue-roles";
/// This annotation of the same Lease has the hub's Configuration, so that `oncue explain` can use the same one.
inline constexpr auto configuration_annotation = "oncue/configuration";

/// The Lease's content, which `oncue nodes` prints. Its "nodes" are oncue's processes, and not Kubernetes
/// Nodes.
struct AssignmentsRecord {
  struct Holding {
    std::string role;
    /// The name of the process that runs the role. Empty while none does.
    std::string node;
    Epoch epoch = 0;
    std::vector<std::string> standbys;
  };

  struct Member {
    std::string name;
    std::vector<std::string> roles;
  };

  std::string hub;
  Epoch last_epoch = 0;
  std::vector<Holding> roles;
  std::vector<Member> nodes;

  /// The process with the lowest `LinkNumber` is taken to be the hub.
  static AssignmentsRecord of(const ShardAssignments& assignments);
  /// Throws BadInput.
  static AssignmentsRecord read(const Json& lease);
  /// Zero for anything but a Lease.
  static Epoch last_epoch_in(const Json& lease);

  Json lease(const std::string& configuration) const;
  Json json() const;
};

}  // namespace oncue
