#pragma once

#include "core/model/queues.hpp"

// Kaiwo's KaiwoQueueConfig and KaiwoConfig, from which the flavor syncer creates flavors and queues.
namespace oncue {

inline constexpr auto kaiwo_api_version = "kaiwo.silogen.ai/v1alpha1";
/// Objects of these two kinds are ignored unless they have this name.
inline constexpr auto declaration_name = "kaiwo";

struct DeclaredFlavor {
  std::string name;
  Labels node_labels;
  std::vector<Taint> taints;
  std::vector<Toleration> tolerations;
  std::string topology_name;
};

/// `flavorFungibility` as in Kueue's v1beta1. The policies are strings because each has a second name for
/// MayStopSearch there.
struct DeclaredFungibility {
  std::string when_can_borrow;
  std::string when_can_preempt;
  std::optional<FungibilityPreference> preference;
};

struct DeclaredQueueSpec {
  std::string cohort;
  std::vector<ResourceGroup> resource_groups;
  std::optional<LabelSelector> namespace_selector;
  QueueingStrategy queueing_strategy = QueueingStrategy::BestEffortFIFO;
  StopPolicy stop_policy = StopPolicy::None;
  DeclaredFungibility flavor_fungibility;
  PreemptionPolicies preemption;
  std::vector<std::string> admission_checks;
  AdmissionChecksStrategy admission_checks_strategy;
  FairSharing fair_sharing;
};

struct DeclaredQueue {
  std::string name;
  std::vector<std::string> namespaces;
  DeclaredQueueSpec spec;
};

/// A KaiwoQueueConfig's spec: the objects that the flavor syncer keeps in existence.
struct Declaration {
  std::vector<Topology> topologies;
  std::vector<DeclaredFlavor> resource_flavors;
  std::vector<DeclaredQueue> cluster_queues;
  std::vector<WorkloadPriorityClass> workload_priority_classes;
};

struct SyncStatus {
  std::string status;
  Conditions conditions;

  bool operator==(const SyncStatus&) const = default;
};

struct KaiwoQueueConfig {
  static constexpr std::string_view kind = "KaiwoQueueConfig";
  Metadata metadata;
  Declaration spec;
  SyncStatus status;
};

struct NodeSettings {
  bool exclude_master_nodes_from_node_pools = false;
  bool add_taints_to_gpu_nodes = false;
  std::string default_gpu_taint_key = "kaiwo.silogen.ai/gpu";
};

struct DiscoverySettings {
  /// Turns on the discovery of node pools, from which flavors and a default ClusterQueue are made.
  bool dynamically_update_default_cluster_queue = false;
  std::string default_cluster_queue_name = "kaiwo";
  std::string default_cluster_queue_cohort_name = "kaiwo";
  std::string default_topology_name = "default-topology";
  NodeSettings nodes;
};

struct KaiwoConfig {
  static constexpr std::string_view kind = "KaiwoConfig";
  Metadata metadata;
  DiscoverySettings spec;
};

}  // namespace oncue
