#include "actors/runtime/systems.hpp"

#include <caf/scheduler/test_coordinator.hpp>

#include "actors/runtime/network.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {
namespace {

using Coordinator = caf::scheduler::test_coordinator;

caf::actor_system_config& for_threads(caf::actor_system_config& settings, bool networked) {
  if (networked) add_network(settings);
  // Work stealing spins while it waits. The API server blocks one thread while it commits.
  settings.set("scheduler.policy", caf::atom("sharing"));
  settings.set("scheduler.max-threads", 4);
  settings.set("scheduler.max-throughput", 300);
  return settings;
}

caf::actor_system_config& for_one_thread(caf::actor_system_config& settings) {
  settings.set("scheduler.policy", caf::atom("testing"));
  return settings;
}

Coordinator& coordinator_of(caf::actor_system& system) { return static_cast<Coordinator&>(system.scheduler()); }

}  // namespace

ThreadedSystem::ThreadedSystem(bool networked) : system_(for_threads(settings_, networked)) {
  close_services(system_);
}

Environment ThreadedSystem::environment(Configuration configuration, std::shared_ptr<spdlog::logger> log) {
  return {.system = &system_,
          .now = wall_clock,
          .log = std::move(log),
          .configuration = std::move(configuration),
          .skipped = wall_clock_skipped,
          .dial_worker = [](const std::string& kubeconfig) {
            return std::make_shared<ApiClient>(worker_access(kubeconfig), ClientLimits{});
          }};
}

Time VirtualSystem::as_time(caf::actor_clock::time_point point) const {
  return begin_ + std::chrono::floor<Duration>(point.time_since_epoch());
}

VirtualSystem::VirtualSystem(Time begin) : begin_(begin), system_(for_one_thread(settings_)) {
  coordinator_of(system_).clock().current_time = {};
}

VirtualSystem::~VirtualSystem() {
  // CAF's own teardown would wait for ever on an actor that sets its timer again.
  system_.await_actors_before_shutdown(false);
  do {
    coordinator_of(system_).clock().cancel_all();
  } while (coordinator_of(system_).run(1000) > 0);
}

Environment VirtualSystem::environment(Configuration configuration, std::shared_ptr<spdlog::logger> log) {
  return {&system_, [this] { return now(); }, std::move(log), std::move(configuration)};
}

Time VirtualSystem::now() const { return as_time(system_.clock().now()); }

std::size_t VirtualSystem::ready() const { return coordinator_of(system_).jobs.size(); }

void VirtualSystem::step(std::size_t choice) {
  auto& coordinator = coordinator_of(system_);
  std::swap(coordinator.jobs.front(), coordinator.jobs.at(choice));
  coordinator.try_run_once();
}

void VirtualSystem::run_until_idle() {
  while (ready() > 0) step();
}

std::optional<Time> VirtualSystem::next_timer() const {
  const auto& schedule = coordinator_of(system_).clock().schedule();
  return schedule.empty() ? std::nullopt : std::optional(as_time(schedule.begin()->first));
}

void VirtualSystem::move_clock_to(Time time) {
  coordinator_of(system_).clock().advance_time(std::max(time - now(), Duration::zero()));
}

void VirtualSystem::run_for(Duration span) {
  const auto end = now() + span;
  for (run_until_idle(); now() < end; run_until_idle())
    move_clock_to(std::min(next_timer().value_or(end), end));
}

}  // namespace oncue
