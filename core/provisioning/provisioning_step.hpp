#pragma once

#include "core/lifecycle/reports.hpp"
#include "core/model/edit.hpp"
#include "core/model/write_refusal.hpp"
#include "core/provisioning/requests.hpp"

namespace oncue {

struct ProvisioningInputs {
  Objects<AdmissionCheck> checks;
  Objects<ProvisioningRequestConfig> configs;
  Objects<ResourceFlavor> flavors;

  /// Returns false if the change is of a kind that is not kept here.
  bool observe(const Change& change);
};

/// The ProvisioningRequests and PodTemplates that exist for one Workload.
struct ProvisioningObjects {
  Objects<ProvisioningRequest> requests;
  Objects<PodTemplate> templates;
};

struct ProvisioningStep {
  std::optional<ProvisioningEdit> edit;
  std::vector<Verdict> verdicts;
};

/// Reconciles one Workload's provisioning checks. `workload` is null if it is gone. `refusal` is null unless
/// the API server refused the latest write for it.
ProvisioningStep next_provisioning_step(const Workload* workload, const ProvisioningObjects& provisions,
                                        const ProvisioningInputs& inputs, const WriteRefusal* refusal,
                                        Time now);

/// The write that updates an AdmissionCheck's `Active` condition. Empty if that is up to date, or if
/// `spec.controllerName` names another controller.
std::optional<ProvisioningEdit> check_status_update(const AdmissionCheck& check,
                                                    const ProvisioningInputs& inputs, Time now);

}  // namespace oncue
