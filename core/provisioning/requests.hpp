#pragma once

#include "core/model/checks.hpp"
#include "core/model/object.hpp"
#include "core/model/queues.hpp"
#include "core/model/workload.hpp"

// Builds the ProvisioningRequest of one admission check for one attempt, that is, one quota reservation.
namespace oncue {

inline constexpr auto provisioning_api_version = "autoscaling.x-k8s.io/v1";

/// Pod sets that share one PodTemplate in the request.
struct PodGroup {
  std::vector<std::string> pod_sets;
  std::int32_t count = 0;
  PodTemplate pod_template;
};

/// The ProvisioningRequest and PodTemplates that should exist for one check.
struct DesiredRequest {
  ProvisioningRequest request;
  /// Empty if no pod set needs provisioning.
  std::vector<PodGroup> groups;
};

/// `workload` must hold quota. Empty while one of its flavors is unknown.
std::optional<DesiredRequest> order_for(const Workload& workload, const AdmissionCheckState& check,
                                        const ProvisioningConfigSpec& config,
                                        const Objects<ResourceFlavor>& flavors);

/// Whether a request or a template was made for the workload's present reservation.
bool of_this_attempt(const Metadata& made, const Workload& workload);

}  // namespace oncue
