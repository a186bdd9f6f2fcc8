#pragma once

#include "actors/api_server/route.hpp"

namespace oncue {

/// Answers the paths that name no objects: health, version, discovery and OpenAPI.
class Discovery {
 public:
  /// Throws ApiError.
  HttpResponse answer(const Route& route, const Database& database);
  void observe(const std::vector<Revision>& revisions);

 private:
  /// Response bodies by path, built on first use.
  std::map<std::string, std::string> pages_;
};

/// The OpenAPI v3 document of one group and version.
Json openapi_document(const std::vector<const Kind*>& kinds);

}  // namespace oncue
