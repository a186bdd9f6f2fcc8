#pragma once

#include "actors/workload_controller/workload_controller.hpp"
#include "testing/dialogue.hpp"
#include "tests/core/support/workload_states.hpp"

namespace oncue::test {

/// The workload controller between a store and a scheduler that the test plays.
class WorkloadDialogue : public Dialogue {
 public:
  StoreProbe<WorkloadControllerEdit> store{*this};
  Probe<SchedulerInbox> scheduler{*this};
  WorkloadControllerHandle controller;
  /// The Workload under test, as it is stored.
  Workload work = make<Workload>("work", cpu_workload("main", 2));

  void start() {
    environment.configuration.resources.device_class_mappings = {{"devices", {"accelerator"}}};
    controller = started(start_workload_controller(environment, store.handle));
    tell(controller, Introduce{scheduler.handle});
  }

  /// Starts the controller on `work` and `others`.
  template <class... Ts>
  PendingWorkload queued(Ts... others) {
    start();
    store.show(work, std::move(others)...);
    auto pending = scheduler.next<Enqueue>().pending;
    scheduler.next<CaughtUp>();
    return pending;
  }

  /// Calls `queued`, and then admits the workload, with each of `checks` Ready.
  template <class... Ts>
  Ticket admitted(const std::vector<std::string>& checks = {}, Ts... others) {
    auto ticket = queued(std::move(others)...).ticket;
    for (const auto& check : checks) store.show(provisioning_check(check));
    tell(controller, Reserve{ticket, cpu_admission("main", 2), {checks}});
    for (const auto& check : checks)
      tell(controller, Verdict{Basis::of(settle()), {check, CheckState::Ready, "", system.now()}});
    settle();
    scheduler.all<Charge>();
    return ticket;
  }

  /// Accepts writes of status until there are no more.
  Workload settle() {
    while (!store.has_no_write()) work = store.accept_next<Workload>(Verb::SetStatus);
    return work;
  }

  static AdmissionCheck provisioning_check(const std::string& name) {
    return make<AdmissionCheck>(name, {{"spec", {{"controllerName", names::provisioning_controller}}}});
  }

  /// One device by a claim, and two by an extended resource.
  static Workload with_devices() {
    auto body = cpu_workload("main", 2);
    body["spec"]["podSets"][0]["template"] =
        merged(pod_template("{cpu: 2, example.com/accelerator: 2}"),
               "spec: {resourceClaims: [{name: one, resourceClaimTemplateName: claim}]}");
    return make<Workload>("work", body);
  }

  static ResourceClaimTemplate claim_template() {
    return make<ResourceClaimTemplate>(
        "claim",
        yaml("spec: {spec: {devices: {requests: [{name: a, exactly: {deviceClassName: accelerator}}]}}}"));
  }

  static DeviceClass device_class() {
    return make<DeviceClass>("accelerator", yaml("spec: {extendedResourceName: example.com/accelerator}"));
  }
};

}  // namespace oncue::test
