#pragma once

#include <mutex>
#include <unordered_map>

#include "core/model/metadata.hpp"

namespace oncue {

/// Like `share`, but equal values with equal hashes mostly get the same copy. Thousands of workloads made from
/// one template then store it once, and compare by pointer.
template <class T>
Ref<T> interned(T value, std::size_t hash) {
  static std::mutex mutex;
  static std::unordered_map<std::size_t, std::weak_ptr<const T>> known;
  static std::size_t sweep_at = 0;
  const std::scoped_lock lock(mutex);
  if (known.size() >= sweep_at) {
    std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
    sweep_at = 2 * known.size() + 1000;
  }
  auto& slot = known[hash];
  auto shared = slot.lock();
  if (!shared || *shared != value) slot = shared = share(std::move(value));
  return shared;
}

}  // namespace oncue
