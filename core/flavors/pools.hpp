#pragma once

#include "core/model/declaration.hpp"
#include "core/model/nodes.hpp"
#include "core/model/object.hpp"

namespace oncue {

inline constexpr auto worker_label = "kaiwo/worker";
inline constexpr auto pool_label = "kaiwo/nodepool";
inline constexpr auto gpu_model_label = "kaiwo/gpu-model";

/// Nodes with the same hardware. Discovery creates one ResourceFlavor for each pool.
struct Pool {
  /// Such as "amd-mi300x-8gpu-172core-1359gi".
  std::string name;
  /// Empty without GPUs.
  std::string gpu_model;
  std::vector<Ref<Node>> nodes;
  /// Summed over the Nodes that are Ready and not cordoned.
  Resources quota;
};

/// Groups Nodes by GPUs, then cores, then memory. A Node that is down or cordoned stays in its pool, so that
/// the pool's flavor does not come and go with it.
std::vector<Pool> find_pools(const Objects<Node>& nodes, const NodeSettings& settings);

/// Returns `node` with the labels and the taint of `pool`. If `pool` is null, removes those that oncue added.
Node marked(Node node, const Pool* pool, const NodeSettings& settings);

}  // namespace oncue
