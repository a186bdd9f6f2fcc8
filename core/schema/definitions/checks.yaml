# Admission checks and provisioning. README.md in this folder explains the notation.
types:
  AdmissionCheck:
    metadata: {type: ObjectMeta}
    spec: {type: AdmissionCheckSpec, required: true, about: "Who decides."}
    status: {type: AdmissionCheckStatus, about: "Whether its controller is at work."}
  AdmissionCheckSpec:
    controllerName: {type: string, required: true, immutable: true, about: "The controller. oncue is kueue.x-k8s.io/provisioning-request."}
    parameters: {type: CheckParameters, about: "An object with the controller's settings."}
  CheckParameters:
    apiGroup: {type: string, required: true, format: subdomain, about: "Its group."}
    kind: {type: string, required: true, format: labelValue, about: "Its kind."}
    name: {type: string, required: true, format: label, about: "Its name."}
  AdmissionCheckStatus:
    conditions: {list: Condition, keys: [type], most: 16, about: "A queue that names the check admits only while Active is True."}

  ProvisioningRequestConfig:
    metadata: {type: ObjectMeta}
    spec: {type: ProvisioningConfigSpec, required: true, about: "The settings."}
  ProvisioningConfigSpec:
    provisioningClassName: {type: string, required: true, format: subdomain, about: "The autoscaler's way of provisioning."}
    parameters: {map: string, most: 100, longest: 255, about: "Passed on. A Job's provreq.kueue.x-k8s.io/ annotations override them."}
    managedResources: {list: string, set: true, most: 100, about: "Only pod sets that ask for one of these are provisioned. Without any, all."}
    retryStrategy: {type: RetryStrategy, default: {}, about: "What follows a failure."}
    podSetUpdates: {type: ProvisioningUpdates, about: "What to add to the pods from the autoscaler's answer."}
    podSetMergePolicy: {type: string, enum: [IdenticalPodTemplates, IdenticalWorkloadSchedulingRequirements], about: "Which pod sets share an entry of the request."}
  RetryStrategy:
    backoffLimitCount: {type: int32, default: 3, about: "The retries before the check is Rejected."}
    backoffBaseSeconds: {type: int32, default: 60, about: "The first delay. Each later one is twice as long."}
    backoffMaxSeconds: {type: int32, default: 1800, about: "The longest delay."}
  ProvisioningUpdates:
    nodeSelector: {list: SelectorFromDetail, keys: [key], most: 8, about: "Node labels to require."}
  SelectorFromDetail:
    key: {type: string, required: true, format: qualifiedName, about: "The label."}
    valueFromProvisioningClassDetail: {type: string, required: true, about: "The entry of provisioningClassDetails that holds its value."}

  ProvisioningRequest:
    metadata: {type: ObjectMeta}
    spec: {type: ProvisioningRequestSpec, required: true, immutable: true, about: "What is asked for."}
    status: {type: ProvisioningRequestStatus, about: "The autoscaler's answer."}
  ProvisioningRequestSpec:
    provisioningClassName: {type: string, required: true, about: "The autoscaler's way of provisioning."}
    parameters: {map: string, most: 100, about: "Settings for that class."}
    podSets: {list: RequestedPods, required: true, fewest: 1, most: 32, about: "The pods."}
  RequestedPods:
    podTemplateRef: {type: TemplateReference, required: true, about: "One pod."}
    count: {type: int32, required: true, min: 1, about: "How many."}
  TemplateReference:
    name: {type: string, format: subdomain, about: "A PodTemplate."}
  ProvisioningRequestStatus:
    conditions: {list: Condition, keys: [type], about: "Accepted, Provisioned, Failed, BookingExpired and CapacityRevoked."}
    provisioningClassDetails: {map: string, about: "What the class reports."}
