#pragma once

#include <spdlog/logger.h>

#include "app/install/deployment.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Kueue's mutating or validating webhook configurations, as `plural` says, whatever their names. Blocks.
/// Throws BadInput.
std::vector<Json> kueues_webhooks(ApiClient& client, const std::string& plural);

/// Sets a cluster up for oncue. It reads first, and writes only what differs. Each call blocks, and throws
/// BadInput.
class Installer {
 public:
  /// Without `install` it creates no namespace, CRD or webhook configuration, and changes in those only how the
  /// webhooks are reached.
  Installer(ApiClient& client, spdlog::logger& log, bool install)
      : client_(client), log_(log), install_(install) {}

  void ensure_namespace(const std::string& name);
  /// A certificate authority and its key, which the replicas share in a Secret. The first to ask creates it.
  std::string shared_authority(const std::string& namespace_name, const char* entry);
  /// Adds `own` to the shared list of addresses at which recent replicas listen for `oncue join`, and returns
  /// the list.
  std::vector<std::string> shared_addresses(const std::string& namespace_name, const std::string& own);
  /// Never drops a version or a field from an existing CRD.
  void ensure_definitions(const WebhookRoute& route);
  void ensure_webhooks(const WebhookRoute& route, const JobKinds& kinds,
                       const std::optional<LabelSelector>& managed);
  /// Deletes Kueue's webhook configurations, which would block Pods once Kueue has stopped.
  void remove_kueues_hooks();
  /// Registers the APIServices of the visibility API. If oncue cannot serve it, removes them instead, because
  /// an unavailable APIService blocks the deletion of namespaces.
  void ensure_visibility(const WebhookRoute& route, bool has_front_proxy);

 private:
  /// `revise` gets the stored object, or null, and returns what it should be. Returns what is then stored.
  Json ensure(const std::string& collection, const std::string& name, const std::function<Json(Json)>& revise);
  /// The same for one entry of the Secret that the replicas share. `revise` gets an empty text if there is
  /// none.
  std::string ensure_entry(const std::string& namespace_name, const char* entry,
                           const std::function<std::string(std::string)>& revise);
  void register_visibility(const WebhookRoute& route);
  void apply(const std::string& collection, const Json& object);
  void await_established(const std::string& definition);
  void remove(const std::string& collection, const std::string& name);

  ApiClient& client_;
  spdlog::logger& log_;
  bool install_;
  std::string visibility_problem_;
};

}  // namespace oncue
