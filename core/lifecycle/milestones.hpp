#pragma once

#include "core/model/notice.hpp"
#include "core/model/workload.hpp"

namespace oncue {

/// The Events to record for a change of a Workload's stored status.
std::vector<Notice> milestones(const WorkloadStatus& before, const WorkloadStatus& after);

}  // namespace oncue
