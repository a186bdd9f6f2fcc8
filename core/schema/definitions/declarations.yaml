# Kaiwo's kinds, which the flavor syncer reads. README.md in this folder explains the notation.
types:
  KaiwoQueueConfig:
    metadata: {type: ObjectMeta}
    spec: {type: Declaration, default: {}, about: "What should exist."}
    status: {type: SyncStatus, about: "Whether it does."}
  Declaration:
    topologies: {list: DeclaredTopology, most: 10, about: "Topologies."}
    resourceFlavors: {list: DeclaredFlavor, keys: [name], most: 20, about: "ResourceFlavors."}
    clusterQueues: {list: DeclaredQueue, keys: [name], most: 1000, about: "ClusterQueues, and their LocalQueues."}
    workloadPriorityClasses: {list: DeclaredPriorityClass, most: 20, about: "WorkloadPriorityClasses."}
  DeclaredTopology:
    apiVersion: &unread {type: string, about: "May be given, as in a manifest."}
    kind: *unread
    metadata: {type: ObjectMeta, required: true, about: "Its name, labels and annotations."}
    spec: {type: DeclaredLevels, required: true, about: "The levels."}
  DeclaredLevels:
    levels: {list: TopologyLevel, required: true, fewest: 1, most: 8, about: "From the widest to the narrowest. A change replaces the Topology."}
  DeclaredFlavor:
    name: {type: string, required: true, about: "Its name."}
    nodeLabels: {map: string, most: 10, about: "Labels of the nodes. Without a topology, kaiwo/worker=true is added. A flavor can have 8 in all."}
    taints: {list: Taint, most: 5, about: "Taints of the nodes."}
    tolerations: {list: Toleration, most: 5, about: "Tolerations that admitted pods are given."}
    topologyName: {type: string, about: "Its Topology. Once it has one, a change to that, its labels or its tolerations replaces the flavor."}
  DeclaredQueue:
    name: {type: string, required: true, about: "Its name."}
    namespaces: {list: string, set: true, format: label, about: "Each gets a LocalQueue of the same name."}
    spec: {type: DeclaredQueueSpec, about: "As a ClusterQueue of v1beta1 has it."}
  DeclaredQueueSpec:
    cohort: {type: string, about: "The cohort."}
    resourceGroups: {list: ResourceGroup, most: 16, about: "The quota. A flavor's resources may come in any order."}
    namespaceSelector: {type: LabelSelector, about: "The namespaces that may use the queue: {} for all. Without it, none may."}
    queueingStrategy: {type: string, enum: [StrictFIFO, BestEffortFIFO], about: "Whether a workload that does not fit blocks those behind it."}
    stopPolicy: {type: string, enum: [None, Hold, HoldAndDrain], about: "Hold admits nothing more. HoldAndDrain also evicts what runs."}
    flavorFungibility: {type: DeclaredFungibility, about: "When to settle for a flavor, and when to try the next."}
    preemption: {type: PreemptionPolicies, about: "Whom a waiting workload may evict."}
    admissionChecks: {list: string, set: true, about: "Checks for every flavor."}
    admissionChecksStrategy: {type: AdmissionChecksStrategy, about: "Checks for some flavors."}
    fairSharing: {type: FairSharing, about: "Its weight under fair sharing."}
  DeclaredFungibility:
    whenCanBorrow: {type: string, enum: [MayStopSearch, TryNextFlavor, Borrow], about: "Borrow means MayStopSearch."}
    whenCanPreempt: {type: string, enum: [MayStopSearch, TryNextFlavor, Preempt], about: "Preempt means MayStopSearch."}
    preference: {type: string, enum: [BorrowingOverPreemption, PreemptionOverBorrowing], about: "Which to choose once all were tried."}
  DeclaredPriorityClass:
    apiVersion: *unread
    kind: *unread
    metadata: {type: ObjectMeta, required: true, about: "Its name, labels and annotations."}
    value: {type: int32, required: true, about: "Higher goes first."}
    description: {type: string, about: "When to use it."}
  SyncStatus:
    status: {type: string, enum: [READY, FAILED], about: "READY once all that is declared exists as declared."}
    conditions: {list: Condition, keys: [type], about: "Ready says what is wrong or waited for, and Warning what else is amiss."}

  KaiwoConfig:
    metadata: {type: ObjectMeta}
    spec: {type: DiscoverySettings, default: {}, about: "How flavors are found from the nodes."}
  DiscoverySettings:
    dynamicallyUpdateDefaultClusterQueue: {type: boolean, default: false, about: "Turns discovery on."}
    defaultClusterQueueName: {type: string, format: subdomain, default: kaiwo, about: "The queue that gets the discovered quota."}
    defaultClusterQueueCohortName: {type: string, format: subdomain, default: kaiwo, about: "Its cohort."}
    defaultTopologyName: {type: string, format: subdomain, default: default-topology, about: "The Topology of discovered flavors."}
    nodes: {type: NodeSettings, about: "Which nodes are pooled, and how they are marked."}
    data: &kaiwo {type: any, ignored: true, about: "For Kaiwo's own jobs."}
    gpuPreemption: *kaiwo
    ray: *kaiwo
    resourceMonitoring: *kaiwo
    scheduling: *kaiwo
  NodeSettings:
    excludeMasterNodesFromNodePools: {type: boolean, about: "Leaves out the control plane's nodes."}
    addTaintsToGpuNodes: {type: boolean, about: "Taints GPU nodes, so that only pods that tolerate it use them."}
    defaultGpuTaintKey: {type: string, format: qualifiedName, about: "The key of that taint: kaiwo.silogen.ai/gpu by default."}
    defaultGpuResourceKey: *kaiwo
