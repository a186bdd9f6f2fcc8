#include "core/validation/feature_gates.hpp"

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/schema/findings.hpp"

namespace oncue {
namespace {

struct FeatureGate {
  enum class Value { Off, On, Either };

  std::string_view name;
  /// The value with which Kueue behaves as oncue does.
  Value matches = Value::Either;
  Affects affects = Affects::Other;
  /// What oncue does, for the warning about the other value.
  std::string_view behaviour;
};

/// Every gate of Kueue 0.19.2.
const std::vector<FeatureGate>& feature_gates() {
  using enum FeatureGate::Value;
  using enum Affects;
  static const std::vector<FeatureGate> gates{
      // Acted on, where the Configuration is read.
      {"AdmissionFairSharing", Either},
      {"DisableWaitForPodsReady", Either},
      {"MultiKueue", Either},
      {"PartialAdmission", Either},
      {"QuotaCheckStrategy", Either},
      {"ShortWorkloadNames", Either},
      {"TLSOptions", Either},
      {"ConcurrentAdmission", Either},
      {"CustomMetricLabels", Either},
      {"KueueDRAIntegrationConsumableCapacity", Either},
      {"MultiKueueOrchestratedPreemption", Either},
      {"PriorityBoost", Either},
      {"SparkApplicationIntegration", Either},
      {"TASBalancedPlacement", Either},
      {"TASRespectNodeAffinityPreferred", Either},
      // These choose between Kueue's own ways to compute or store the same result.
      {"FlavorFungibilityPreserveScanProgress", Either},
      {"KueueDRARejectWorkloadsWhenDRADisabled", Either},
      {"RecomputeAssignmentUponPreemptionTargetsOverlap", Either},
      {"RemoveFinalizersWithStrictPatch", Either},
      {"SchedulingEquivalenceHashing", Either},
      {"TASCacheNodeMatchResults", Either},
      {"TASCacheTopologyTree", Either},
      {"TASCachingRemainingResources", Either},
      {"TASRecomputeAssignmentWithinSchedulingCycle", Either},
      {"VectorizedResourceRequests", Either},
      {"WorkloadRequestUseMergePatch", Either},
      // Groups of gates.
      {"AllAlpha", Off, Admission, "oncue lacks most of Kueue's alpha features"},
      {"AllBeta", On, Admission, "the beta features stay on"},
      // Scheduling.
      {"AdmissionGatedBy", On, Admission, "a workload with the annotation admission-gated-by waits"},
      {"FairSharingPreemptWithinNominal", On, Admission,
       "a queue within its nominal quota may preempt whatever the shares are"},
      {"FairSharingPrioritizeNonBorrowing", On, Admission,
       "fair sharing admits first the workloads that need not borrow"},
      {"FlavorFungibility", On, Admission, "each ClusterQueue's flavorFungibility applies"},
      {"HierarchicalCohorts", On, Admission, "Cohorts may have parents and quota"},
      {"PrioritizePreemptorWorkloads", On, Other, "what a preemption frees is kept for the preemptor"},
      {"PrioritySortingWithinCohort", On, Admission,
       "priority orders the workloads of different queues in a cohort"},
      {"ReclaimablePods", On, Admission, "Pods that have succeeded give their quota back"},
      {"SchedulerLongRequeueInterval", Off, Other, "a workload is tried again as soon as it may fit"},
      {"SchedulerTimestampPreemptionBuffer", Off, Admission,
       "LowerOrNewerEqualPriority preempts a newer workload however close their times are"},
      {"WorkloadPriorityClassDefaulting", Off, Admission,
       "a job does not get the WorkloadPriorityClass named default"},
      // Topology.
      {"TopologyAwareScheduling", On, Admission, "a flavor with a topologyName places Pods on Nodes"},
      {"SchedulerLibraryIntegration", Off, Admission, "placement does not run kube-scheduler's plugins"},
      {"SkipReassignmentForPodOwnedWorkloads", On, Other,
       "a single Pod's Workload is not placed again when its Node is lost"},
      {"TASAssignmentsEncodingByHostnamePrefix", On, Other,
       "a large topologyAssignment is written as several slices, by the prefixes of its hosts"},
      {"TASFailedNodeReplacement", On, Admission, "a lost Node is replaced"},
      {"TASFailedNodeReplacementFailFast", On, Admission,
       "a workload is evicted as soon as a lost Node cannot be replaced"},
      {"TASHandleOverlappingFlavors", On, Admission, "a Node that is in several flavors is counted once"},
      {"TASMultiLayerTopology", On, Admission, "slices may have several layers"},
      {"TASProfileMixed", On, Admission, "unconstrained Pods fill the fullest domains first"},
      {"TASReplaceNodeDueToNotReadyOverFixedTime", Off, Admission,
       "a Node that is not Ready is replaced only once the workload's Pods there have stopped"},
      {"TASReplaceNodeOnNodeTaints", On, Admission,
       "a tainted Node is replaced once the workload's Pods there have stopped"},
      {"TASReplaceNodeOnPodTermination", On, Admission,
       "a Node that is not Ready is replaced once the workload's Pods there have stopped"},
      // Devices.
      {"KueueDRAIntegration", On, Admission, "devices are charged against quota"},
      {"KueueDRAIntegrationExtendedResource", On, Admission,
       "an extended resource that a DeviceClass provides is charged as devices"},
      {"KueueDRAIntegrationPartitionableDevices", On, Admission, "a mapping's counters are charged"},
      // Jobs.
      {"AssignQueueLabelsForPods", On, Other, "Pods get labels with their queues' names"},
      {"CleanupProvisioningRequestsOnEviction", On, Admission,
       "an evicted workload's ProvisioningRequests are deleted"},
      {"DeferRayServiceFinalizationForRedisCleanup", On, Other,
       "a deleted RayService's Workload waits for the Redis cleanup Job"},
      {"ElasticJobsViaWorkloadSlices", On, Admission,
       "a job with the annotation elastic-job is resized while it runs"},
      {"ElasticJobsViaWorkloadSlicesWithTAS", On, Admission,
       "a job that grows keeps its places, and only its new Pods are placed"},
      {"FailureRecoveryPolicy", Off, Admission, "a Pod that is stuck terminating is not marked as failed"},
      {"FastQuotaReleaseInPodIntegration", Off, Admission,
       "quota is released once the Pods are gone, or 30 s past their grace period"},
      {"FinishOrphanedWorkloads", On, Admission, "a Workload ends once its job and Pods are gone"},
      {"ManagedJobsNamespaceSelectorAlwaysRespected", On, Admission,
       "no job outside managedJobsNamespaceSelector is queued"},
      {"ObjectRetentionPolicies", On, Other, "objectRetentionPolicies applies"},
      {"PodIntegrationValidateGroupOwner", On, Admission, "a pod group does not adopt another job's Workload"},
      {"PropagateBatchJobLabelsToWorkload", On, Other,
       "a Workload's pod template keeps the label with the Job's name"},
      {"SkipFinalizersForPodsSuspendedByParent", On, Other,
       "Pods of a Deployment, StatefulSet or LeaderWorkerSet get no finalizer"},
      {"WorkloadIdentifierAnnotations", On, Admission,
       "a pod group or prebuilt Workload may be named by an annotation"},
      // Validation.
      {"LWSImmutableGroupSize", On, Admission, "a queued LeaderWorkerSet's size cannot be changed"},
      {"RejectUpdatesToCQWithInvalidOnFlavors", Off, Other,
       "an unchanged mistake in onFlavors does not block an edit"},
      {"SkipAncestorCheckForDeletedWorkloads", On, Other,
       "an object's missing owner never blocks its deletion"},
      {"TASValidateWorkloadSliceSize", On, Other, "a slice size below 1 is refused"},
      {"ValidateRayAndSparkJobUpdates", On, Admission,
       "an edit that removes the queue label of a Ray or Spark job is validated too"},
      {"WorkloadValidateResourcesAreNonNegative", On, Other, "negative requests are refused"},
      {"WorkloadValidationForPodSetMetadata", On, Other,
       "invalid labels and annotations in a pod set are refused"},
      // Monitoring.
      {"LocalQueueMetrics", On, Other, "LocalQueues have metrics"},
      {"MetricForWorkloadCreationLatency", On, Other, "that latency is measured"},
      {"MetricsForCohorts", On, Other, "Cohorts have metrics"},
      {"UnadmittedWorkloadsExplicitStatus", Off, Other,
       "a new Workload gets QuotaReserved once it has been tried"},
      {"UnadmittedWorkloadsObservability", Off, Other,
       "its metrics are served, but conditions keep Kueue's older reasons, such as Pending"},
      {"VisibilityOnDemand", On, Other, "the visibility API is served"},
      // MultiKueue.
      {"MultiKueueAdaptersForCustomJobs", On, Admission,
       "the kinds in multiKueue.externalFrameworks are dispatched"},
      {"MultiKueueAllowInsecureKubeconfigs", Off, Other,
       "a kubeconfig that runs a program, names a file or skips TLS checks is refused"},
      {"MultiKueueClusterProfile", Off, Other, "a worker is reached only by a kubeConfig"},
      {"MultiKueueIncrementalDispatcherConfig", On, Admission, "incrementalDispatcherConfig applies"},
      {"MultiKueueIncrementalDispatcherRespectConfigOrder", On, Admission,
       "workers are nominated in the order of their MultiKueueConfig"},
      {"MultiKueueKubeConfigPathValidation", Off, Admission, "a kubeconfig may be at any path"},
      {"MultiKueueManagerQuotaAutomation", Off, Other, "the manager's quotas are left as you set them"},
      {"MultiKueueRedoAdmissionOnEvictionInWorker", On, Admission,
       "a job that its worker evicts is dispatched again"},
      {"MultiKueueRemoteSpecSync", On, Admission,
       "a change of priority or of an elastic job's size reaches its worker"},
      {"MultiKueueWaitForWorkloadAdmitted", On, Admission, "a job goes to the first worker that admits it"},
  };
  return gates;
}

IgnoredSetting unknown_gate(const std::string& name) {
  std::vector<std::string_view> names;
  names.reserve(feature_gates().size());
  for (const auto& gate : feature_gates()) names.push_back(gate.name);
  const UnknownField unknown{name, std::string(likely_meant(name, names))};
  // It may be a gate of a later Kueue, and change anything.
  return {entry_path("featureGates", name), "Kueue 0.19.2 has no such gate; " + unknown.advice(),
          Affects::Admission};
}

}  // namespace

std::optional<IgnoredSetting> ignored_gate(const std::string& name, bool enabled) {
  using enum FeatureGate::Value;
  const auto* gate = named(feature_gates(), name);
  if (!gate) return unknown_gate(name);
  if (gate->matches != (enabled ? Off : On)) return std::nullopt;
  return IgnoredSetting{entry_path("featureGates", name), std::string(gate->behaviour), gate->affects};
}

}  // namespace oncue
