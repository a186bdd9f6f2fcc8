# Dynamic Resource Allocation. README.md in this folder explains the notation.
builtIn: true
types:
  DeviceClass:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: DeviceClassSpec, number: 2}
  DeviceClassSpec:
    selectors: {list: DeviceSelector, number: 1}
    config: {list: any}
    extendedResourceName: {type: string, number: 4, keepZero: true}
  DeviceSelector:
    cel: {type: CELDeviceSelector, number: 1}
  CELDeviceSelector:
    expression: {type: string, number: 1, keepZero: true}
  ResourceClaimTemplate:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: ResourceClaimTemplateSpec, number: 2}
  ResourceClaimTemplateSpec:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: ResourceClaimSpec, number: 2}
  ResourceClaimSpec:
    devices: {type: DeviceClaim, number: 1}
  DeviceClaim:
    requests: {list: DeviceRequest, number: 1}
    constraints: {list: DeviceConstraint, number: 2}
    config: {list: any}
  DeviceRequest:
    name: {type: string, number: 1, keepZero: true}
    exactly: {type: ExactDeviceRequest, number: 2}
    firstAvailable: {list: DeviceSubRequest, number: 3}
  ExactDeviceRequest:
    deviceClassName: {type: string, number: 1, keepZero: true, required: true}
    selectors: {list: DeviceSelector, number: 2}
    allocationMode: {type: string, number: 3, default: ExactCount, enum: [ExactCount, All]}
    count: {type: int64, number: 4, min: 1}
    adminAccess: {type: boolean, number: 5, keepZero: true}
    tolerations: {list: DeviceToleration, number: 6}
    capacity: {type: CapacityRequirements, number: 7}
  DeviceToleration:
    key: {type: string, number: 1}
    operator: {type: string, number: 2}
    value: {type: string, number: 3}
    effect: {type: string, number: 4}
    tolerationSeconds: {type: int64, number: 5, keepZero: true}
  CapacityRequirements:
    requests: {map: quantity, number: 1}
  DeviceSubRequest:
    name: {type: string, number: 1, keepZero: true}
    deviceClassName: {type: string, number: 2, keepZero: true}
    selectors: {list: DeviceSelector, number: 3}
    allocationMode: {type: string, number: 4}
    count: {type: int64, number: 5}
    tolerations: {list: DeviceToleration, number: 6}
    capacity: {type: CapacityRequirements, number: 7}
  DeviceConstraint:
    requests: {list: string, number: 1}
    matchAttribute: {type: string, number: 2, keepZero: true}
    distinctAttribute: {type: string, number: 3, keepZero: true}
  ResourceSlice:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: ResourceSliceSpec, number: 2}
  ResourceSliceSpec:
    driver: {type: string, number: 1, keepZero: true}
    pool: {type: ResourcePool, number: 2}
    nodeName: {type: string, number: 3, keepZero: true}
    nodeSelector: {type: NodeSelector, number: 4}
    allNodes: {type: boolean, number: 5, keepZero: true}
    devices: {list: Device, number: 6}
    perDeviceNodeSelection: {type: boolean, number: 7, keepZero: true}
    sharedCounters: {list: CounterSet, number: 8}
  ResourcePool:
    name: {type: string, number: 1, keepZero: true}
    generation: {type: int64, number: 2, keepZero: true}
    resourceSliceCount: {type: int64, number: 3, keepZero: true}
  Device:
    name: {type: string, number: 1, keepZero: true}
    attributes: {map: DeviceAttribute, number: 2}
    capacity: {map: DeviceCapacity, number: 3}
    consumesCounters: {list: DeviceCounterConsumption, number: 4}
    nodeName: {type: string, number: 5, keepZero: true}
    nodeSelector: {type: NodeSelector, number: 6}
    allNodes: {type: boolean, number: 7, keepZero: true}
    taints: {list: DeviceTaint, number: 8}
    bindsToNode: {type: boolean, number: 9, keepZero: true}
    bindingConditions: {list: string, number: 10}
    bindingFailureConditions: {list: string, number: 11}
    allowMultipleAllocations: {type: boolean, number: 12, keepZero: true}
    nodeAllocatableResourceMappings: {map: NodeAllocatableResourceMapping, number: 13}
  DeviceAttribute:
    int: {type: int64, number: 2, keepZero: true}
    bool: {type: boolean, number: 3, keepZero: true}
    string: {type: string, number: 4, keepZero: true}
    version: {type: string, number: 5, keepZero: true}
    ints: {list: int64, number: 6}
    bools: {list: boolean, number: 7}
    strings: {list: string, number: 8}
    versions: {list: string, number: 9}
  DeviceCapacity:
    value: {type: quantity, number: 1}
    requestPolicy: {type: CapacityRequestPolicy, number: 2}
  CapacityRequestPolicy:
    default: {type: quantity, number: 1}
    validValues: {list: quantity, number: 3}
    validRange: {type: CapacityRequestPolicyRange, number: 4}
  CapacityRequestPolicyRange:
    min: {type: quantity, number: 1}
    max: {type: quantity, number: 2}
    step: {type: quantity, number: 3}
  DeviceCounterConsumption:
    counterSet: {type: string, number: 1, keepZero: true}
    counters: {map: Counter, number: 2}
  Counter:
    value: {type: quantity, number: 1}
  DeviceTaint:
    key: {type: string, number: 1, keepZero: true}
    value: {type: string, number: 2}
    effect: {type: string, number: 3, keepZero: true}
    timeAdded: {type: time, number: 4}
  NodeAllocatableResourceMapping:
    capacityKey: {type: string, number: 1, keepZero: true}
    allocationMultiplier: {type: quantity, number: 2}
  CounterSet:
    name: {type: string, number: 1, keepZero: true}
    counters: {map: Counter, number: 2}
