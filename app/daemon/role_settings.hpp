#pragma once

#include <atomic>

#include "actors/runtime/plane.hpp"
#include "app/daemon/hub_options.hpp"
#include "messages/calls.hpp"

namespace oncue {

/// Reads the value of `option`. Throws BadInput.
Roles parse_roles(const char* option, const std::vector<std::string>& names);

/// Turns `HubOptions` into `PlaneSettings`, and tracks which roles no process holds.
class RoleSettings {
 public:
  /// Throws BadInput.
  RoleSettings(const HubOptions& options, const Configuration& configuration, spdlog::logger& log);

  const PlaneSettings& settings() const { return settings_; }
  /// Passes calls on to `server`, but answers /readyz itself, with `code`, while a role is vacant.
  std::function<void(Call)> in_front_of(const Handle<Call>& server, int code) const;
  /// Call it when the `Plane` has ended, so that /readyz stops reporting its vacant roles.
  void forget_vacancies() const { vacancies_->store({}); }

 private:
  PlaneSettings settings_;
  /// The vacant roles, or null if there are none.
  std::shared_ptr<std::atomic<Ref<std::string>>> vacancies_ = std::make_shared<std::atomic<Ref<std::string>>>();
};

}  // namespace oncue
