#pragma once

#include "core/model/devices.hpp"
#include "core/model/names.hpp"
#include "core/model/quantity.hpp"
#include "core/model/selector.hpp"

// Kueue's Configuration file, as far as oncue acts on it. The defaults are Kueue's.
namespace oncue {

enum class RequeuingTimestamp { Eviction, Creation };

struct RequeuingStrategy {
  RequeuingTimestamp timestamp = RequeuingTimestamp::Eviction;
  std::optional<std::int32_t> backoff_limit_count;
  std::int32_t backoff_base_seconds = 60;
  std::int32_t backoff_max_seconds = 3600;
};

struct WaitForPodsReady {
  Duration timeout = std::chrono::minutes(30);
  /// Defaults to `timeout`. Zero for no limit.
  std::optional<Duration> recovery_timeout;
  bool block_admission = false;
  RequeuingStrategy requeuing_strategy;
};

enum class PreemptionStrategy { LessThanOrEqualToFinalShare, LessThanInitialShare };

struct FairSharingSettings {
  std::vector<PreemptionStrategy> preemption_strategies;
};

struct AdmissionFairSharing {
  Duration usage_half_life_time{};
  Duration usage_sampling_interval = std::chrono::minutes(5);
  std::map<std::string, double> resource_weights;
};

enum class QuotaCheckStrategy { BlockUndeclared, IgnoreUndeclared };
enum class TransformationStrategy { Retain, Replace };

struct Transformation {
  std::string input;
  TransformationStrategy strategy = TransformationStrategy::Retain;
  std::string multiply_by;
  Resources outputs;
};

struct CounterSource {
  std::string name;
  std::string driver;
  DeviceSelector device_selector;
};

struct DeviceSource {
  CounterSource counter;
  /// The same fields, but `name` is that of a capacity which several claims can share.
  CounterSource capacity;
};

struct DeviceClassMapping {
  std::string name;
  std::vector<std::string> device_class_names;
  /// If empty, quota counts whole devices, and not their counters.
  std::vector<DeviceSource> sources;
};

struct ResourceSettings {
  QuotaCheckStrategy quota_check_strategy = QuotaCheckStrategy::BlockUndeclared;
  std::vector<std::string> exclude_resource_prefixes;
  std::vector<Transformation> transformations;
  std::vector<DeviceClassMapping> device_class_mappings;
};

struct WorkloadRetention {
  std::optional<Duration> after_finished;
  std::optional<Duration> after_deactivated_by_kueue;
};

struct RetentionPolicies {
  WorkloadRetention workloads;
};

struct Integrations {
  // With braces here, GCC 12 crashes on the serialiser.
  std::vector<std::string> frameworks = std::vector<std::string>(1, "batch/job");
  std::vector<std::string> external_frameworks;
  std::vector<std::string> label_keys_to_copy;
  /// The user's own JobKind documents, as JSON.
  std::vector<std::string> descriptions;
};

enum class SourceKind { ClusterQueue, LocalQueue, Cohort, Workload };

struct CustomLabel {
  std::string name;
  std::string source_label_key;
  std::string source_annotation_key;
  SourceKind source_kind = SourceKind::ClusterQueue;
  std::vector<std::string> tracked_values;
};

struct LocalQueueMetrics {
  std::optional<bool> enable;
  std::optional<LabelSelector> local_queue_selector;
};

struct MetricsContent {
  std::vector<CustomLabel> custom_labels;
  std::optional<LocalQueueMetrics> local_queue_metrics;
};

struct IncrementalDispatcherConfig {
  std::int32_t step_size = 3;
};

struct ExternalFramework {
  /// Kind.version.group.
  std::string name;
};

struct MultiKueueSettings {
  /// The feature gate MultiKueue.
  bool enabled = true;
  std::string origin = "multikueue";
  /// Unlike in Kueue it has no default: a lost worker keeps its jobs.
  std::optional<Duration> worker_lost_timeout;
  std::string dispatcher_name = names::all_at_once_dispatcher;
  IncrementalDispatcherConfig incremental_dispatcher_config;
  std::vector<ExternalFramework> external_frameworks;
};

/// What Kueue keeps behind feature gates that are off by default. Each is read from its gate's entry.
struct OptionalFeatures {
  bool balanced_placement = false;
  bool preferred_node_affinity = false;
  bool consumable_capacity = false;
  bool concurrent_admission = false;
  /// On with either `ConcurrentAdmission` or `MultiKueueOrchestratedPreemption`.
  bool preemption_gates = false;
  bool priority_boost = false;
  bool spark = false;
  bool custom_metric_labels = false;
  bool unadmitted_metrics = false;
  bool orchestrated_preemption = false;
};

struct Configuration {
  std::string namespace_ = "kueue-system";
  bool manage_jobs_without_queue_name = false;
  /// If unset, every namespace but kube-system and `namespace_`.
  std::optional<LabelSelector> managed_jobs_namespace_selector;
  Integrations integrations;
  /// Empty when turned off.
  std::optional<WaitForPodsReady> wait_for_pods_ready = WaitForPodsReady{};
  std::optional<FairSharingSettings> fair_sharing;
  std::optional<AdmissionFairSharing> admission_fair_sharing;
  ResourceSettings resources;
  RetentionPolicies object_retention_policies;
  MetricsContent metrics;
  MultiKueueSettings multi_kueue;
  /// The feature gates of these names. Kueue stops a job whose Workload was made under other settings.
  bool partial_admission = true;
  bool short_workload_names = false;
  OptionalFeatures features;
};

inline bool admits_one_at_a_time(const Configuration& configuration) {
  return configuration.wait_for_pods_ready && configuration.wait_for_pods_ready->block_admission;
}

}  // namespace oncue
