# Namespaces, nodes, classes, Secrets and Events. README.md in this folder explains the notation.
builtIn: true
types:
  Namespace:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: NamespaceSpec, number: 2}
    status: {type: NamespaceStatus, number: 3}
  NamespaceSpec:
    finalizers: {list: string, number: 1}
  NamespaceStatus:
    phase: {type: string, number: 1}
    conditions: {list: NamespaceCondition, number: 2, mergeKey: type}
  NamespaceCondition:
    type: {type: string, number: 1, keepZero: true}
    status: {type: string, number: 2, keepZero: true}
    lastTransitionTime: {type: time, number: 4}
    reason: {type: string, number: 5}
    message: {type: string, number: 6}
  Node:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: NodeSpec, number: 2}
    status: {type: NodeStatus, number: 3}
  NodeSpec:
    podCIDR: {type: string, number: 1}
    podCIDRs: {list: string, number: 7, set: true}
    providerID: {type: string, number: 3}
    unschedulable: {type: boolean, number: 4}
    taints: {list: Taint, number: 5}
  Taint:
    key: {type: string, number: 1, keepZero: true, required: true, format: qualifiedName}
    value: {type: string, number: 2}
    effect: {type: string, number: 3, keepZero: true, required: true, enum: [NoSchedule, PreferNoSchedule, NoExecute]}
    timeAdded: {type: time, number: 4}
  NodeStatus:
    capacity: {map: quantity, number: 1}
    allocatable: {map: quantity, number: 2, about: "What pods may use in all."}
    phase: {type: string, number: 3}
    conditions: {list: NodeCondition, number: 4, mergeKey: type}
    addresses: {list: NodeAddress, number: 5, mergeKey: type}
    daemonEndpoints: {type: any}
    nodeInfo: {type: any}
    images: {list: any}
    volumesInUse: {list: string, number: 9}
    volumesAttached: {list: any}
    runtimeHandlers: {list: any}
    features: {type: any}
    declaredFeatures: {list: string, number: 14}
  NodeCondition:
    type: {type: string, number: 1, keepZero: true}
    status: {type: string, number: 2, keepZero: true}
    lastHeartbeatTime: {type: time, number: 3}
    lastTransitionTime: {type: time, number: 4}
    reason: {type: string, number: 5}
    message: {type: string, number: 6}
  NodeAddress:
    type: {type: string, number: 1, keepZero: true}
    address: {type: string, number: 2, keepZero: true}
  Event:
    metadata: {type: ObjectMeta, number: 1}
    involvedObject: {type: ObjectReference, number: 2}
    reason: {type: string, number: 3}
    message: {type: string, number: 4}
    source: {type: EventSource, number: 5}
    firstTimestamp: {type: time, number: 6}
    lastTimestamp: {type: time, number: 7}
    count: {type: int32, number: 8}
    type: {type: string, number: 9}
    eventTime: {type: microTime, number: 10}
    series: {type: EventSeries, number: 11}
    action: {type: string, number: 12}
    related: {type: ObjectReference, number: 13}
    reportingComponent: {type: string, number: 14, keepZero: true}
    reportingInstance: {type: string, number: 15, keepZero: true}
  ObjectReference:
    kind: {type: string, number: 1}
    namespace: {type: string, number: 2}
    name: {type: string, number: 3}
    uid: {type: string, number: 4}
    apiVersion: {type: string, number: 5}
    resourceVersion: {type: string, number: 6}
    fieldPath: {type: string, number: 7}
  EventSource:
    component: {type: string, number: 1}
    host: {type: string, number: 2}
  EventSeries:
    count: {type: int32, number: 1}
    lastObservedTime: {type: microTime, number: 2}
  LimitRange:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: LimitRangeSpec, number: 2}
  LimitRangeSpec:
    limits: {list: LimitRangeItem, number: 1}
  LimitRangeItem:
    type: {type: string, number: 1, keepZero: true, required: true}
    max: {map: quantity, number: 2}
    min: {map: quantity, number: 3}
    default: {map: quantity, number: 4}
    defaultRequest: {map: quantity, number: 5}
    maxLimitRequestRatio: {map: quantity, number: 6}
  Secret:
    metadata: {type: ObjectMeta, number: 1}
    data: {map: string, number: 2, format: byte, about: "The values, in base64."}
    type: {type: string, number: 3, default: Opaque, immutable: true}
    stringData: {map: string, number: 4, about: "Values as text. They are stored in data."}
    immutable: {type: boolean, number: 5, keepZero: true, about: "Whether data can no longer be changed."}
  PriorityClass:
    metadata: {type: ObjectMeta, number: 1}
    value: {type: int32, number: 2, keepZero: true, default: 0, immutable: true, about: "Higher goes first."}
    globalDefault: {type: boolean, number: 3, about: "Whether it applies to pods that name no class."}
    description: {type: string, number: 4}
    preemptionPolicy: {type: string, number: 5, keepZero: true}
  RuntimeClass:
    metadata: {type: ObjectMeta, number: 1}
    handler: {type: string, number: 2, keepZero: true}
    overhead: {type: Overhead, number: 3}
    scheduling: {type: Scheduling, number: 4}
  Overhead:
    podFixed: {map: quantity, number: 1, min: 0, about: "Added to the cost of each pod."}
  Scheduling:
    nodeSelector: {map: string, number: 1}
    tolerations: {list: Toleration, number: 2}
  Lease:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: LeaseSpec, number: 2}
  LeaseSpec:
    holderIdentity: {type: string, number: 1}
    leaseDurationSeconds: {type: int32, number: 2}
    acquireTime: {type: microTime, number: 3}
    renewTime: {type: microTime, number: 4}
    leaseTransitions: {type: int32, number: 5, keepZero: true}
