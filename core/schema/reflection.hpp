#pragma once

#include <boost/describe.hpp>
#include <boost/mp11.hpp>
#include <boost/preprocessor/punctuation/remove_parens.hpp>

#include "core/model/all_kinds.hpp"
#include "core/model/cluster_settings.hpp"
#include "core/model/configuration.hpp"

// Lists the fields of each model type, for decode.cpp and encode.cpp.
namespace oncue {

/// Fails to build unless there are as many names as the type has fields.
#define ONCUE_COUNT_FIELDS(Type, ...)                                 \
  inline void count_fields(const std::type_identity_t<Type>& whole) { \
    [[maybe_unused]] const auto& [__VA_ARGS__] = whole;               \
  }

#define ONCUE_FIELDS(Type, ...) \
  BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__)) ONCUE_COUNT_FIELDS(Type, __VA_ARGS__)

/// For a type with fields that the API does not have. They are `hidden`, in parentheses.
#define ONCUE_FIELDS_EXCEPT(Type, hidden, ...)   \
  BOOST_DESCRIBE_STRUCT(Type, (), (__VA_ARGS__)) \
  ONCUE_COUNT_FIELDS(Type, BOOST_PP_REMOVE_PARENS(hidden), __VA_ARGS__)

template <class T>
using FieldsOf = boost::describe::describe_members<T, boost::describe::mod_public>;

template <class T>
concept Described = boost::describe::has_describe_members<T>::value;

/// `node_labels` is "nodeLabels" in the API, and `namespace_` is "namespace".
template <class Member>
const std::string& api_name() {
  static const std::string name = [] {
    std::string text;
    bool capital = false;
    for (const char symbol : std::string_view(Member::name)) {
      if (symbol != '_') text += capital ? static_cast<char>(symbol - 'a' + 'A') : symbol;
      capital = symbol == '_';
    }
    return text;
  }();
  return name;
}

BOOST_DESCRIBE_ENUM(Operator, In, NotIn, Exists, DoesNotExist, Gt, Lt)
BOOST_DESCRIBE_ENUM(CheckState, Pending, Ready, Retry, Rejected)
BOOST_DESCRIBE_ENUM(DelayedTopology, Pending, Ready)
BOOST_DESCRIBE_ENUM(QueueingStrategy, BestEffortFIFO, StrictFIFO)
BOOST_DESCRIBE_ENUM(StopPolicy, None, Hold, HoldAndDrain)
BOOST_DESCRIBE_ENUM(PreemptionPolicy, Never, LowerPriority, LowerOrNewerEqualPriority, Any)
BOOST_DESCRIBE_ENUM(FungibilityPolicy, MayStopSearch, TryNextFlavor)
BOOST_DESCRIBE_ENUM(FungibilityPreference, BorrowingOverPreemption, PreemptionOverBorrowing)
BOOST_DESCRIBE_ENUM(AdmissionMode, NoAdmissionFairSharing, UsageBasedAdmissionFairSharing)
BOOST_DESCRIBE_ENUM(MergePolicy, IdenticalPodTemplates, IdenticalWorkloadSchedulingRequirements)
BOOST_DESCRIBE_ENUM(RequeuingTimestamp, Eviction, Creation)
BOOST_DESCRIBE_ENUM(PreemptionStrategy, LessThanOrEqualToFinalShare, LessThanInitialShare)
BOOST_DESCRIBE_ENUM(QuotaCheckStrategy, BlockUndeclared, IgnoreUndeclared)
BOOST_DESCRIBE_ENUM(TransformationStrategy, Retain, Replace)
BOOST_DESCRIBE_ENUM(GatePosition, Closed, Open)
BOOST_DESCRIBE_ENUM(MigrationMode, TryPreferredFlavors, RetainFirstAdmission)
BOOST_DESCRIBE_ENUM(SourceKind, ClusterQueue, LocalQueue, Cohort, Workload)
BOOST_DESCRIBE_ENUM(LocationType, Secret, Path)
BOOST_DESCRIBE_ENUM(BudgetPeriod, Day, Week, Month, Quarter)
BOOST_DESCRIBE_ENUM(WhenExhausted, Wait, Stop, Preemptible)

