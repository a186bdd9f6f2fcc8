#pragma once

#include "core/model/notice.hpp"
#include "core/model/workload.hpp"

namespace oncue {

/// What is worth an Event, between two stored states of a workload.
std::vector<Notice> milestones(const WorkloadStatus& before, const WorkloadStatus& after);

}  // namespace oncue
