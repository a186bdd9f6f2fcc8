#pragma once

#include "app/io/cluster_reader.hpp"

namespace oncue {

/// A request to oncue's own aggregated API.
struct PlaneRequest {
  /// Such as "jobsummaries/summary".
  std::string path;
  Labels parameters;
  /// To be posted, unless it is null.
  Json body;
};

struct PlaneAnswer {
  /// Null unless oncue itself has answered. It is a Status if that is a refusal.
  Json body;
  int code = 0;
  /// Set if the user may ask only about this namespace.
  std::string only_namespace;
  /// Why oncue has not answered, for a note.
  std::string problem;
};

/// Asks about all namespaces if the user may, since that answer names other teams' jobs, and else about `home`.
/// With `is_about_home`, the question is about that namespace either way. Throws BadInput if it is a bad one.
PlaneAnswer ask_plane(ClusterReader& reader, PlaneRequest request, const std::string& home, bool is_about_home);

}  // namespace oncue