ONCUE_FIELDS(OwnerReference, api_version, kind, name, uid, controller, block_owner_deletion)
ONCUE_FIELDS(Metadata, name, namespace_, uid, resource_version, generation, creation_timestamp,
             deletion_timestamp, labels, annotations, finalizers, owner_references,
             deletion_grace_period_seconds)
ONCUE_FIELDS(Condition, type, status, reason, message, last_transition_time, observed_generation)
ONCUE_FIELDS(Requirement, key, operator_, values)
ONCUE_FIELDS(LabelSelector, match_labels, match_expressions)
ONCUE_FIELDS(Taint, key, value, effect, time_added)
ONCUE_FIELDS(Toleration, key, operator_, value, effect, toleration_seconds)
ONCUE_FIELDS(ResourceRequirements, requests, limits)
ONCUE_FIELDS(ContainerPort, container_port, host_port, host_i_p, protocol)
ONCUE_FIELDS(Container, name, image, resources, restart_policy, ports)
ONCUE_FIELDS(NodeSelectorTerm, match_expressions, match_fields)
ONCUE_FIELDS(NodeSelector, node_selector_terms)
ONCUE_FIELDS(PreferredSchedulingTerm, weight, preference)
ONCUE_FIELDS(NodeAffinity, required_during_scheduling_ignored_during_execution,
             preferred_during_scheduling_ignored_during_execution)
ONCUE_FIELDS(Affinity, node_affinity)
ONCUE_FIELDS(PodResourceClaim, name, resource_claim_name, resource_claim_template_name)
ONCUE_FIELDS(Gate, name)
ONCUE_FIELDS(PodSpec, init_containers, containers, resources, overhead, runtime_class_name, priority_class_name,
             restart_policy, node_name, node_selector, affinity, tolerations, scheduling_gates, resource_claims,
             host_network, termination_grace_period_seconds)
ONCUE_FIELDS(TemplateMetadata, labels, annotations)
ONCUE_FIELDS(NodeSpec, unschedulable, taints)
ONCUE_FIELDS(NodeStatus, capacity, allocatable, conditions)
ONCUE_FIELDS(Node, metadata, spec, status)
ONCUE_FIELDS(PodStatus, phase, message, conditions)
ONCUE_FIELDS_EXCEPT(Pod, (verbatim, verbatim_status), metadata, spec, status)
ONCUE_FIELDS(JobSpec, suspend, parallelism, completions, completion_mode, active_deadline_seconds, template_,
             managed_by)
ONCUE_FIELDS(UncountedTerminatedPods, succeeded)
ONCUE_FIELDS(JobStatus, conditions, start_time, completion_time, active, ready, succeeded, completed_indexes,
             failed_indexes, uncounted_terminated_pods, terminating)
ONCUE_FIELDS_EXCEPT(Job, (content), metadata, spec, status)
ONCUE_FIELDS(IndividualValues, prefix, roots, suffix)
ONCUE_FIELDS(LevelValues, universal, individual)
ONCUE_FIELDS(PodCounts, universal, individual)
ONCUE_FIELDS(AssignmentSlice, domain_count, values_per_level, pod_counts)
ONCUE_FIELDS(TopologyAssignment, levels, slices)
ONCUE_FIELDS(SliceConstraint, topology, size)
ONCUE_FIELDS(TopologyRequest, required, preferred, unconstrained, pod_index_label, sub_group_index_label,
             sub_group_count, pod_set_group_name, pod_set_slice_required_topology, pod_set_slice_size,
             podset_slice_required_topology_constraints)
ONCUE_FIELDS(PodSet, name, count, min_count, template_, topology_request)
ONCUE_FIELDS(PriorityClassRef, group, kind, name)
ONCUE_FIELDS(PreemptionGate, name)
ONCUE_FIELDS(PreemptionGateState, name, position, last_transition_time)
ONCUE_FIELDS(WorkloadSpec, queue_name, pod_sets, priority_class_ref, priority, active,
             maximum_execution_time_seconds, preemption_gates)
ONCUE_FIELDS(PodSetAssignment, name, flavors, resource_usage, count, topology_assignment,
             delayed_topology_request)
ONCUE_FIELDS(Admission, cluster_queue, pod_set_assignments)
ONCUE_FIELDS(PodSetUpdate, name, labels, annotations, node_selector, tolerations)
ONCUE_FIELDS(AdmissionCheckState, name, state, message, last_transition_time, requeue_after_seconds,
             retry_count, pod_set_updates)
