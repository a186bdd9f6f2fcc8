#pragma once

#include <spdlog/logger.h>

#include "app/install/deployment.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Kueue's webhook configurations of one resource, whatever their names. Blocks. Throws BadInput.
std::vector<Json> kueues_webhooks(ApiClient& client, const std::string& plural);

/// Sets a cluster up for oncue. It reads first, and writes only what differs. Each call blocks, and throws
/// BadInput.
class Installer {
 public:
  /// Without `install` it creates nothing, and changes no more than how the webhooks are reached.
  Installer(ApiClient& client, spdlog::logger& log, bool install)
      : client_(client), log_(log), install_(install) {}

  void ensure_namespace(const std::string& name);
  /// A certificate authority that the replicas share, with its key. The first to ask makes it.
  std::string shared_authority(const std::string& namespace_name, const char* entry);
  /// Adds one to the addresses at which the latest replicas listen for nodes, and returns them all.
  std::vector<std::string> shared_addresses(const std::string& namespace_name, const std::string& own);
  /// It never drops a version or a field from a definition that is there.
  void ensure_definitions(const WebhookRoute& route);
  void ensure_webhooks(const WebhookRoute& route, const JobKinds& kinds);
  /// Kueue's webhooks would block Pods once it has stopped.
  void remove_kueues_hooks();
  /// Has the cluster pass the visibility API on to oncue. Where that cannot be, it removes the APIServices,
  /// because one that leads nowhere blocks the deletion of namespaces.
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
  bool said_rules_differ_ = false;
  std::string visibility_problem_;
};

}  // namespace oncue
