#include "actors/runtime/plane.hpp"

#include <functional>

#include <caf/event_based_actor.hpp>

#include "actors/flavor_syncer/flavor_syncer.hpp"
#include "actors/job_controller/job_controller.hpp"
#include "actors/pod_releaser/pod_releaser.hpp"
#include "actors/provisioning_controller/provisioning_controller.hpp"
#include "actors/scheduler/scheduler_actor.hpp"
#include "actors/workload_controller/workload_controller.hpp"

namespace oncue {
namespace {

using Start = caf::atom_constant<caf::atom("start")>;
using Crash = caf::atom_constant<caf::atom("crash")>;

class Supervisor : public caf::event_based_actor {
 public:
  Supervisor(caf::actor_config& settings, Environment environment, StoreHandle server,
             std::function<void()> on_fatal)
      : event_based_actor(settings),
        environment_(std::move(environment)),
        server_(std::move(server)),
        on_fatal_(std::move(on_fatal)) {}

  caf::behavior make_behavior() override {
    monitor(server_);
    set_down_handler([this](const caf::down_msg& down) { on_down(down.source); });
    start();
    return {[this](Start) { start(); }, [this](Crash) { stop(); }};
  }

  void on_exit() override {
    stop();
    children_.clear();
    server_ = nullptr;
  }

 private:
  /// Each controller gets handles narrowed to what it owns.
  void start() {
    const auto workloads = start_workload_controller(environment_, server_);
    children_ = {caf::actor_cast<caf::actor>(workloads),
                 caf::actor_cast<caf::actor>(start_scheduler(environment_, server_, workloads)),
                 caf::actor_cast<caf::actor>(start_job_controller(environment_, server_, workloads)),
                 caf::actor_cast<caf::actor>(start_provisioning_controller(environment_, server_, workloads)),
                 caf::actor_cast<caf::actor>(start_pod_releaser(environment_, server_)),
                 caf::actor_cast<caf::actor>(start_flavor_syncer(environment_, server_))};
    for (const auto& child : children_) monitor(child);
    started_ = environment_.now();
  }

  void stop() {
    for (const auto& child : children_) caf::anon_send_exit(child, caf::exit_reason::user_shutdown);
  }

  void on_down(const caf::actor_addr& source) {
    if (source == server_.address()) return on_fatal_();
    std::erase_if(children_, [&](const caf::actor& child) { return child.address() == source; });
    stop();
    if (!children_.empty()) return;
    failures_ = environment_.now() - started_ > std::chrono::minutes(1) ? 1 : failures_ + 1;
    const auto delay = backoff(Duration(100), Seconds(10), failures_);
    environment_.log->warn("restarting the controllers in {} ms", delay.count());
    delayed_send(this, delay, Start::value);
  }

  Environment environment_;
  StoreHandle server_;
  std::function<void()> on_fatal_;
  std::vector<caf::actor> children_;
  Time started_;
  std::int64_t failures_ = 0;
};

}  // namespace

Plane::Plane(const Environment& environment, const StoreHandle& server, std::function<void()> on_fatal)
    : supervisor_(environment.system->spawn<Supervisor>(environment, server, std::move(on_fatal))) {}

Plane::~Plane() { caf::anon_send_exit(supervisor_, caf::exit_reason::user_shutdown); }

void Plane::crash_controllers() { caf::anon_send(supervisor_, Crash::value); }

}  // namespace oncue
