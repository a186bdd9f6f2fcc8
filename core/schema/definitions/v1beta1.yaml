# Where v1beta1 of Kueue's API differs from v1beta2. README.md in this folder explains the notation.
types:
  v1beta1.ClusterQueue:
    $like: ClusterQueue
    spec: {type: v1beta1.ClusterQueueSpec, default: {}, about: "The quota and the policies."}
  v1beta1.ClusterQueueSpec:
    $like: ClusterQueueSpec
    cohortName: null
    cohort: {type: string, about: "The cohort to lend to and borrow from."}
    admissionChecks: {list: string, about: "Checks for every flavor."}
    flavorFungibility: {type: DeclaredFungibility, about: "When to settle for a flavor, and when to try the next."}

  v1beta1.LocalQueue:
    $like: LocalQueue
    status: {type: v1beta1.LocalQueueStatus, about: "What waits and what runs."}
  v1beta1.LocalQueueStatus:
    $like: QueueStatus
    flavorsUsage: null
    flavorUsage: {list: FlavorUsage, keys: [name], about: "The quota that admitted workloads hold."}

  v1beta1.Workload:
    $like: Workload
    spec: {type: v1beta1.WorkloadSpec, required: true, about: "What it asks for."}
    status: {type: v1beta1.WorkloadStatus, about: "What it has got, or why it waits."}
  v1beta1.WorkloadSpec:
    $like: WorkloadSpec
    priorityClassRef: null
    priorityClassName: {type: string, about: "The class that the priority came from."}
    priorityClassSource: {type: string, about: "kueue.x-k8s.io/workloadpriorityclass or scheduling.k8s.io/priorityclass."}
  v1beta1.WorkloadStatus:
    $like: WorkloadStatus
    admission: {type: v1beta1.Admission, about: "The quota that it holds."}
    accumulatedPastExecutionTimeSeconds: null
    accumulatedPastExexcutionTimeSeconds: {type: int32, about: "How long it ran in earlier admissions."}
  v1beta1.Admission:
    $like: Admission
    podSetAssignments: {list: v1beta1.PodSetAssignment, required: true, keys: [name], about: "One for each pod set."}
  v1beta1.PodSetAssignment:
    $like: PodSetAssignment
    topologyAssignment: {type: v1beta1.TopologyAssignment, about: "Where the pods go."}
  v1beta1.TopologyAssignment:
    $like: TopologyAssignment
    slices: null
    domains: {list: v1beta1.DomainAssignment, required: true, about: "The domains."}
  v1beta1.DomainAssignment:
    values: {list: string, required: true, about: "Its label values, one for each level."}
    count: {type: int32, required: true, about: "The pods in it."}

  v1beta1.AdmissionCheck:
    $like: AdmissionCheck
    spec: {type: v1beta1.AdmissionCheckSpec, required: true, about: "Who decides."}
  v1beta1.AdmissionCheckSpec:
    $like: AdmissionCheckSpec
    retryDelayMinutes: {type: int64, about: "It has no effect, in Kueue either, and is not stored."}

  v1beta1.MultiKueueCluster:
    $like: MultiKueueCluster
    spec: {type: v1beta1.MultiKueueClusterSpec, required: true, about: "How to reach the worker."}
  v1beta1.MultiKueueClusterSpec:
    $like: ClusterSource

  v1beta1.MultiKueueConfig:
    $like: MultiKueueConfig
    spec: {type: v1beta1.MultiKueueConfigSpec, required: true, about: "The workers."}
  v1beta1.MultiKueueConfigSpec:
    $like: MultiKueueConfigSpec
    quotaManagement: null
