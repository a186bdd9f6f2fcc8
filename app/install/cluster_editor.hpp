#pragma once

#include <spdlog/logger.h>

#include "net/kubernetes/listing.hpp"

namespace oncue {

inline constexpr auto definitions_path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
inline constexpr auto api_services_path = "/apis/apiregistration.k8s.io/v1/apiservices";
/// Mutating, and then validating.
inline constexpr std::array webhook_paths{
    "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
    "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations"};

/// On a CRD, it makes cert-manager fill in the `caBundle` of the conversion webhook.
inline constexpr auto inject_authority_annotation = "cert-manager.io/inject-ca-from";

/// The path of a collection in a namespace. `prefix` is such as "/apis/apps/v1".
std::string collection_in(std::string_view prefix, const std::string& namespace_name, std::string_view plural);

/// Reads and writes single objects of any kind, as JSON, and logs each change. Each call blocks, and throws
/// Forbidden or another BadInput.
class ClusterEditor {
 public:
  ClusterEditor(ApiClient& client, spdlog::logger& log) : client_(client), log_(log) {}

  ApiClient& client() const { return client_; }
  spdlog::logger& log() const { return log_; }

  /// Null if there is none.
  Json get(const std::string& collection, const std::string& name);
  /// `revise` gets the stored object, or null, and returns what it should be. Returns what is then stored.
  Json ensure(const std::string& collection, const std::string& name, const std::function<Json(Json)>& revise);
  /// Like `ensure`, for an object that someone else's manifests describe. oncue does not become a manager of
  /// the fields that it changes, so those manifests can be applied again without a conflict.
  Json amend(const std::string& collection, const std::string& name, const std::function<Json(Json)>& revise);
  /// A server-side apply, for which RBAC can limit creation to the named object.
  void apply(const std::string& collection, const Json& object);
  /// A merge patch. Does nothing if the object has gone or, if the patch names a resourceVersion, has changed.
  void patch(const std::string& collection, const std::string& name, const Json& patch);
  void patch_status(const std::string& collection, const std::string& name, const Json& status);
  /// Does nothing if there is no such object.
  void remove(const std::string& collection, const std::string& name);

 private:
  void patch_at(const std::string& path, const std::string& title, const Json& patch);

  ApiClient& client_;
  spdlog::logger& log_;
};

}  // namespace oncue
