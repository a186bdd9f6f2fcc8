#pragma once

#include "core/model/declaration.hpp"
#include "core/model/nodes.hpp"
#include "core/model/object.hpp"

namespace oncue {

inline constexpr auto worker_label = "kaiwo/worker";
inline constexpr auto pool_label = "kaiwo/nodepool";
inline constexpr auto gpu_model_label = "kaiwo/gpu-model";

/// Nodes of the same hardware.
struct Pool {
  /// Such as "amd-mi300x-8gpu-172core-1359gi".
  std::string name;
  /// Empty without GPUs.
  std::string gpu_model;
  std::vector<Ref<Node>> nodes;
  /// From those of them that take pods now.
  Resources quota;
};

/// By GPUs, then cores, then memory. A node that is down or cordoned stays in its pool, so that the pool's
/// flavor does not come and go with it.
std::vector<Pool> find_pools(const Objects<Node>& nodes, const NodeSettings& settings);

/// The node with the labels and the taint of its pool, or without those that it was given, if `pool` is null.
Node marked(Node node, const Pool* pool, const NodeSettings& settings);

}  // namespace oncue
