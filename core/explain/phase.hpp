#pragma once

#include "core/model/workload.hpp"

namespace oncue {

enum class Phase { Waiting, Reserved, Running, Stopping, Inactive, Finished };

Phase phase_of(const Workload& workload);
std::string_view name_of(Phase phase);

}  // namespace oncue
