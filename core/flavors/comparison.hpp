#pragma once

#include "core/model/queues.hpp"

// How an object that exists differs from the one that is wanted.
namespace oncue {

/// Returns `existing` with the spec, labels and annotations of `wanted`, or nothing if it has them already.
/// Labels and annotations that others added stay.
template <class T>
std::optional<T> updated(const T& existing, const T& wanted) {
  auto next = existing;
  for (const auto& [key, value] : wanted.metadata.labels) next.metadata.labels[key] = value;
  for (const auto& [key, value] : wanted.metadata.annotations) next.metadata.annotations[key] = value;
  bool same = next.metadata.labels == existing.metadata.labels &&
              next.metadata.annotations == existing.metadata.annotations;
  if constexpr (std::same_as<T, WorkloadPriorityClass>) {
    same = same && existing.value == wanted.value && existing.description == wanted.description;
    next.value = wanted.value;
    next.description = wanted.description;
  } else {
    same = same && existing.spec == wanted.spec;
    next.spec = wanted.spec;
  }
  return same ? std::nullopt : std::optional(std::move(next));
}

// The field that would have to change but cannot, or null.

inline const char* immutable_change(const ResourceFlavor& existing, const ResourceFlavor& wanted) {
  if (existing.spec.topology_name.empty()) return nullptr;
  if (existing.spec.topology_name != wanted.spec.topology_name) return "topologyName";
  if (existing.spec.node_labels != wanted.spec.node_labels) return "nodeLabels";
  return existing.spec.tolerations != wanted.spec.tolerations ? "tolerations" : nullptr;
}

inline const char* immutable_change(const Topology& existing, const Topology& wanted) {
  return existing.spec != wanted.spec ? "levels" : nullptr;
}

}  // namespace oncue
