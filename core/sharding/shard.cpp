#include "core/sharding/shard.hpp"

#include <array>

#include <fmt/core.h>

namespace oncue {
namespace {

constexpr std::array<std::string_view, 8> role_names{"workloads",    "scheduler", "jobs",       "pods",
                                                     "provisioning", "flavors",   "accounting", "dispatcher"};

}  // namespace

Roles all_roles() {
  Roles roles;
  for (std::size_t index = 0; index < role_names.size(); ++index) roles.insert(static_cast<Role>(index));
  return roles;
}

std::string_view name_of(Role role) { return role_names.at(static_cast<std::size_t>(role)); }

Roles roles_named(std::string_view name) {
  if (name == name_of(Role::Jobs)) return {Role::Jobs, Role::Pods};
  for (const auto role : all_roles()) {
    if (role != Role::Pods && name_of(role) == name) return {role};
  }
  return {};
}

std::string Shard::text() const {
  return parts == 1 ? std::string(name_of(role)) : fmt::format("{}/{}", name_of(role), part);
}

std::vector<Shard> Split::shards() const {
  std::vector<Shard> all;
  for (const auto role : all_roles()) {
    std::uint32_t parts = 1;
    if (role == Role::Scheduler) parts = schedulers;
    if (role == Role::Workloads) parts = workloads;
    if (role == Role::Jobs) parts = jobs;
    for (std::uint32_t part = 0; part < parts; ++part) all.push_back({role, part, parts});
  }
  return all;
}

}  // namespace oncue
