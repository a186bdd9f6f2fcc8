#pragma once

#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/model/pod.hpp"

namespace oncue {

struct NodeSpec {
  bool unschedulable = false;
  std::vector<Taint> taints;

  bool operator==(const NodeSpec&) const = default;
};

struct NodeStatus {
  Resources capacity;
  Resources allocatable;
  Conditions conditions;
};

struct Node {
  static constexpr std::string_view kind = "Node";
  Metadata metadata;
  NodeSpec spec;
  NodeStatus status;

  bool ready() const { return holds(status.conditions, "Ready"); }
  bool takes_pods() const { return ready() && !spec.unschedulable; }
  /// Whether the two copies differ in no more than a heartbeat would change.
  bool is_like(const Node& other) const {
    return metadata.labels == other.metadata.labels && spec == other.spec && ready() == other.ready() &&
           status.allocatable == other.status.allocatable && status.capacity == other.status.capacity &&
           value_of(metadata.annotations, names::unavailable_annotation) ==
               value_of(other.metadata.annotations, names::unavailable_annotation);
  }
};

struct PodStatus {
  std::string phase;
  std::string message;
  Conditions conditions;
};

struct Pod {
  static constexpr std::string_view kind = "Pod";
  Metadata metadata;
  PodSpec spec;
  PodStatus status;
  /// As in `PodTemplateSpec`. It is kept only while the Pod has the admission gate.
  std::string verbatim;
  /// The same for `status`, which a worker's copy of the Pod may have to be compared with.
  std::string verbatim_status;

  bool ended() const { return status.phase == "Succeeded" || status.phase == "Failed"; }
};

}  // namespace oncue
