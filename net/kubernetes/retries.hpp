#pragma once

#include "net/kubernetes/connection_pool.hpp"

namespace oncue {

/// A request that has been sent `tries` times, the first of them `elapsed` ago.
struct Attempts {
  bool is_read = false;
  /// Made by `ApiClient::call`. The callers of `ApiClient::send` have retry rules of their own.
  bool is_blocking = false;
  int tries = 0;
  Duration elapsed{};
  Duration patience{};
};

/// How long to wait before sending the request again, or nothing if the reply is final.
std::optional<Duration> retry_delay(const Attempts& attempts, const Reply& reply);

}  // namespace oncue
