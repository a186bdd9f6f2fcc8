#pragma once

#include "core/model/names.hpp"
#include "core/model/placement.hpp"
#include "core/model/pod.hpp"

namespace oncue {

struct SliceConstraint {
  std::string topology;
  std::int32_t size = 0;

  auto operator<=>(const SliceConstraint&) const = default;
};

struct TopologyRequest {
  std::string required;
  std::string preferred;
  std::optional<bool> unconstrained;
  std::string pod_index_label;
  std::string sub_group_index_label;
  std::optional<std::int32_t> sub_group_count;
  std::string pod_set_group_name;
  std::string pod_set_slice_required_topology;
  std::optional<std::int32_t> pod_set_slice_size;
  std::vector<SliceConstraint> podset_slice_required_topology_constraints;

  auto operator<=>(const TopologyRequest&) const = default;
};

inline constexpr std::size_t most_pod_sets = 18;

struct PodSet {
  std::string name;
  std::int32_t count = 1;
  std::optional<std::int32_t> min_count;
  PodTemplateSpec template_;
  std::optional<TopologyRequest> topology_request;

  bool operator==(const PodSet&) const = default;
};

/// An immutable `spec.podSets`. Workloads with equal lists share one copy.
class PodSets {
 public:
  using value_type = PodSet;

  PodSets();
  PodSets(std::vector<PodSet> pod_sets);
  PodSets(std::initializer_list<PodSet> pod_sets) : PodSets(std::vector(pod_sets)) {}

  const std::vector<PodSet>& list() const { return *list_; }
  auto begin() const { return list_->begin(); }
  auto end() const { return list_->end(); }
  std::size_t size() const { return list_->size(); }
  bool empty() const { return list_->empty(); }
  const PodSet& front() const { return list_->front(); }
  const PodSet& at(std::size_t index) const { return list_->at(index); }
  const PodSet& operator[](std::size_t index) const { return (*list_)[index]; }
  bool operator==(const PodSets& other) const { return list_ == other.list_ || *list_ == *other.list_; }

 private:
  Ref<std::vector<PodSet>> list_;
};

struct PriorityClassRef {
  std::string group;
  std::string kind;
  std::string name;

  bool operator==(const PriorityClassRef&) const = default;
};

struct PreemptionGate {
  std::string name;

  bool operator==(const PreemptionGate&) const = default;
};

struct WorkloadSpec {
  std::string queue_name;
  PodSets pod_sets;
  std::optional<PriorityClassRef> priority_class_ref;
  std::optional<std::int32_t> priority;
  bool active = true;
  std::optional<std::int32_t> maximum_execution_time_seconds;
  std::vector<PreemptionGate> preemption_gates;

  bool operator==(const WorkloadSpec&) const = default;
};

enum class DelayedTopology { Pending, Ready };

struct PodSetAssignment {
  std::string name;
  /// The flavor of each resource.
  std::map<std::string, std::string> flavors;
  Resources resource_usage;
  std::optional<std::int32_t> count;
  std::optional<TopologyAssignment> topology_assignment;
  std::optional<DelayedTopology> delayed_topology_request;

  bool awaits_placement() const { return delayed_topology_request == DelayedTopology::Pending; }
  bool operator==(const PodSetAssignment&) const = default;
};

struct Admission {
  std::string cluster_queue;
  std::vector<PodSetAssignment> pod_set_assignments;

  bool awaits_placement() const;
  /// Sets each Pending `delayedTopologyRequest` to Ready.
  void mark_placed();
  /// Whether any pod set has a `topologyAssignment`, or will get one after provisioning.
  bool has_topology() const;
  /// Copies `topologyAssignment` and `delayedTopologyRequest` from another admission of the same pod sets.
  void place_like(const Admission& other);
  bool operator==(const Admission&) const = default;
};

struct PodSetUpdate {
  std::string name;
  Labels labels;
  Labels annotations;
  Labels node_selector;
  std::vector<Toleration> tolerations;

  bool operator==(const PodSetUpdate&) const = default;
};

enum class CheckState { Pending, Ready, Retry, Rejected };

struct AdmissionCheckState {
  std::string name;
  CheckState state = CheckState::Pending;
  std::string message;
  Time last_transition_time;
  std::optional<std::int32_t> requeue_after_seconds;
  std::optional<std::int32_t> retry_count;
  std::vector<PodSetUpdate> pod_set_updates;

  bool operator==(const AdmissionCheckState&) const = default;
};

struct RequeueState {
  std::optional<std::int32_t> count;
  std::optional<Time> requeue_at;

  bool operator==(const RequeueState&) const = default;
};

struct ReclaimablePod {
  std::string name;
  std::int32_t count = 0;

  bool operator==(const ReclaimablePod&) const = default;
};

struct PodSetRequest {
  std::string name;
  Resources resources;

  bool operator==(const PodSetRequest&) const = default;
};

struct EvictionCount {
  std::string reason;
  std::string underlying_cause;
  std::int32_t count = 0;

  bool operator==(const EvictionCount&) const = default;
};

struct SchedulingStats {
  std::vector<EvictionCount> evictions;

  bool operator==(const SchedulingStats&) const = default;
};

enum class GatePosition { Closed, Open };

struct PreemptionGateState {
  std::string name;
  GatePosition position = GatePosition::Closed;
  Time last_transition_time;

  bool operator==(const PreemptionGateState&) const = default;
};

struct WorkloadStatus {
  Conditions conditions;
  std::optional<Admission> admission;
  std::vector<AdmissionCheckState> admission_checks;
  RequeueState requeue_state;
  std::vector<ReclaimablePod> reclaimable_pods;
  std::vector<PodSetRequest> resource_requests;
  std::optional<std::int32_t> accumulated_past_execution_time_seconds;
  SchedulingStats scheduling_stats;
  std::vector<PreemptionGateState> preemption_gates;
  std::vector<std::string> nominated_cluster_names;
  /// The worker on which its job may run. After an eviction it stays until the job has stopped there.
  std::string cluster_name;

  bool reserved() const { return admission && holds(conditions, names::quota_reserved); }
  bool admitted() const { return reserved() && holds(conditions, names::admitted); }
  bool evicted() const { return holds(conditions, names::evicted); }
  bool finished() const { return holds(conditions, names::finished); }
  bool checks_passed() const;
  std::int64_t eviction_count() const;
  bool operator==(const WorkloadStatus&) const = default;
};

struct Workload {
  static constexpr std::string_view kind = "Workload";
  Metadata metadata;
  WorkloadSpec spec;
  WorkloadStatus status;

  /// The pod set's `count`, less its `reclaimablePods`.
  std::int32_t pods_needed(const PodSet& pod_set) const;
};

}  // namespace oncue
