#pragma once

#include <array>

#include "core/schema/json.hpp"

// The discovery documents of Kueue's visibility API.
namespace oncue {

inline constexpr auto visibility_group = "visibility.kueue.x-k8s.io";
/// The preferred one first.
inline constexpr std::array<std::string_view, 2> visibility_versions{"v1beta2", "v1beta1"};

Json visibility_discovery();
Json visibility_resources(const std::string& version);

}  // namespace oncue
