#pragma once

#include "core/model/pod.hpp"

namespace oncue {

/// The template as Kueue's CustomResourceDefinition of a Workload stores it. That definition refuses repeated
/// items in lists where a job may have them, such as two environment variables of one name, and gives each port
/// a protocol.
PodTemplateSpec with_unique_keys(const PodTemplateSpec& pods);

}  // namespace oncue
