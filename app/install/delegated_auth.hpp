#pragma once

#include <atomic>

#include "app/install/cluster_editor.hpp"

namespace oncue {

/// How kube-apiserver authenticates to aggregated API servers, from the ConfigMap
/// `extension-apiserver-authentication`.
class FrontProxy {
 public:
  struct Settings {
    /// The CA of its client certificate. Empty if the cluster has no front proxy.
    std::string authority;
    /// The common names that the certificate may have. Empty for any.
    std::vector<std::string> names;
  };

  /// If that fails, it logs why and keeps what it read last. Blocks.
  void reread(ClusterEditor& editor);
  /// Null until a read has succeeded. Any thread may call it.
  Ref<Settings> settings() const { return settings_; }
  /// Empty while the settings are unknown, so that no client certificate is trusted.
  std::string authority() const;

 private:
  std::atomic<Ref<Settings>> settings_;
  std::string problem_;
};

/// Delegates authentication and authorisation to the cluster, and passes allowed calls to `inside`. /metrics
/// and /dashboard need a token whose user may `get` that path. Another user gets the dashboard for the
/// namespaces in which they may list Workloads. The visibility APIs answer only kube-apiserver's aggregator,
/// which has checked the caller's rights. `client` and `proxy` must outlive the result, and `client` must be
/// stopped before that is destroyed.
std::function<void(Call)> delegated_auth(ApiClient& client, const FrontProxy& proxy,
                                         const std::function<void(Call)>& inside);

}  // namespace oncue
