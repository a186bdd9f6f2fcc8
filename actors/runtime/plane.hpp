#pragma once

#include "actors/hub/hub.hpp"
#include "actors/hub/roster_keeper.hpp"
#include "actors/runtime/controller_host.hpp"
#include "actors/runtime/owned.hpp"

namespace oncue {

struct PlaneSettings {
  /// The name of this process, and the roles that it runs itself.
  RoleOffer home{"hub", all_roles()};
  Split split;
  /// Called on any thread with the shards that no controller runs, or with an empty text.
  std::function<void(const std::string&)> on_vacancies;
  /// Empty if there is no election.
  std::function<bool()> still_leading;
};

/// oncue's control plane, the counterpart of Kueue's controller manager: the hub, wired to a store, and the
/// controllers that run in the hub's process.
class Plane {
 public:
  Plane(const Environment& environment, const StoreHandle& store, const AssignmentsLease& assignments_lease,
        const PlaneSettings& settings = {});
  Plane(const Plane&) = delete;
  Plane& operator=(const Plane&) = delete;
  ~Plane();

  /// Where the links of joined processes deliver.
  HubInbox hub() const { return *hub_; }
  /// Ends this process's controllers of `roles`, as if they had thrown.
  void crash(const Roles& roles = all_roles());

 private:
  Owned<RosterKeeperHandle> keeper_;
  Owned<HubHandle> hub_;
  std::shared_ptr<ControllerHost> host_;
};

}  // namespace oncue
