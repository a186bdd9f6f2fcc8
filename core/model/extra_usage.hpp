#pragma once

#include "core/model/workload.hpp"

// What a workload's Pods use beyond `status.admission`, as after an in-place resize. The API does not let an
// admission change, so this is kept in an annotation, such as "main:cpu=2,main:memory=1Gi".
namespace oncue {

std::string format_extra_usage(const std::vector<PodSetRequest>& extra);
/// In order of pod set. An entry that cannot be read, or is not above zero, is left out.
std::vector<PodSetRequest> extra_usage_of(const Workload& workload);

/// What a workload that holds quota is charged: its admission, less the pods that have been reclaimed since,
/// and with its extra usage.
Admission current_charge(const Workload& workload);

}  // namespace oncue
