#pragma once

#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Lets a call through to `inside` only if the cluster vouches for the caller.
///
/// /metrics and /dashboard need a token, and the right to get that path. The visibility API answers only the
/// cluster's own API server, which has checked the caller's rights, and is known by one of `proxy_names`.
std::function<void(Call)> delegated_auth(ApiClient& client, std::vector<std::string> proxy_names,
                                         std::function<void(Call)> inside);

/// How the cluster's API server shows itself to the servers that it passes calls on to.
struct FrontProxy {
  /// Empty if it does not, or that cannot be read.
  std::string authority;
  /// Empty for any.
  std::vector<std::string> names;

  /// Blocks.
  static FrontProxy of(ApiClient& client);
};

}  // namespace oncue
