#pragma once

#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Delegates authentication and authorisation to the cluster, and passes allowed calls to `inside`. /metrics
/// and /dashboard need a token whose user may `get` that path. The visibility API answers only kube-apiserver's
/// aggregator, which has checked the caller's rights, and whose certificate has one of `proxy_names`.
std::function<void(Call)> delegated_auth(ApiClient& client, std::vector<std::string> proxy_names,
                                         std::function<void(Call)> inside);

/// How kube-apiserver authenticates to aggregated API servers, from the ConfigMap
/// `extension-apiserver-authentication`.
struct FrontProxy {
  /// The CA of its client certificate. Empty if there is none, or it cannot be read.
  std::string authority;
  /// The common names that the certificate may have. Empty for any.
  std::vector<std::string> names;

  /// Blocks.
  static FrontProxy of(ApiClient& client);
};

}  // namespace oncue
