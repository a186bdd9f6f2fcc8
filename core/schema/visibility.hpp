#pragma once

#include <array>

#include "core/schema/json.hpp"

// The discovery documents of the APIs that the observer serves.
namespace oncue {

struct VisibilityApi {
  std::string group;
  /// The preferred one first.
  std::vector<std::string> versions;
  /// The entries of its APIResourceList.
  Json resources;

  Json discovery() const;
  Json resource_list(const std::string& version) const;
  /// Of its APIServices.
  std::vector<std::string> service_names() const;
};

/// It lists pending workloads.
const VisibilityApi& kueue_visibility();
/// It answers `oncue explain`, `oncue queue`, `oncue status` and `oncue usage` for those who may not read the
/// cluster.
const VisibilityApi& oncue_visibility();

inline std::array<const VisibilityApi*, 2> visibility_apis() {
  return {&kueue_visibility(), &oncue_visibility()};
}

}  // namespace oncue
