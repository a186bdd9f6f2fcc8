#include "actors/runtime/controller_host.hpp"

#include "actors/accountant/accountant.hpp"
#include "actors/dispatcher/dispatcher.hpp"
#include "actors/flavor_syncer/flavor_syncer.hpp"
#include "actors/job_controller/job_controller.hpp"
#include "actors/pod_releaser/pod_releaser.hpp"
#include "actors/provisioning_controller/provisioning_controller.hpp"
#include "actors/runtime/owned.hpp"
#include "actors/runtime/worker_links.hpp"
#include "actors/scheduler/scheduler_actor.hpp"
#include "actors/support/forwarder.hpp"
#include "actors/workload_controller/workload_controller.hpp"
#include "core/common/lookup.hpp"
#include "core/model/blame.hpp"

namespace oncue {
namespace {

/// A controller's one handle to all other actors. Each controller gets it narrowed to the messages that it may
/// send.
using OtherActors = StoreHandle::extend_with<SchedulerInbox, DecisionInbox, JobReportInbox, VerdictInbox,
                                             AccountantInbox, Handle<UsageStored>, DispatchInbox, HubServices>;

template <class Interface>
std::function<void(AnyMessage)> owning(Interface actor) {
  return [owned = std::make_shared<Owned<Interface>>(std::move(actor))](AnyMessage payload) {
    post_any(**owned, std::move(payload));
  };
}

std::function<void(AnyMessage)> start(const Shard& shard, const Environment& environment,
                                      const OtherActors& others) {
  switch (shard.role) {
    case Role::Workloads: {
      const auto controller = start_workload_controller(environment, others);
      post(controller, Introduce{others});
      return owning(controller);
    }
    case Role::Scheduler: return owning(start_scheduler(environment, others, others, others));
    case Role::Jobs: return owning(start_job_controller(environment, others, others, shard, others));
    case Role::Pods: return owning(start_pod_releaser(environment, others));
    case Role::Provisioning: return owning(start_provisioning_controller(environment, others, others));
    case Role::Accounting: return owning(start_accountant(environment, others, others));
    case Role::Dispatcher:
      return owning(start_dispatcher(environment, others, others, others, worker_connector(environment)));
    case Role::Flavors: break;
  }
  return owning(start_flavor_syncer(environment, others));
}

}  // namespace

void ControllerHost::begin(Epoch epoch, Begin order) {
  auto environment = environment_;
  environment.configuration = std::move(order.configuration);
  environment.on_failure = [epoch, to_hub = to_hub_](const std::exception& error) {
    const auto* blame = dynamic_cast<const Blame*>(&error);
    to_hub({epoch, Failure{error.what(), blame ? std::optional(blame->culprit) : std::nullopt}});
  };
  hosted_[epoch] = {order.shard.role, start(order.shard, environment,
                                            Forwarder<OtherActors>::make(*environment.system, epoch, to_hub_))};
}

void ControllerHost::take(Envelope envelope) {
  const std::scoped_lock lock(mutex_);
  if (!to_hub_) return;
  if (auto* order = std::get_if<Begin>(&envelope.payload)) {
    environment_.log->info("holding {} in epoch {}", order->shard.text(), envelope.epoch);
    begin(envelope.epoch, std::move(*order));
  } else if (std::holds_alternative<Dismiss>(envelope.payload)) {
    hosted_.erase(envelope.epoch);
  } else if (const auto* member = lookup(hosted_, envelope.epoch)) {
    member->deliver(std::move(envelope.payload));
  }
}

void ControllerHost::crash(Role role) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(hosted_, [&](const auto& entry) {
    if (entry.second.role == role) to_hub_({entry.first, Failure{"it was made to crash"}});
    return entry.second.role == role;
  });
}

void ControllerHost::stop_all() {
  const std::scoped_lock lock(mutex_);
  hosted_.clear();
  to_hub_ = nullptr;
}

}  // namespace oncue
