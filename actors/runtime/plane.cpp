#include "actors/runtime/plane.hpp"

#include "actors/runtime/worker_links.hpp"

namespace oncue {
namespace {

HubHooks hooks_for(const Environment& environment, const Caller& cluster, const PlaneSettings& settings) {
  return {
      settings.on_vacancies, settings.still_leading,
      [cluster, home = environment.configuration.namespace_](const KubeconfigSource& source, const auto& take) {
        read_kubeconfig(source, cluster, home, take);
      }};
}

}  // namespace

Plane::Plane(const Environment& environment, const StoreHandle& store,
             const AssignmentsLease& assignments_lease, const PlaneSettings& settings)
    : keeper_(start_roster_keeper(environment, assignments_lease)),
      hub_(start_hub(environment, store, *keeper_, settings.split,
                     hooks_for(environment, assignments_lease.call, settings))) {
  const auto to_hub = [hub = *hub_](Envelope envelope) {
    post(hub, FromProcess{hub_process, std::move(envelope)});
  };
  host_ = std::make_shared<ControllerHost>(environment, to_hub);
  post(*hub_, Connect{hub_process, [host = host_](Envelope envelope) { host->take(std::move(envelope)); }});
  to_hub({.payload = settings.home});
}

Plane::~Plane() { host_->stop_all(); }

void Plane::crash(const Roles& roles) {
  for (const auto role : roles) host_->crash(role);
}

}  // namespace oncue
