#pragma once

#include "core/explain/summary.hpp"

// Jobs that are meant for a queue, and cannot get a Workload yet.
namespace oncue {

/// A Pod group that lacks some of its Pods, and so has no Workload.
struct IncompleteGroup {
  /// Its oldest Pod.
  Ref<Pod> first;
  std::int32_t pods = 0;
  std::int32_t wanted = 0;
};

/// By the group's namespace and name. In all namespaces, if `namespace_name` is empty.
std::map<Key, IncompleteGroup> incomplete_groups(const ClusterView& view,
                                                 const std::string& namespace_name = "");

/// For a Pod of such a group, or a Job whose priority class does not exist. Empty for any other object.
std::optional<Summary> why_unqueued(const ClusterView& view, const std::string& kind, const Key& key);

}  // namespace oncue
