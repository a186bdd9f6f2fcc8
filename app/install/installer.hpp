#pragma once

#include "app/install/cluster_editor.hpp"
#include "app/install/deployment.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {

/// Sets a cluster up for oncue. It reads first, and writes only what differs. Each call blocks, and throws
/// BadInput.
class Installer {
 public:
  /// Without `install` it creates no namespace, CRD or webhook configuration, and changes only the webhooks of
  /// those.
  Installer(ClusterEditor& editor, bool install) : editor_(editor), install_(install) {}

  void ensure_namespace(const std::string& name);
  /// A certificate authority and its key, which the replicas share in a Secret. The first to ask creates it.
  std::string shared_authority(const std::string& namespace_name, const char* entry);
  /// Adds `own` to the shared list of addresses at which recent replicas listen for `oncue join`, and returns
  /// the list.
  std::vector<std::string> shared_addresses(const std::string& namespace_name, const std::string& own);
  /// Never drops a version or a field from an existing CRD.
  void ensure_definitions(const WebhookRoute& route);
  /// Throws if the webhook configurations are missing and may not be created.
  void require_webhooks();
  /// Sets how the webhooks are reached and, `with_scope`, also which requests they get.
  void ensure_webhooks(const WebhookRoute& route, const Configuration& configuration, bool with_scope);
  /// Registers the APIServices of a visibility API. If oncue cannot serve it, removes them instead, because
  /// an unavailable APIService blocks the deletion of namespaces.
  void ensure_visibility(const VisibilityApi& api, const WebhookRoute& route, bool has_front_proxy);

 private:
  /// Like `ClusterEditor::ensure`, for one entry of the Secret that the replicas share. `revise` gets an empty
  /// text if there is none.
  std::string ensure_entry(const std::string& namespace_name, const char* entry,
                           const std::function<std::string(std::string)>& revise);
  void register_visibility(const VisibilityApi& api, const WebhookRoute& route);
  void withdraw_visibility(const VisibilityApi& api, const std::string& why);
  void ensure_spec(const std::string& collection, const Json& object);
  void ensure_definition(const Json& ours, const WebhookRoute& route);
  void await_established(const std::string& definition);

  ClusterEditor& editor_;
  bool install_;
  /// By API group.
  std::map<std::string, std::string> visibility_problems_;
};

}  // namespace oncue
