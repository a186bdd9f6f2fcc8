#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace oncue {

/// Each role is one controller. `Pods`, the pod releaser, is offered by the processes that offer `Jobs`.
enum class Role : std::uint8_t {
  Workloads,
  Scheduler,
  Jobs,
  Pods,
  Provisioning,
  Flavors,
  Accounting,
  Dispatcher
};
using Roles = std::set<Role>;

Roles all_roles();
std::string_view name_of(Role role);
/// The roles that a user means by a name. Empty if there is no such name.
Roles roles_named(std::string_view name);

/// A role, or one of the parts that `--split` divides it into. One actor at a time runs it.
struct Shard {
  Role role = Role::Workloads;
  std::uint32_t part = 0;
  std::uint32_t parts = 1;

  /// Such as "jobs", or "scheduler/1".
  std::string text() const;
  auto operator<=>(const Shard&) const = default;
};

/// Into how many parts each role is split.
struct Split {
  static constexpr std::uint32_t most_parts = 64;

  std::uint32_t schedulers = 1;
  std::uint32_t workloads = 1;
  std::uint32_t jobs = 1;

  std::vector<Shard> shards() const;
};

}  // namespace oncue
