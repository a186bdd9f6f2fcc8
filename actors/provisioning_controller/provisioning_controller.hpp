#pragma once

#include "actors/support/environment.hpp"
#include "messages/reports.hpp"
#include "messages/store.hpp"

namespace oncue {

using ProvisioningHandle = Handle<Changes, Written, Wake>;

/// The admission check that asks an autoscaler for room, with one ProvisioningRequest for each attempt.
ProvisioningHandle start_provisioning_controller(const Environment& environment,
                                                 const Store<ProvisioningEdit>& store,
                                                 const VerdictInbox& workloads);

}  // namespace oncue