ONCUE_FIELDS(RequeueState, count, requeue_at)
ONCUE_FIELDS(ReclaimablePod, name, count)
ONCUE_FIELDS(PodSetRequest, name, resources)
ONCUE_FIELDS(EvictionCount, reason, underlying_cause, count)
ONCUE_FIELDS(SchedulingStats, evictions)
ONCUE_FIELDS(WorkloadStatus, conditions, admission, admission_checks, requeue_state, reclaimable_pods,
             resource_requests, accumulated_past_execution_time_seconds, scheduling_stats, preemption_gates,
             nominated_cluster_names, cluster_name)
ONCUE_FIELDS(Workload, metadata, spec, status)
ONCUE_FIELDS(ResourceFlavorSpec, node_labels, node_taints, tolerations, topology_name)
ONCUE_FIELDS(ResourceFlavor, metadata, spec)
ONCUE_FIELDS(TopologyLevel, node_label)
ONCUE_FIELDS(TopologySpec, levels)
ONCUE_FIELDS(Topology, metadata, spec)
ONCUE_FIELDS(ResourceQuota, name, nominal_quota, borrowing_limit, lending_limit)
ONCUE_FIELDS(FlavorQuotas, name, resources)
ONCUE_FIELDS(ResourceGroup, covered_resources, flavors)
ONCUE_FIELDS(FlavorFungibility, when_can_borrow, when_can_preempt, preference)
ONCUE_FIELDS(BorrowWithinCohort, policy, max_priority_threshold)
ONCUE_FIELDS(PreemptionPolicies, within_cluster_queue, reclaim_within_cohort, borrow_within_cohort)
ONCUE_FIELDS(CheckRule, name, on_flavors)
ONCUE_FIELDS(AdmissionChecksStrategy, admission_checks)
ONCUE_FIELDS(FairSharing, weight)
ONCUE_FIELDS(AdmissionScope, admission_mode)
ONCUE_FIELDS(MigrationConstraints, last_acceptable_flavor_name)
ONCUE_FIELDS(Migration, mode, constraints)
ONCUE_FIELDS(ConcurrentAdmissionPolicy, migration)
ONCUE_FIELDS(ClusterQueueSpec, cohort_name, resource_groups, namespace_selector, queueing_strategy, stop_policy,
             flavor_fungibility, preemption, admission_checks_strategy, fair_sharing, admission_scope,
             concurrent_admission_policy)
ONCUE_FIELDS(ResourceUsage, name, total, borrowed)
ONCUE_FIELDS(FlavorUsage, name, resources)
ONCUE_FIELDS(ConsumedUsage, consumed_resources, last_update)
ONCUE_FIELDS(FairSharingStatus, weighted_share, admission_fair_sharing_status)
ONCUE_FIELDS(QueueStatus, conditions, pending_workloads, reserving_workloads, admitted_workloads,
             flavors_reservation, flavors_usage, fair_sharing)
ONCUE_FIELDS(ClusterQueue, metadata, spec, status)
ONCUE_FIELDS(LocalQueueSpec, cluster_queue, stop_policy, fair_sharing)
ONCUE_FIELDS(LocalQueue, metadata, spec, status)
ONCUE_FIELDS(CohortSpec, parent_name, resource_groups, fair_sharing)
ONCUE_FIELDS(CohortStatus, fair_sharing)
ONCUE_FIELDS(Cohort, metadata, spec, status)
ONCUE_FIELDS(WorkloadPriorityClass, metadata, value, description)
ONCUE_FIELDS(CheckParameters, api_group, kind, name)
ONCUE_FIELDS(AdmissionCheckSpec, controller_name, parameters)
ONCUE_FIELDS(AdmissionCheckStatus, conditions)
ONCUE_FIELDS(AdmissionCheck, metadata, spec, status)
ONCUE_FIELDS(KubeconfigSource, location, location_type)
ONCUE_FIELDS(ClusterSource, kube_config)
ONCUE_FIELDS(MultiKueueClusterSpec, cluster_source)
ONCUE_FIELDS(MultiKueueClusterStatus, conditions)
ONCUE_FIELDS(MultiKueueCluster, metadata, spec, status)
ONCUE_FIELDS(MultiKueueConfigSpec, clusters)
ONCUE_FIELDS(MultiKueueConfig, metadata, spec)
ONCUE_FIELDS(RetryStrategy, backoff_limit_count, backoff_base_seconds, backoff_max_seconds)
ONCUE_FIELDS(SelectorFromDetail, key, value_from_provisioning_class_detail)
ONCUE_FIELDS(ProvisioningUpdates, node_selector)
ONCUE_FIELDS(ProvisioningConfigSpec, provisioning_class_name, parameters, managed_resources, retry_strategy,
             pod_set_updates, pod_set_merge_policy)
