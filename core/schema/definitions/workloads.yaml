# Workloads. README.md in this folder explains the notation.
types:
  Workload:
    metadata: {type: ObjectMeta}
    spec: {type: WorkloadSpec, required: true, about: "What it asks for."}
    status: {type: WorkloadStatus, about: "What it has got, or why it waits."}
  WorkloadSpec:
    queueName: {type: string, format: subdomain, about: "The LocalQueue. Fixed while it holds quota."}
    podSets: {list: PodSet, required: true, keys: [name], fewest: 1, most: 18, about: "The pods, which are admitted together. Fixed while it holds quota."}
    priorityClassRef: {type: PriorityClassRef, about: "Where the priority came from."}
    priority: {type: int32, about: "Higher goes first."}
    active: {type: boolean, default: true, about: "False evicts it, and keeps it out of the queue."}
    maximumExecutionTimeSeconds: {type: int32, min: 1, about: "How long it may run, over all its admissions, before it is deactivated."}
    preemptionGates: {list: PreemptionGate, keys: [name], most: 8, about: "It preempts nothing until each of these is open in its status."}
  PreemptionGate:
    name: {type: string, required: true, longest: 63, about: "Chosen by the controller that opens it."}
  PreemptionGateState:
    name: {type: string, required: true, longest: 63, about: "A gate in spec.preemptionGates."}
    position: {type: string, required: true, enum: [Closed, Open], about: "An eviction closes it again."}
    lastTransitionTime: {type: time, required: true, about: "When the position last changed."}
  PodSet:
    name: {type: string, default: main, format: label, about: "The name of this set."}
    count: {type: int32, default: 1, min: 0, about: "How many pods."}
    minCount: {type: int32, min: 1, about: "The fewest that it will accept, if not all fit."}
    template: {type: PodTemplateSpec, required: true, about: "One pod."}
    topologyRequest: {type: TopologyRequest, about: "How close together the pods must be."}
  TopologyRequest:
    required: {type: string, longest: 63, about: "The level at which one domain must hold all the pods."}
    preferred: {type: string, longest: 63, about: "The level at which one domain should hold them."}
    unconstrained: {type: boolean, about: "Place the pods wherever there is room."}
    podIndexLabel: {type: string, about: "The pod label that holds a pod's rank."}
    subGroupIndexLabel: {type: string, about: "The pod label that holds the index of its subgroup."}
    subGroupCount: {type: int32, about: "How many subgroups there are."}
    podSetGroupName: {type: string, longest: 256, about: "Pod sets of one group share a flavor and a domain."}
    podSetSliceRequiredTopology: {type: string, longest: 63, about: "The level at which one domain must hold each slice."}
    podSetSliceSize: {type: int32, min: 1, about: "The pods in a slice."}
    podsetSliceRequiredTopologyConstraints: {list: SliceConstraint, most: 3, about: "Slices within slices, from the largest."}
  SliceConstraint:
    topology: {type: string, longest: 63, required: true, about: "The level."}
    size: {type: int32, required: true, min: 1, about: "The pods in a slice."}
  PriorityClassRef:
    group: {type: string, required: true, enum: [kueue.x-k8s.io, scheduling.k8s.io], about: "The group of the class."}
    kind: {type: string, required: true, enum: [WorkloadPriorityClass, PriorityClass], about: "Its kind."}
    name: {type: string, required: true, format: subdomain, about: "Its name."}
  WorkloadStatus:
    conditions: {list: Condition, keys: [type], most: 16, about: "QuotaReserved says why it waits. Also Admitted, Evicted, Preempted, Requeued, PodsReady and Finished."}
    admission: {type: Admission, about: "The quota that it holds."}
    admissionChecks: {list: AdmissionCheckState, keys: [name], most: 64, about: "The verdict of each check."}
    requeueState: {type: RequeueState, about: "Its backoff."}
    reclaimablePods: {list: ReclaimablePod, keys: [name], most: 18, about: "Pods that no longer need quota."}
    resourceRequests: {list: PodSetRequest, keys: [name], most: 18, about: "What it costs, after defaults, transformations and devices."}
    accumulatedPastExecutionTimeSeconds: {type: int32, about: "How long it ran in earlier admissions."}
    schedulingStats: {type: SchedulingStats, about: "Its history."}
    unhealthyNodes: {list: UnhealthyNode, keys: [name], most: 8, ignored: true, about: "Lost nodes that await a replacement."}
    preemptionGates: {list: PreemptionGateState, keys: [name], most: 8, about: "The state of each preemption gate."}
    clusterName: {type: string, longest: 256, about: "The worker cluster that runs its job."}
    nominatedClusterNames: {list: string, most: 20, longest: 256, about: "The worker clusters that it is offered to, until one admits it."}
  Admission:
    clusterQueue: {type: string, required: true, format: subdomain, about: "The ClusterQueue that is charged."}
    podSetAssignments: {list: PodSetAssignment, required: true, keys: [name], most: 18, about: "One for each pod set."}
  PodSetAssignment:
    name: {type: string, default: main, format: label, about: "The pod set."}
    flavors: {map: string, format: subdomain, about: "The flavor of each resource."}
    resourceUsage: {map: quantity, min: 0, about: "The amount of each resource."}
    count: {type: int32, min: 0, about: "The pods admitted."}
    topologyAssignment: {type: TopologyAssignment, about: "Where the pods go."}
    delayedTopologyRequest: {type: string, enum: [Pending, Ready], about: "Pending while placement waits for provisioning."}
  TopologyAssignment:
    levels: {list: string, required: true, fewest: 1, most: 16, about: "The node labels that name a domain."}
    slices: {list: AssignmentSlice, default: [], most: 1000, about: "The domains, in runs."}
  AssignmentSlice:
    domainCount: {type: int32, required: true, min: 1, about: "The domains in this run."}
    valuesPerLevel: {list: LevelValues, required: true, about: "Their label values, one entry for each level."}
    podCounts: {type: PodCounts, required: true, about: "The pods in each."}
  LevelValues:
    universal: {type: string, about: "The value, if all share it."}
    individual: {type: IndividualValues, about: "The values otherwise."}
  IndividualValues:
    prefix: {type: string, about: "What all begin with."}
    roots: {list: string, required: true, about: "What lies between, for each domain."}
    suffix: {type: string, about: "What all end with."}
  PodCounts:
    universal: {type: int32, min: 1, about: "The count, if all share it."}
    individual: {list: int32, min: 1, about: "The counts otherwise."}
  AdmissionCheckState:
    name: {type: string, required: true, about: "The AdmissionCheck."}
    state: {type: string, required: true, enum: [Pending, Ready, Retry, Rejected], about: "Retry releases the quota and queues it again. Rejected deactivates it."}
    message: {type: string, default: "", about: "Why."}
    lastTransitionTime: {type: time, required: true, about: "When the state last changed."}
    requeueAfterSeconds: {type: int32, min: 0, about: "With Retry: how long after that time it is queued again."}
    retryCount: {type: int32, min: 0, about: "The retries in a row so far."}
    podSetUpdates: {list: PodSetUpdate, most: 18, about: "With Ready: what to add to the pods."}
  PodSetUpdate:
    name: {type: string, required: true, about: "The pod set."}
    labels: {map: string, format: labels, about: "Labels to add."}
    annotations: {map: string, format: annotations, about: "Annotations to add."}
    nodeSelector: {map: string, format: labels, about: "Node labels to require."}
    tolerations: {list: Toleration, most: 8, about: "Tolerations to add."}
  RequeueState:
    count: {type: int32, min: 0, about: "How often its pods failed to become ready."}
    requeueAt: {type: time, about: "When it is queued again."}
  ReclaimablePod:
    name: {type: string, required: true, about: "The pod set."}
    count: {type: int32, required: true, min: 0, about: "How many of its pods."}
  PodSetRequest:
    name: {type: string, required: true, about: "The pod set."}
    resources: {map: quantity, about: "The total over its pods."}
  SchedulingStats:
    evictions: {list: EvictionCount, keys: [reason, underlyingCause], most: 256, about: "Its evictions, by reason."}
  EvictionCount:
    reason: {type: string, required: true, about: "The reason."}
    underlyingCause: {type: string, default: "", about: "What lay behind that."}
    count: {type: int32, required: true, min: 0, about: "How often."}
  UnhealthyNode:
    name: {type: string, required: true, about: "The node's hostname label."}
