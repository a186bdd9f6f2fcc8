# Every kind that the API server serves. README.md in this folder explains the schemas.
# A column's path is dotted; `[X]` picks the list item of type X; a leading @ names a computed column.
kinds:
  - kind: Namespace
    apiVersion: v1
    plural: namespaces
    shortNames: [ns]
    about: A scope for names. Deleting it deletes what it holds.
    columns: [{name: Status, path: status.phase}, &age {name: Age, path: metadata.creationTimestamp, type: date}]
  - kind: Node
    apiVersion: v1
    plural: nodes
    shortNames: ["no"]
    about: A machine that pods run on.
    columns: [{name: Ready, path: "status.conditions[Ready].status"}, *age]
  - kind: Pod
    apiVersion: v1
    plural: pods
    shortNames: [po]
    categories: [all]
    namespaced: true
    about: Containers that run together on one node.
    selectable: [spec.nodeName, status.phase]
    columns: [{name: Status, path: status.phase}, *age, {name: Node, path: spec.nodeName, wide: true}]
  - {kind: PodTemplate, apiVersion: v1, plural: podtemplates, namespaced: true, about: A description of pods., columns: [*age]}
  - kind: Event
    apiVersion: v1
    plural: events
    shortNames: [ev]
    namespaced: true
    about: Something that happened to an object.
    selectable: [involvedObject.kind, involvedObject.namespace, involvedObject.name, involvedObject.uid,
                 involvedObject.apiVersion, reason, type, reportingComponent]
    columns:
      - {name: Last Seen, path: lastTimestamp, type: date}
      - {name: Type, path: type}
      - {name: Reason, path: reason}
      - {name: Object, path: "@involvedObject"}
      - {name: Message, path: message}
  - kind: LimitRange
    apiVersion: v1
    plural: limitranges
    shortNames: [limits]
    namespaced: true
    about: Defaults and bounds for the resources of a namespace's pods.
    columns: [*age]
  - kind: Secret
    apiVersion: v1
    plural: secrets
    namespaced: true
    about: Confidential data, such as the kubeconfig of a worker cluster.
    selectable: [type]
    columns: [{name: Type, path: type}, {name: Data, path: "@dataCount", type: integer}, *age]
  - kind: Lease
    apiVersion: coordination.k8s.io/v1
    plural: leases
    namespaced: true
    about: Says who holds something. oncue keeps its roles and their epochs in one.
    columns: [{name: Holder, path: spec.holderIdentity}, *age]
  - kind: Job
    apiVersion: batch/v1
    plural: jobs
    categories: [all]
    namespaced: true
    about: Pods that run to completion. With the label kueue.x-k8s.io/queue-name it waits for admission.
    columns:
      - {name: Status, path: "@jobStatus"}
      - {name: Completions, path: "@jobCompletions"}
      - {name: Duration, path: "@jobDuration"}
      - *age
  - kind: Deployment
    apiVersion: apps/v1
    plural: deployments
    shortNames: [deploy]
    categories: [all]
    namespaced: true
    replicas: spec.replicas
    about: Pods that are kept running. In a queue, each waits for admission by itself.
    columns: &replicated
      - {name: Replicas, path: spec.replicas, type: integer}
      - {name: Ready, path: status.readyReplicas, type: integer}
      - *age
  - kind: StatefulSet
    apiVersion: apps/v1
    plural: statefulsets
    shortNames: [sts]
    categories: [all]
    namespaced: true
    replicas: spec.replicas
    about: Numbered pods that are kept running. In a queue, they are admitted together.
    columns: *replicated
  - kind: CustomResourceDefinition
    apiVersion: apiextensions.k8s.io/v1
    plural: customresourcedefinitions
    shortNames: [crd, crds]
    about: Adds a kind to the API. Deleting it deletes the objects of that kind.
    columns: [*age]
  - kind: PriorityClass
    apiVersion: scheduling.k8s.io/v1
    plural: priorityclasses
    shortNames: [pc]
    about: A named priority for pods.
    columns: [{name: Value, path: value, type: integer}, {name: Global-Default, path: globalDefault, type: boolean}, *age]
  - kind: RuntimeClass
    apiVersion: node.k8s.io/v1
    plural: runtimeclasses
    about: A container runtime, and what it adds to the cost of a pod.
    columns: [{name: Handler, path: handler}, *age]
  - {kind: DeviceClass, apiVersion: resource.k8s.io/v1, plural: deviceclasses, about: A kind of device., columns: [*age]}
  - kind: ResourceClaimTemplate
    apiVersion: resource.k8s.io/v1
    plural: resourceclaimtemplates
    namespaced: true
    about: The devices that each pod that names it gets.
    columns: [*age]
  - kind: ResourceSlice
    apiVersion: resource.k8s.io/v1
    plural: resourceslices
    about: Devices that a driver offers.
    columns: [{name: Node, path: spec.nodeName}, {name: Driver, path: spec.driver}, *age]
  - kind: ProvisioningRequest
    apiVersion: autoscaling.x-k8s.io/v1
    plural: provisioningrequests
    shortNames: [provreq, provreqs]
    namespaced: true
    about: Asks an autoscaler for room for a group of pods.
    columns:
      - {name: Provisioned, path: "status.conditions[Provisioned].status"}
      - {name: Failed, path: "status.conditions[Failed].status"}
      - *age
  - kind: ResourceFlavor
    apiVersion: &kueue kueue.x-k8s.io/v1beta2
    plural: resourceflavors
    shortNames: [flavor, flavors, rf]
    about: A kind of node, such as a model of GPU, for which quota is kept apart.
    columns: [*age]
  - kind: Topology
    apiVersion: *kueue
    plural: topologies
    shortNames: [topo]
    about: The levels in which nodes are grouped, such as blocks and racks.
    columns: [*age]
  - kind: ClusterQueue
    apiVersion: *kueue
    plural: clusterqueues
    shortNames: [cq]
    about: A pool of quota, and the rules by which workloads get it.
    columns:
      - {name: Cohort, path: spec.cohortName}
      - {name: Strategy, path: spec.queueingStrategy, wide: true}
      - {name: Pending Workloads, path: status.pendingWorkloads, type: integer}
      - {name: Admitted Workloads, path: status.admittedWorkloads, type: integer, wide: true}
  - kind: LocalQueue
    apiVersion: *kueue
    plural: localqueues
    shortNames: [queue, queues, lq]
    namespaced: true
    about: A namespace's way into a ClusterQueue.
    columns:
      - {name: ClusterQueue, path: spec.clusterQueue}
      - {name: Pending Workloads, path: status.pendingWorkloads, type: integer}
      - {name: Admitted Workloads, path: status.admittedWorkloads, type: integer}
  - kind: Cohort
    apiVersion: *kueue
    plural: cohorts
    shortNames: [co]
    about: ClusterQueues and other cohorts that lend each other their unused quota.
    columns: [*age]
  - kind: Workload
    apiVersion: *kueue
    plural: workloads
    shortNames: [kwl, kueueworkload, kueueworkloads]
    namespaced: true
    about: The unit of admission. Each managed Job has one.
    selectable: [status.admission.clusterQueue]
    columns:
      - {name: Queue, path: spec.queueName}
      - {name: Reserved in, path: status.admission.clusterQueue}
      - {name: Admitted, path: "status.conditions[Admitted].status"}
      - {name: Finished, path: "status.conditions[Finished].status"}
      - *age
      - {name: Cluster, path: status.clusterName, wide: true}
  - kind: WorkloadPriorityClass
    apiVersion: *kueue
    plural: workloadpriorityclasses
    shortNames: [wpc]
    about: A named priority for queueing and preemption, which leaves the pods' own priority alone.
    columns: [{name: Value, path: value, type: integer}]
  - kind: AdmissionCheck
    apiVersion: *kueue
    plural: admissionchecks
    shortNames: [ac]
    about: A controller's consent, which a workload needs after its quota is reserved.
    columns: [*age]
  - kind: ProvisioningRequestConfig
    apiVersion: *kueue
    plural: provisioningrequestconfigs
    shortNames: [prc]
    about: How a provisioning check asks the autoscaler for room.
    columns: [*age]
  - kind: MultiKueueCluster
    apiVersion: *kueue
    plural: multikueueclusters
    shortNames: [mkc]
    about: A worker cluster that jobs can be dispatched to.
    columns:
      - {name: Connected, path: "status.conditions[Active].status"}
      - *age
      - {name: Message, path: "status.conditions[Active].message", wide: true}
  - kind: MultiKueueConfig
    apiVersion: *kueue
    plural: multikueueconfigs
    shortNames: [mkconf]
    about: The workers that a MultiKueue admission check dispatches to.
    columns: [*age]
  - kind: KaiwoQueueConfig
    apiVersion: kaiwo.silogen.ai/v1alpha1
    plural: kaiwoqueueconfigs
    about: Declares flavors, topologies, queues and priority classes, which oncue then keeps so. It must be named kaiwo.
    columns:
      - {name: Status, path: status.status}
      - {name: Reason, path: "status.conditions[Ready].reason"}
      - *age
      - {name: Message, path: "status.conditions[Ready].message", wide: true}
  - kind: KaiwoConfig
    apiVersion: config.kaiwo.silogen.ai/v1alpha1
    plural: kaiwoconfigs
    about: Settings for finding flavors from the nodes. It must be named kaiwo.
    columns: [*age]
  - kind: Budget
    apiVersion: &accounting accounting.oncue/v1
    plural: budgets
    about: The most resource-hours that some queues or users may use in a period.
    columns:
      - {name: Period, path: spec.period}
      - {name: Hours, path: status.limit}
      - {name: Spent, path: status.spent}
      - {name: Committed, path: status.committed}
      - {name: Remaining, path: status.remaining}
      - {name: Until, path: status.periodEnd}
      - *age
  - kind: UsageRecord
    apiVersion: *accounting
    plural: usagerecords
    about: A part of one month's usage totals. oncue writes these, and `oncue usage` reads them.
    columns: [{name: Counted until, path: spec.countedUntil}, *age]
