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

  /// False if the change is of another kind.
  bool observe(const Change& change);
};

/// What exists for one workload.
struct Provisions {
  Objects<ProvisioningRequest> requests;
  Objects<PodTemplate> templates;
};

struct ProvisioningStep {
  std::optional<ProvisioningEdit> edit;
  std::vector<Verdict> verdicts;
};

/// The next thing to do for one workload, which is null if it is gone. `refusal` is null unless the latest
/// write for it was refused.
ProvisioningStep next_provisioning_step(const Workload* workload, const Provisions& provisions,
                                        const ProvisioningInputs& inputs, const WriteRefusal* refusal,
                                        Time now);

/// The write of `Active` that a check needs, if it names this controller.
std::optional<ProvisioningEdit> check_status_update(const AdmissionCheck& check,
                                                    const ProvisioningInputs& inputs, Time now);

}  // namespace oncue
