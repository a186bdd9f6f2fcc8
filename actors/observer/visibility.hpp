#pragma once

#include "core/explain/cluster_view.hpp"
#include "core/schema/request_target.hpp"
#include "messages/http.hpp"

// The paths of the APIs in core/schema/visibility.hpp.
namespace oncue {

/// A path of oncue's own API. The API server has authorized the caller for the namespace in it or, if it has
/// none, for all.
struct VisibilityPath {
  std::string namespace_name;
  std::string resource;
  std::string name;
};

/// Empty for any other path, including those of discovery.
std::optional<VisibilityPath> own_path_in(const RequestTarget& target);

/// Serves discovery, and Kueue's API. Throws BadInput.
HttpResponse answer_visibility(const RequestTarget& target, const ClusterView& view);

HttpResponse no_such_resource();

}  // namespace oncue
