#pragma once

#include <atomic>

#include "actors/runtime/plane.hpp"
#include "app/daemon/hub_options.hpp"
#include "messages/calls.hpp"

namespace oncue {

/// Reads the value of `option`. Throws BadInput.
Roles parse_roles(const char* option, const std::vector<std::string>& names);

/// What a hub's options ask of its plane, and how that is staffed.
class RoleSettings {
 public:
  /// Throws BadInput.
  RoleSettings(const HubOptions& options, const Configuration& configuration, spdlog::logger& log);

  const PlaneSettings& settings() const { return settings_; }
  /// Passes calls on to `server`, but answers /readyz itself, with `code`, while a role is vacant.
  std::function<void(Call)> in_front_of(const Handle<Call>& server, int code) const;
  /// For when the plane has ended.
  void forget_vacancies() const { vacancies_->store({}); }

 private:
  PlaneSettings settings_;
  /// Null if there are none.
  std::shared_ptr<std::atomic<Ref<std::string>>> vacancies_ = std::make_shared<std::atomic<Ref<std::string>>>();
};

}  // namespace oncue
