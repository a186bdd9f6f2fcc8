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
  /// Is told, on any thread, which roles no controller runs.
  std::function<void(const std::string&)> on_vacancies;
};

/// The hub, wired to a store, with the controllers that run in its own process.
class Plane {
 public:
  Plane(const Environment& environment, const StoreHandle& store, const AssignmentsLease& assignments_lease,
        const PlaneSettings& settings = {});
  Plane(const Plane&) = delete;
  Plane& operator=(const Plane&) = delete;
  ~Plane();

  /// For the links of other nodes.
  HubInbox hub() const { return *hub_; }
  /// Ends those of this process's controllers, as an exception would.
  void crash(const Roles& roles = all_roles());

 private:
  Owned<RosterKeeperHandle> keeper_;
  Owned<HubHandle> hub_;
  std::shared_ptr<ControllerHost> host_;
};

}  // namespace oncue
