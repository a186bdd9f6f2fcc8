#include "actors/provisioning_controller/provisioning_controller.hpp"

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/provisioning/provisioning_step.hpp"

namespace oncue {
namespace {

/// Its work queue holds the keys of Workloads and of AdmissionChecks. Only the latter have no namespace.
class ProvisioningController {
 public:
  ProvisioningController(const ProvisioningHandle& self, Environment environment,
                         const Store<ProvisioningEdit>& store, VerdictInbox inbox)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "provisioning-controller",
                kinds<Workload, ProvisioningRequest, PodTemplate, AdmissionCheck, ProvisioningRequestConfig,
                      ResourceFlavor>()),
        inbox_(std::move(inbox)) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) observe(change);
  }

  void on(const Written& written) {
    if (written.outcome == Outcome::Done || written.outcome == Outcome::Conflict) observe(*written.current);
    agenda_.settle(written);
  }

  void on(const Wake& wake) {
    agenda_.look_at_due(wake, [this](const Key& key) {
      key.namespace_.empty() ? reconcile_check(key) : reconcile_workload(key);
    });
  }

 private:
  void observe(const Change& change) {
    const auto& metadata = metadata_of(change.object);
    if (const auto workload = change.as<Workload>()) {
      const bool checked = workload->status.reserved() && !workload->status.admission_checks.empty();
      Change{workload, change.deleted || !checked}.apply_to(workloads_);
      if (checked || provisions_.contains(metadata.key())) agenda_.touch(metadata.key());
    } else if (inputs_.observe(change)) {
      if (change.as<AdmissionCheck>()) agenda_.touch(metadata.key());
      if (change.as<ProvisioningRequestConfig>()) {
        for (const auto& [key, check] : inputs_.checks) agenda_.touch(key);
      }
      for (const auto& [key, each] : workloads_) agenda_.touch(key);
    } else if (const auto* owner = metadata.controller(); owner && owner->kind == Workload::kind) {
      const Key key{metadata.namespace_, owner->name};
      auto& provisions = provisions_[key];
      const Change news{change.object, change.deleted || metadata.deletion_timestamp};
      news.apply_to(provisions.requests);
      news.apply_to(provisions.templates);
      if (provisions.requests.empty() && provisions.templates.empty()) provisions_.erase(key);
      if (!metadata.deletion_timestamp || change.deleted) agenda_.touch(key);
    }
  }

  void reconcile_check(const Key& key) {
    const auto check = value_of(inputs_.checks, key);
    if (auto edit = check ? check_status_update(*check, inputs_, environment_.now()) : std::nullopt)
      agenda_.write(key, std::move(*edit));
  }

  void reconcile_workload(const Key& key) {
    const auto now = environment_.now();
    auto step = next_provisioning_step(value_of(workloads_, key).get(), value_of(provisions_, key), inputs_,
                                       agenda_.refusal(key), now);
    for (const auto& verdict : step.verdicts) post(inbox_, verdict);
    if (step.edit) agenda_.write(key, std::move(*step.edit));
    if (!step.verdicts.empty()) agenda_.touch_at(key, now + report_repeat_interval);
  }

  Environment environment_;
  Agenda<Key, ProvisioningEdit> agenda_;
  VerdictInbox inbox_;
  ProvisioningInputs inputs_;
  /// Only those that hold quota and have checks.
  Objects<Workload> workloads_;
  std::map<Key, ProvisioningObjects> provisions_;
};

}  // namespace

ProvisioningHandle start_provisioning_controller(const Environment& environment,
                                                 const Store<ProvisioningEdit>& store,
                                                 const VerdictInbox& workloads) {
  return spawn<ProvisioningController, ProvisioningHandle>(environment, store, workloads);
}

}  // namespace oncue
