# Jobs. README.md in this folder explains the notation.
builtIn: true
types:
  Job:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: JobSpec, number: 2, required: true}
    status: {type: JobStatus, number: 3}
  JobSpec:
    parallelism: {type: int32, number: 1, keepZero: true, min: 0, about: "The most pods that run at once."}
    completions: {type: int32, number: 2, keepZero: true, min: 0, about: "How many pods must succeed."}
    activeDeadlineSeconds: {type: int64, number: 3, keepZero: true}
    podFailurePolicy: {type: PodFailurePolicy, number: 11}
    successPolicy: {type: SuccessPolicy, number: 16}
    backoffLimit: {type: int32, number: 7, keepZero: true, default: 6, min: 0}
    backoffLimitPerIndex: {type: int32, number: 12, keepZero: true}
    maxFailedIndexes: {type: int32, number: 13, keepZero: true}
    selector: {type: LabelSelector, number: 4, immutable: true}
    manualSelector: {type: boolean, number: 5, keepZero: true}
    template: {type: PodTemplateSpec, number: 6, required: true, about: "The pods to run."}
    ttlSecondsAfterFinished: {type: int32, number: 8, keepZero: true}
    completionMode: {type: string, number: 9, keepZero: true, default: NonIndexed, enum: [NonIndexed, Indexed], immutable: true}
    suspend: {type: boolean, number: 10, keepZero: true, default: false, about: "While true no pods run. oncue clears it on admission."}
    podReplacementPolicy: {type: string, number: 14, keepZero: true}
    managedBy: {type: string, number: 15, keepZero: true}
  PodFailurePolicy:
    rules: {list: PodFailurePolicyRule, number: 1}
  PodFailurePolicyRule:
    action: {type: string, number: 1, keepZero: true}
    onExitCodes: {type: PodFailurePolicyOnExitCodesRequirement, number: 2}
    onPodConditions: {list: PodFailurePolicyOnPodConditionsPattern, number: 3}
  PodFailurePolicyOnExitCodesRequirement:
    containerName: {type: string, number: 1, keepZero: true}
    operator: {type: string, number: 2, keepZero: true}
    values: {list: int32, number: 3}
  PodFailurePolicyOnPodConditionsPattern:
    type: {type: string, number: 1, keepZero: true}
    status: {type: string, number: 2, keepZero: true}
  SuccessPolicy:
    rules: {list: SuccessPolicyRule, number: 1}
  SuccessPolicyRule:
    succeededIndexes: {type: string, number: 1, keepZero: true}
    succeededCount: {type: int32, number: 2, keepZero: true}
  JobStatus:
    conditions: {list: JobCondition, number: 1, mergeKey: type}
    startTime: {type: time, number: 2}
    completionTime: {type: time, number: 3}
    active: {type: int32, number: 4, min: 0, about: "Pods that are pending or running. Quota is released once there are none."}
    succeeded: {type: int32, number: 5}
    failed: {type: int32, number: 6}
    terminating: {type: int32, number: 11, keepZero: true}
    completedIndexes: {type: string, number: 7}
    failedIndexes: {type: string, number: 10, keepZero: true}
    uncountedTerminatedPods: {type: UncountedTerminatedPods, number: 8}
    ready: {type: int32, number: 9, keepZero: true}
  JobCondition:
    type: {type: string, number: 1, keepZero: true}
    status: {type: string, number: 2, keepZero: true}
    lastProbeTime: {type: time, number: 3}
    lastTransitionTime: {type: time, number: 4}
    reason: {type: string, number: 5}
    message: {type: string, number: 6}
  UncountedTerminatedPods:
    succeeded: {list: string, number: 1}
    failed: {list: string, number: 2}
