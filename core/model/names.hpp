#pragma once

#include <string>

/// Labels, annotations and condition types that clients of Kueue's API match on.
namespace oncue::names {

inline constexpr auto kueue_group = "kueue.x-k8s.io";
inline constexpr auto kueue_api_version = "kueue.x-k8s.io/v1beta2";
inline constexpr auto in_use_finalizer = "kueue.x-k8s.io/resource-in-use";

inline constexpr auto queue_label = "kueue.x-k8s.io/queue-name";
inline constexpr auto priority_class_label = "kueue.x-k8s.io/priority-class";
inline constexpr auto time_limit_label = "kueue.x-k8s.io/max-exec-time-seconds";
inline constexpr auto prebuilt_workload = "kueue.x-k8s.io/prebuilt-workload-name";
inline constexpr auto job_uid_label = "kueue.x-k8s.io/job-uid";
inline constexpr auto pod_set_label = "kueue.x-k8s.io/podset";
inline constexpr auto local_queue_label = "kueue.x-k8s.io/local-queue-name";
inline constexpr auto cluster_queue_label = "kueue.x-k8s.io/cluster-queue-name";
inline constexpr auto hostname_label = "kubernetes.io/hostname";
inline constexpr auto namespace_name_label = "kubernetes.io/metadata.name";

inline constexpr auto workload_annotation = "kueue.x-k8s.io/workload";
inline constexpr auto gated_by_annotation = "kueue.x-k8s.io/admission-gated-by";
inline constexpr auto min_parallelism_annotation = "kueue.x-k8s.io/job-min-parallelism";
inline constexpr auto equal_completions_annotation = "kueue.x-k8s.io/job-completions-equal-parallelism";
inline constexpr auto provisioning_parameter_prefix = "provreq.kueue.x-k8s.io/";

inline constexpr auto required_topology_annotation = "kueue.x-k8s.io/podset-required-topology";
inline constexpr auto preferred_topology_annotation = "kueue.x-k8s.io/podset-preferred-topology";
inline constexpr auto unconstrained_topology_annotation = "kueue.x-k8s.io/podset-unconstrained-topology";
inline constexpr auto slice_topology_annotation = "kueue.x-k8s.io/podset-slice-required-topology";
inline constexpr auto slice_size_annotation = "kueue.x-k8s.io/podset-slice-size";
inline constexpr auto slice_constraints_annotation =
    "kueue.x-k8s.io/podset-slice-required-topology-constraints";
inline constexpr auto pod_set_group_annotation = "kueue.x-k8s.io/podset-group-name";
inline constexpr auto topology_gate = "kueue.x-k8s.io/topology";
inline constexpr auto job_index_label = "batch.kubernetes.io/job-completion-index";
inline constexpr auto index_offset_annotation = "kueue.x-k8s.io/pod-index-offset";
inline constexpr auto priority_boost_annotation = "kueue.x-k8s.io/priority-boost";

/// Of elastic jobs. See elastic.hpp.
inline constexpr auto elastic_annotation = "kueue.x-k8s.io/elastic-job";
inline constexpr auto elastic_gate = "kueue.x-k8s.io/elastic-job";
inline constexpr auto slice_name_annotation = "kueue.x-k8s.io/workload-slice-name";
inline constexpr auto replacement_for_annotation = "kueue.x-k8s.io/workload-slice-replacement-for";
inline constexpr auto slice_replaced = "WorkloadSliceReplaced";
inline constexpr auto min_pods_annotation = "oncue/min-pods";
inline constexpr auto shrink_to_annotation = "oncue/shrink-to";
/// On a Job whose `parallelism` is lowered until its surplus Pods have gone: the value to restore.
inline constexpr auto wanted_parallelism_annotation = "oncue/wanted-parallelism";

/// Of concurrent admission.
inline constexpr auto variant_parent_label = "kueue.x-k8s.io/concurrent-admission-parent";
inline constexpr auto allowed_flavors_annotation = "kueue.x-k8s.io/workload-allowed-resource-flavors";
inline constexpr auto variant_preemption_gate = "kueue.x-k8s.io/concurrent-admission";

/// Of MultiKueue. The first is the check's controller, a dispatched job's `managedBy`, and a preemption gate.
inline constexpr auto multikueue_controller = "kueue.x-k8s.io/multikueue";
inline constexpr auto origin_label = "kueue.x-k8s.io/multikueue-origin";
inline constexpr auto origin_uid_annotation = "kueue.x-k8s.io/multikueue-origin-uid";
inline constexpr auto worker_pod_label = "kueue.x-k8s.io/multikueue-worker-workload-pod";
inline constexpr auto all_at_once_dispatcher = "kueue.x-k8s.io/multikueue-dispatcher-all-at-once";
inline constexpr auto incremental_dispatcher = "kueue.x-k8s.io/multikueue-dispatcher-incremental";
inline constexpr auto earliest_start_dispatcher = "oncue/earliest-start";
/// On a MultiKueueCluster, by an operator: its jobs may be dispatched again, even if it cannot be reached.
inline constexpr auto gone_annotation = "oncue/gone";
/// On a Workload's copy: see `lease_expiry`.
inline constexpr auto lease_annotation = "oncue/lease-expires";
/// On a Workload's copy: the UID of the original, and how often that had been evicted.
inline constexpr auto attempt_annotation = "oncue/attempt";
/// On a copy: the MultiKueueCluster that it was made for.
inline constexpr auto worker_annotation = "oncue/worker";
/// What was last passed on from the original. On a job's copy it is a digest of that part of the spec, and on a
/// Workload's copy the priority and its class.
inline constexpr auto synced_spec_annotation = "oncue/synced-spec";

/// Both a label and a finalizer, on Pods that are queued directly and not through a suspended job.
inline constexpr auto managed = "kueue.x-k8s.io/managed";
inline constexpr auto admission_gate = "kueue.x-k8s.io/admission";
/// Names the framework whose object made the Pod.
inline constexpr auto parent_annotation = "kueue.x-k8s.io/pod-suspending-parent";
inline constexpr auto role_annotation = "kueue.x-k8s.io/role-hash";
inline constexpr auto pod_group = "kueue.x-k8s.io/pod-group-name";
inline constexpr auto group_size_annotation = "kueue.x-k8s.io/pod-group-total-count";
inline constexpr auto fast_admission_annotation = "kueue.x-k8s.io/pod-group-fast-admission";
inline constexpr auto serving_annotation = "kueue.x-k8s.io/pod-group-serving";
inline constexpr auto retriable_annotation = "kueue.x-k8s.io/retriable-in-group";
inline constexpr auto group_index_label = "kueue.x-k8s.io/pod-group-pod-index";
inline constexpr auto group_index_source_annotation = "kueue.x-k8s.io/pod-group-pod-index-label";
inline constexpr auto group_workload_annotation = "kueue.x-k8s.io/is-group-workload";
inline constexpr auto termination_target = "TerminationTarget";

/// On a ResourceFlavor or a Topology: nothing more is admitted to it, and its in-use finalizer is removed once
/// nothing runs on it. The value says whether running workloads are left to finish or are evicted.
inline constexpr auto hold_annotation = "oncue/hold";
inline constexpr auto waiting_hold = "wait";
inline constexpr auto drain_hold = "drain";

/// On a Workload: what its Pods use beyond its admission. See extra_usage.hpp.
inline constexpr auto extra_usage_annotation = "oncue/extra-usage";

/// On a Workload whose containers were rewritten while it held quota: a digest of what was written.
inline constexpr auto containers_annotation = "oncue/containers";

/// On the KaiwoQueueConfig, with the value "drain": to replace a flavor, the flavor syncer has its workloads
/// evicted, and does not wait for them to finish.
inline constexpr auto replacement_annotation = "oncue/replace";

/// On a Workload, by an operator: a duration that is added to `maximumExecutionTimeSeconds`.
inline constexpr auto extension_annotation = "oncue/extend-time-limit";
/// On a Workload: its Job's `activeDeadlineSeconds`.
inline constexpr auto active_deadline_annotation = "oncue/active-deadline-seconds";
/// On the Pods of a workload that has had notice of its preemption: when they will be stopped.
inline constexpr auto preemption_time_annotation = "oncue/preemption-time";
/// On a Node. See maintenance.hpp.
inline constexpr auto unavailable_annotation = "oncue/unavailable";
/// On a job, a Pod or a Workload, by the webhook: who created it, or its topmost owner.
inline constexpr auto user_annotation = "oncue/user";
/// On a ClusterQueue or a Cohort. See guard_rails.hpp.
inline constexpr auto priority_classes_annotation = "oncue/priority-classes";
inline constexpr auto max_per_user_annotation = "oncue/max-per-user";
/// On a ResourceFlavor. See prices.hpp.
inline constexpr auto prices_annotation = "oncue/prices";
/// For simulated Pods: how long they run, take to become ready, and take to stop. Each is a duration on a job
/// or a Pod. Without a run time they run until they are stopped.
inline constexpr auto run_time_annotation = "play.oncue/run-time";
inline constexpr auto start_time_annotation = "play.oncue/start-time";
inline constexpr auto stop_time_annotation = "play.oncue/stop-time";

/// The field manager of oncue's edits. It is Kueue's, so that each can remove what the other wrote.
inline constexpr auto field_manager = "kueue";

inline constexpr auto provisioning_controller = "kueue.x-k8s.io/provisioning-request";

inline constexpr auto active = "Active";
inline constexpr auto quota_reserved = "QuotaReserved";
inline constexpr auto admitted = "Admitted";
inline constexpr auto evicted = "Evicted";
inline constexpr auto preempted = "Preempted";
inline constexpr auto blocked_on_preemption_gates = "BlockedOnPreemptionGates";
inline constexpr auto preemption_notice = "PreemptionNotice";
inline constexpr auto quota_history = "QuotaHistory";
inline constexpr auto over_budget = "OverBudget";
inline constexpr auto requeued = "Requeued";
inline constexpr auto pods_ready = "PodsReady";
inline constexpr auto finished = "Finished";
inline constexpr auto waiting_for_replacement_pods = "WaitingForReplacementPods";
/// On a copy, True if its worker enforces its lease. The manager repeats that on the original.
inline constexpr auto fenced = "Fenced";
inline constexpr auto deactivation_target = "DeactivationTarget";

}  // namespace oncue::names