ONCUE_FIELDS(ProvisioningRequestConfig, metadata, spec)
ONCUE_FIELDS(TemplateReference, name)
ONCUE_FIELDS(RequestedPods, pod_template_ref, count)
ONCUE_FIELDS(ProvisioningRequestSpec, provisioning_class_name, parameters, pod_sets)
ONCUE_FIELDS(ProvisioningRequestStatus, conditions, provisioning_class_details)
ONCUE_FIELDS(ProvisioningRequest, metadata, spec, status)
ONCUE_FIELDS(PodTemplate, metadata, template_)
ONCUE_FIELDS(Namespace, metadata)
ONCUE_FIELDS(PriorityClass, metadata, value, global_default)
ONCUE_FIELDS(Overhead, pod_fixed)
ONCUE_FIELDS(RuntimeScheduling, node_selector, tolerations)
ONCUE_FIELDS(RuntimeClass, metadata, overhead, scheduling)
ONCUE_FIELDS(LimitRangeItem, type, min, max, default_, default_request)
ONCUE_FIELDS(LimitRangeSpec, limits)
ONCUE_FIELDS(LimitRange, metadata, spec)
ONCUE_FIELDS(ObjectReference, api_version, kind, namespace_, name, uid)
ONCUE_FIELDS(Event, metadata, involved_object, type, reason, message, reporting_component, first_timestamp,
             last_timestamp, count)
ONCUE_FIELDS_EXCEPT(OtherObject, (own_kind, content), metadata)
ONCUE_FIELDS(SelectorExpression, expression)
ONCUE_FIELDS(DeviceSelector, cel)
ONCUE_FIELDS(DeviceClassSpec, selectors, extended_resource_name)
ONCUE_FIELDS(DeviceClass, metadata, spec)
ONCUE_FIELDS(CapacityRequirements, requests)
ONCUE_FIELDS(ExactDeviceRequest, device_class_name, selectors, allocation_mode, count, admin_access, capacity)
ONCUE_FIELDS(DeviceRequest, name, exactly)
ONCUE_FIELDS(DeviceClaim, requests)
ONCUE_FIELDS(ResourceClaimSpec, devices)
ONCUE_FIELDS(ResourceClaimTemplateSpec, spec)
ONCUE_FIELDS(ResourceClaimTemplate, metadata, spec)
ONCUE_FIELDS(DeviceAttribute, int_, bool_, string, version)
ONCUE_FIELDS(CapacityRange, min, max, step)
ONCUE_FIELDS(CapacityRequestPolicy, default_, valid_values, valid_range)
ONCUE_FIELDS(DeviceCapacity, value, request_policy)
ONCUE_FIELDS(CounterUse, counters)
ONCUE_FIELDS(Device, attributes, capacity, consumes_counters, allow_multiple_allocations)
ONCUE_FIELDS(ResourcePool, name, generation, resource_slice_count)
ONCUE_FIELDS(ResourceSliceSpec, driver, pool, devices)
ONCUE_FIELDS(ResourceSlice, metadata, spec)
ONCUE_FIELDS(DeclaredFlavor, name, node_labels, taints, tolerations, topology_name)
ONCUE_FIELDS(DeclaredFungibility, when_can_borrow, when_can_preempt, preference)
ONCUE_FIELDS(DeclaredQueueSpec, cohort, resource_groups, namespace_selector, queueing_strategy, stop_policy,
             flavor_fungibility, preemption, admission_checks, admission_checks_strategy, fair_sharing)
