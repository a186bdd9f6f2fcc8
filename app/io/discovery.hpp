#pragma once

#include "app/io/cluster_reader.hpp"

namespace oncue {

struct ServedResource {
  std::string kind;
  /// Such as "/apis/apps/v1".
  std::string group_version_path;
  std::string plural;
  bool is_namespaced = true;
};

/// The resource that kubectl would take a word for: a kind, a plural or a short name. Empty if the
/// cluster serves none.
std::optional<ServedResource> discover(ClusterReader& reader, const std::string& word);

}  // namespace oncue
