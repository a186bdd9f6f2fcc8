#pragma once

#include "core/schema/json.hpp"
#include "core/sharding/shard_assignments.hpp"

// The roster, as the store keeps it: a Lease whose transitions are the last epoch.
namespace oncue {

inline constexpr auto assignments_lease_name = "oncue-roles";
/// The same Lease has the text of the hub's Configuration, for those who explain its decisions.
inline constexpr auto configuration_annotation = "oncue/configuration";

struct AssignmentsRecord {
  struct Holding {
    std::string role;
    /// Empty while nobody holds it.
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

  /// The hub is the first node.
  static AssignmentsRecord of(const ShardAssignments& assignments);
  /// Throws BadInput.
  static AssignmentsRecord read(const Json& lease);
  /// Zero for anything but a Lease.
  static Epoch last_epoch_in(const Json& lease);

  Json lease(const std::string& configuration) const;
  Json json() const;
};

}  // namespace oncue
