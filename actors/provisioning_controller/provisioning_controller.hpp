#pragma once

#include "actors/support/environment.hpp"
#include "messages/reports.hpp"
#include "messages/store.hpp"

namespace oncue {

using ProvisioningHandle = Handle<Changes, Written, Wake>;

/// Starts the admission check controller that asks a cluster autoscaler for capacity, with one
/// ProvisioningRequest for each attempt.
ProvisioningHandle start_provisioning_controller(const Environment& environment,
                                                 const Store<ProvisioningEdit>& store,
                                                 const VerdictInbox& workloads);

}  // namespace oncue