ONCUE_FIELDS(DeclaredQueue, name, namespaces, spec)
ONCUE_FIELDS(Declaration, topologies, resource_flavors, cluster_queues, workload_priority_classes)
ONCUE_FIELDS(SyncStatus, status, conditions)
ONCUE_FIELDS(KaiwoQueueConfig, metadata, spec, status)
ONCUE_FIELDS(NodeSettings, exclude_master_nodes_from_node_pools, add_taints_to_gpu_nodes, default_gpu_taint_key)
ONCUE_FIELDS(DiscoverySettings, dynamically_update_default_cluster_queue, default_cluster_queue_name,
             default_cluster_queue_cohort_name, default_topology_name, nodes)
ONCUE_FIELDS(KaiwoConfig, metadata, spec)
ONCUE_FIELDS(Consumer, namespace_, local_queue, cluster_queue, user, cluster)
ONCUE_FIELDS(DailyTotals, flavor, resource, used, borrowed, lost)
ONCUE_FIELDS(ConsumerTotals, consumer, totals)
ONCUE_FIELDS(UsageRecordSpec, counted_until, also_counted, consumers)
ONCUE_FIELDS(UsageRecord, metadata, spec)
ONCUE_FIELDS(BudgetSpec, cluster_queues, cohorts, local_queues, users, flavors, period, from, to, hours,
             when_exhausted)
ONCUE_FIELDS(BudgetBalance, name, spent_seconds, committed_seconds)
ONCUE_FIELDS(BudgetStatus, observed_generation, period_start, period_end, counted_until, resources, limit,
             spent, committed, remaining, conditions)
ONCUE_FIELDS(Budget, metadata, spec, status)
ONCUE_FIELDS(RequeuingStrategy, timestamp, backoff_limit_count, backoff_base_seconds, backoff_max_seconds)
ONCUE_FIELDS(WaitForPodsReady, timeout, recovery_timeout, block_admission, requeuing_strategy)
ONCUE_FIELDS(FairSharingSettings, preemption_strategies)
ONCUE_FIELDS(AdmissionFairSharing, usage_half_life_time, usage_sampling_interval, resource_weights)
ONCUE_FIELDS(Transformation, input, strategy, multiply_by, outputs)
ONCUE_FIELDS(CounterSource, name, driver, device_selector)
ONCUE_FIELDS(DeviceSource, counter, capacity)
ONCUE_FIELDS(DeviceClassMapping, name, device_class_names, sources)
ONCUE_FIELDS(ResourceSettings, quota_check_strategy, exclude_resource_prefixes, transformations,
             device_class_mappings)
ONCUE_FIELDS(WorkloadRetention, after_finished, after_deactivated_by_kueue)
ONCUE_FIELDS(RetentionPolicies, workloads)
ONCUE_FIELDS_EXCEPT(Integrations, (descriptions), frameworks, external_frameworks, label_keys_to_copy)
ONCUE_FIELDS(CustomLabel, name, source_label_key, source_annotation_key, source_kind, tracked_values)
ONCUE_FIELDS(LocalQueueMetrics, enable, local_queue_selector)
ONCUE_FIELDS(MetricsContent, custom_labels, local_queue_metrics)
ONCUE_FIELDS(IncrementalDispatcherConfig, step_size)
ONCUE_FIELDS(ExternalFramework, name)
ONCUE_FIELDS_EXCEPT(MultiKueueSettings, (enabled), origin, worker_lost_timeout, dispatcher_name,
                    incremental_dispatcher_config, external_frameworks)
ONCUE_FIELDS_EXCEPT(Configuration, (partial_admission, short_workload_names, features), namespace_,
                    manage_jobs_without_queue_name, managed_jobs_namespace_selector, integrations,
                    wait_for_pods_ready, fair_sharing, admission_fair_sharing, resources,
                    object_retention_policies, metrics, multi_kueue)
ONCUE_FIELDS(ClientConnection, qps, burst)
ONCUE_FIELDS(LeaderElection, leader_elect, resource_name, resource_namespace, lease_duration, renew_deadline,
             retry_period)
ONCUE_FIELDS(WebhookSettings, host, port, cert_dir)
ONCUE_FIELDS(CertificateManagement, enable)
ONCUE_FIELDS(MetricsSettings, bind_address)
ONCUE_FIELDS(ClusterSettings, metrics, client_connection, leader_election, webhook, internal_cert_management)

}  // namespace oncue
