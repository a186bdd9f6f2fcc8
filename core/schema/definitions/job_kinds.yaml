# A description of a kind of job. docs/job-kinds.md explains each field.
types:
  JobKind:
    apiVersion: {type: string, required: true, enum: [oncue/v1]}
    kind: &text {type: string}
    framework: &needed {type: string, required: true}
    like: *text
    resource: {type: JobResource, required: true}
    reads: {list: JobResource}
    makes: {list: JobResource}
    reader: {type: string, enum: [JobSet, TrainJob, AppWrapper, RayService, SparkApplication]}
    suspend: *text
    gate: {type: Gating}
    editWhenIdle: &flag {type: boolean}
    podSets: &rules {list: PodSetRule}
    wraps: {list: WrappedKind, keys: [kind]}
    skip: *text
    priorityClass: *text
    active: *text
    ready: *text
    succeeded: *text
    failed: *text
    message: *text
    refuse: {list: Refusal}
    defaults: {list: FieldDefault}
    play: {type: PlayedStatuses}
    elastic: *flag
    scaledCopy: {type: ScaledCopy}
    managedBy: {type: ManagedBy}
  ManagedBy:
    field: *needed
    controller: *text
  ScaledCopy:
    when: *needed
    kind: *needed
    name: *needed
    of: *needed
  JobResource:
    apiVersion: *needed
    kind: *needed
    plural: {type: string, required: true, format: label}
    clusterWide: *flag
  Gating:
    eachPod: *flag
    groups: &number {type: intOrString}
    groupLabel: &label {type: string, format: qualifiedName}
    setLabel: *label
  PodSetRule:
    name: {type: string, format: label}
    nameFrom: *text
    in: *text
    when: *text
    template: *needed
    default: &any {type: any}
    count: *number
    countInKueue: *number
    reclaimable: *number
    podIndexLabel: *label
    indexOffset: *number
    subGroupIndexLabel: *label
    subGroupCount: *number
    extras: {list: PodExtra}
    fixedSize: *flag
    indivisible: *text
  PodExtra:
    when: *needed
    container: *any
    containerInKueue: *any
    leastRequests: {map: quantity}
  WrappedKind:
    kind: *needed
    podSets: *rules
  Refusal:
    when: *needed
    field: *needed
    why: *needed
  FieldDefault:
    in: *needed
    field: *needed
    value: *needed
    numbered: *flag
  PlayedStatuses:
    stopped: &status {map: any}
    running: *status
    succeeded: *status
