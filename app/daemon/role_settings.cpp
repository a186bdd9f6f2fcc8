#include "app/daemon/role_settings.hpp"

#include "app/daemon/startup.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

Split parse_split(const std::vector<std::string>& entries) {
  Split split;
  const std::map<std::string, std::uint32_t*> counts{
      {"scheduler", &split.schedulers}, {"workloads", &split.workloads}, {"jobs", &split.jobs}};
  for (const auto& entry : entries) {
    const auto equals = entry.find('=');
    auto* target = value_of(counts, entry.substr(0, equals));
    const auto count = parse_integer<std::uint32_t>(entry.substr(equals + 1)).value_or(0);
    if (!target || count < 1 || count > Split::most_parts) {
      throw BadInput(fmt::format(
          "--split {}: write it like scheduler=2, for scheduler, workloads or jobs, and from 1 to {}", entry,
          Split::most_parts));
    }
    *target = count;
  }
  return split;
}

}  // namespace

Roles parse_roles(const char* option, const std::vector<std::string>& names) {
  Roles roles;
  for (const auto& name : names) {
    auto named = roles_named(name);
    if (named.empty()) {
      throw BadInput(
          fmt::format("{} {}: there is no such role; choose from scheduler, workloads, jobs, provisioning, "
                      "flavors, accounting and dispatcher",
                      option, name));
    }
    roles.merge(named);
  }
  return roles;
}

RoleSettings::RoleSettings(const HubOptions& options, const Configuration& configuration, spdlog::logger& log)
    : settings_{{"hub@" + host_name(), all_roles()}, parse_split(options.split)} {
  settings_.on_vacancies = [vacancies = vacancies_](const std::string& vacant) {
    *vacancies = vacant.empty() ? nullptr : share(vacant);
  };
  std::vector<std::string_view> remote;
  for (const auto role : parse_roles("--remote", options.remote)) {
    settings_.home.roles.erase(role);
    remote.push_back(name_of(role));
  }
  if (!remote.empty()) *vacancies_ = share(joined(remote, ", "));
  if (settings_.split.schedulers > 1 && admits_one_at_a_time(configuration))
    log.warn(
        "--split: the first scheduler owns every tree, because waitForPodsReady.blockAdmission spans them all");
}

std::function<void(Call)> RoleSettings::in_front_of(const Handle<Call>& server, int code) const {
  return [server, code, vacancies = vacancies_](Call call) {
    const auto& target = call.request.target;
    const auto vacant = is_below(target, "/readyz") ? vacancies->load() : nullptr;
    if (!vacant) return post(server, std::move(call));
    call.exchange->respond({code, "work waits, because no process holds: " + *vacant, "text/plain"});
  };
}

}  // namespace oncue
