#include "actors/simulation/simulator.hpp"

#include <spdlog/sinks/null_sink.h>

#include "actors/flavor_syncer/flavor_syncer.hpp"
#include "actors/runtime/owned.hpp"
#include "actors/runtime/systems.hpp"
#include "actors/scheduler/scheduler_actor.hpp"
#include "actors/simulation/fake_store.hpp"
#include "actors/workload_controller/workload_controller.hpp"
#include "core/common/bad_input.hpp"
#include "core/simulation/simulated_usage.hpp"
#include "core/simulation/trace_driver.hpp"

namespace oncue {
namespace {

/// An actor system on virtual time, with logging off. `run` throws if an actor has failed.
class SimulatedSystem {
 public:
  SimulatedSystem(Configuration configuration, Time begin) : system(begin) {
    auto log = std::make_shared<spdlog::logger>("simulator", std::make_shared<spdlog::sinks::null_sink_st>());
    log->set_level(spdlog::level::off);
    environment = system.environment(std::move(configuration), std::move(log));
    environment.on_failure = [this](const std::exception& error) { failure_ = error.what(); };
  }

  void run() {
    system.run_until_idle();
    if (failure_) throw std::runtime_error("a controller failed in the simulation: " + *failure_);
  }

  VirtualSystem system;
  Environment environment;

 private:
  std::optional<std::string> failure_;
};

Changes surroundings_of(const ClusterView& view) {
  Changes all;
  for (const auto& [subject, object] : view.surroundings) all.changes.push_back({object});
  return all;
}

class Simulator {
 public:
  explicit Simulator(const Scenario& scenario)
      : scenario_(scenario),
        driver_(scenario),
        runner_(driver_.configuration(), scenario.begin),
        store_(start_fake_store(runner_.environment, [this](const Change& change) { observe(change); })),
        workloads_(start_workload_controller(runner_.environment, *store_)),
        scheduler_(start_scheduler(runner_.environment, *store_, *workloads_)) {}

  Playback run() && {
    runner_.run();
    // Nobody reads queue status here, so save the writes: tell the scheduler that another scheduler owns the
    // queues.
    Reassignment unread;
    for (const auto& [subject, object] : scenario_.view.surroundings) unread.foreign.push_back(subject);
    post(*scheduler_, Reassign{std::move(unread)});
    post(*store_, Changes{driver_.opening()});
    std::optional next = scenario_.begin;
    for (; next && !(scenario_.gives_up && scenario_.gives_up()); next = next_instant()) {
      play_instant(std::min(*next, runner_.system.next_timer().value_or(*next)));
      if (scenario_.on_progress) scenario_.on_progress(driver_.finished());
    }
    auto playback = std::move(driver_).playback();
    playback.was_cut_short = next.has_value();
    if (scenario_.usage_by)
      playback.usage =
          usage_.report(*scenario_.usage_by, scenario_.view.catalog.flavors, scenario_.zero + playback.end);
    return playback;
  }

 private:
  void observe(const Change& change) {
    driver_.observe(change);
    if (scenario_.usage_by) usage_.observe(change, runner_.environment.now());
  }

  std::optional<Time> next_instant() const {
    if (const auto event = driver_.next_event()) return event;
    const auto timer = runner_.system.next_timer();
    return timer && driver_.awaits(*timer) ? timer : std::nullopt;
  }

  /// An empty `Reassign` pauses the scheduler, and `CaughtUp` resumes it. It stays paused while the jobs and
  /// the workload controller still have messages for this instant.
  void play_instant(Time time) {
    post(*scheduler_, Reassign{});
    runner_.system.move_clock_to(time);
    runner_.run();
    do {
      while (play_moves(time)) runner_.run();
      post(*scheduler_, CaughtUp{});
      runner_.run();
      post(*scheduler_, Reassign{});
    } while (driver_.has_moves(time));
  }

  bool play_moves(Time time) {
    if (!driver_.has_moves(time)) return false;
    auto [edits, reports] = driver_.take_moves(time);
    if (!edits.empty()) post(*store_, Changes{std::move(edits)});
    for (auto& report : reports) std::visit([&](auto& each) { post(*workloads_, std::move(each)); }, report);
    return true;
  }

  const Scenario& scenario_;
  TraceDriver driver_;
  SimulatedUsage usage_{scenario_.begin};
  SimulatedSystem runner_;
  Owned<FakeStoreHandle> store_;
  Owned<WorkloadControllerHandle> workloads_;
  Owned<SchedulerHandle> scheduler_;
};

}  // namespace

Playback run_simulator(const Scenario& scenario) { return Simulator(scenario).run(); }

ClusterView with_declarations(ClusterView view) {
  const Subject declaration{KaiwoQueueConfig::kind, {.name = declaration_name}};
  if (!view.surroundings.contains(declaration) &&
      !view.surroundings.contains({KaiwoConfig::kind, declaration.key}))
    return view;
  {
    SimulatedSystem theatre(view.configuration, VirtualSystem::epoch);
    const Owned store(
        start_fake_store(theatre.environment, [&](const Change& change) { view.observe(change); }));
    post(*store, surroundings_of(view));
    const Owned syncer(start_flavor_syncer(theatre.environment, *store));
    theatre.run();
  }
  const auto* settled = lookup(view.surroundings, declaration);
  const auto* ready =
      settled ? find_condition(std::get<Ref<KaiwoQueueConfig>>(*settled)->status.conditions, "Ready") : nullptr;
  if (ready && ready->status != "True")
    throw BadInput(fmt::format("{}: {}", declaration.text(), ready->message));
  return view;
}

}  // namespace oncue
