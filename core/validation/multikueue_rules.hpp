#pragma once

#include "core/model/configuration.hpp"
#include "core/model/workload.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Checks a MultiKueueCluster, a MultiKueueConfig or a MultiKueue check, and accepts anything else. The
/// document must have passed `conform`. `before` is null for a new one.
void check_multikueue_object(std::string_view kind, const Json& document, const Json& before,
                             const MultiKueueSettings& settings, Findings& findings);

/// Checks `status.clusterName` and `status.nominatedClusterNames`. `before` is null for a new Workload.
void check_worker_names(const Workload& workload, const Workload* before, Findings& findings);

/// Checks the section `multiKueue`. `configuration` was read from `document`.
void check_multikueue_settings(const Json& document, const Configuration& configuration, Findings& findings);

}  // namespace oncue
