# Pods and their templates. README.md in this folder explains the notation.
builtIn: true
types:
  Pod:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: PodSpec, number: 2}
    status: {type: PodStatus, number: 3}
  PodSpec:
    volumes: {list: Volume, number: 1, mergeKey: name}
    initContainers: {list: Container, number: 20, mergeKey: name}
    containers: {list: Container, number: 2, mergeKey: name, required: true, about: "The containers, whose requests are what a pod costs."}
    ephemeralContainers: {list: any, mergeKey: name}
    restartPolicy: {type: string, number: 3}
    terminationGracePeriodSeconds: {type: int64, number: 4, keepZero: true}
    activeDeadlineSeconds: {type: int64, number: 5, keepZero: true}
    dnsPolicy: {type: string, number: 6}
    nodeSelector: {map: string, number: 7, format: labels, about: "Labels that the node must have. Admission adds those of the flavor."}
    serviceAccountName: {type: string, number: 8}
    serviceAccount: {type: string, number: 9}
    automountServiceAccountToken: {type: boolean, number: 21, keepZero: true}
    nodeName: {type: string, number: 10}
    hostNetwork: {type: boolean, number: 11}
    hostPID: {type: boolean, number: 12}
    hostIPC: {type: boolean, number: 13}
    shareProcessNamespace: {type: boolean, number: 27, keepZero: true}
    securityContext: {type: PodSecurityContext, number: 14}
    imagePullSecrets: {list: LocalObjectReference, number: 15, mergeKey: name}
    hostname: {type: string, number: 16}
    subdomain: {type: string, number: 17}
    affinity: {type: Affinity, number: 18}
    schedulerName: {type: string, number: 19}
    tolerations: {list: Toleration, number: 22, about: "Taints that the pod accepts. Admission adds those of the flavor."}
    hostAliases: {list: HostAlias, number: 23, mergeKey: ip}
    priorityClassName: {type: string, number: 24, about: "Gives the priority, unless the Job names a WorkloadPriorityClass."}
    priority: {type: int32, number: 25, keepZero: true}
    dnsConfig: {type: PodDNSConfig, number: 26}
    readinessGates: {list: PodReadinessGate, number: 28}
    runtimeClassName: {type: string, number: 29, keepZero: true}
    enableServiceLinks: {type: boolean, number: 30, keepZero: true}
    preemptionPolicy: {type: string, number: 31, keepZero: true}
    overhead: {map: quantity, number: 32}
    topologySpreadConstraints: {list: TopologySpreadConstraint, number: 33, mergeKey: topologyKey}
    setHostnameAsFQDN: {type: boolean, number: 35, keepZero: true}
    os: {type: PodOS, number: 36}
    hostUsers: {type: boolean, number: 37, keepZero: true}
    schedulingGates: {list: PodSchedulingGate, number: 38, mergeKey: name}
    resourceClaims: {list: PodResourceClaim, number: 39, mergeKey: name}
    resources: {type: ResourceRequirements, number: 40}
    hostnameOverride: {type: string, number: 41, keepZero: true}
    schedulingGroup: {type: PodSchedulingGroup, number: 43}
  PodSecurityContext:
    seLinuxOptions: {type: SELinuxOptions, number: 1}
    windowsOptions: {type: any}
    runAsUser: {type: int64, number: 2, keepZero: true}
    runAsGroup: {type: int64, number: 6, keepZero: true}
    runAsNonRoot: {type: boolean, number: 3, keepZero: true}
    supplementalGroups: {list: int64, number: 4}
    supplementalGroupsPolicy: {type: string, number: 12, keepZero: true}
    fsGroup: {type: int64, number: 5, keepZero: true}
    sysctls: {list: Sysctl, number: 7}
    fsGroupChangePolicy: {type: string, number: 9, keepZero: true}
    seccompProfile: {type: SeccompProfile, number: 10}
    appArmorProfile: {type: AppArmorProfile, number: 11}
    seLinuxChangePolicy: {type: string, number: 13, keepZero: true}
  Sysctl:
    name: {type: string, number: 1, keepZero: true}
    value: {type: string, number: 2, keepZero: true}
  Affinity:
    nodeAffinity: {type: NodeAffinity, number: 1}
    podAffinity: {type: PodAffinity, number: 2}
    podAntiAffinity: {type: PodAntiAffinity, number: 3}
  NodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: {type: NodeSelector, number: 1}
    preferredDuringSchedulingIgnoredDuringExecution: {list: PreferredSchedulingTerm, number: 2}
  NodeSelector:
    nodeSelectorTerms: {list: NodeSelectorTerm, number: 1}
  NodeSelectorTerm:
    matchExpressions: {list: NodeSelectorRequirement, number: 1}
    matchFields: {list: NodeSelectorRequirement, number: 2}
  NodeSelectorRequirement:
    key: {type: string, number: 1, keepZero: true, required: true}
    operator: {type: string, number: 2, keepZero: true, required: true, enum: [In, NotIn, Exists, DoesNotExist, Gt, Lt]}
    values: {list: string, number: 3}
  PreferredSchedulingTerm:
    weight: {type: int32, number: 1, keepZero: true}
    preference: {type: NodeSelectorTerm, number: 2}
  PodAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: {list: PodAffinityTerm, number: 1}
    preferredDuringSchedulingIgnoredDuringExecution: {list: WeightedPodAffinityTerm, number: 2}
  PodAffinityTerm:
    labelSelector: {type: LabelSelector, number: 1}
    namespaces: {list: string, number: 2}
    topologyKey: {type: string, number: 3, keepZero: true}
    namespaceSelector: {type: LabelSelector, number: 4}
    matchLabelKeys: {list: string, number: 5}
    mismatchLabelKeys: {list: string, number: 6}
  WeightedPodAffinityTerm:
    weight: {type: int32, number: 1, keepZero: true}
    podAffinityTerm: {type: PodAffinityTerm, number: 2}
  PodAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution: {list: PodAffinityTerm, number: 1}
    preferredDuringSchedulingIgnoredDuringExecution: {list: WeightedPodAffinityTerm, number: 2}
  Toleration:
    key: {type: string, number: 1}
    operator: {type: string, number: 2, enum: ["", Equal, Exists, Lt, Gt]}
    value: {type: string, number: 3}
    effect: {type: string, number: 4, enum: ["", NoSchedule, PreferNoSchedule, NoExecute]}
    tolerationSeconds: {type: int64, number: 5, keepZero: true}
  HostAlias:
    ip: {type: string, number: 1, keepZero: true}
    hostnames: {list: string, number: 2}
  PodDNSConfig:
    nameservers: {list: string, number: 1}
    searches: {list: string, number: 2}
    options: {list: PodDNSConfigOption, number: 3}
  PodDNSConfigOption:
    name: {type: string, number: 1}
    value: {type: string, number: 2, keepZero: true}
  PodReadinessGate:
    conditionType: {type: string, number: 1, keepZero: true}
  TopologySpreadConstraint:
    maxSkew: {type: int32, number: 1, keepZero: true}
    topologyKey: {type: string, number: 2, keepZero: true}
    whenUnsatisfiable: {type: string, number: 3, keepZero: true}
    labelSelector: {type: LabelSelector, number: 4}
    minDomains: {type: int32, number: 5, keepZero: true}
    nodeAffinityPolicy: {type: string, number: 6, keepZero: true}
    nodeTaintsPolicy: {type: string, number: 7, keepZero: true}
    matchLabelKeys: {list: string, number: 8}
  PodOS:
    name: {type: string, number: 1, keepZero: true}
  PodSchedulingGate:
    name: {type: string, number: 1, keepZero: true}
  PodResourceClaim:
    name: {type: string, number: 1, keepZero: true}
    resourceClaimName: {type: string, number: 3, keepZero: true}
    resourceClaimTemplateName: {type: string, number: 4, keepZero: true}
  PodSchedulingGroup:
    podGroupName: {type: string, number: 1, keepZero: true}
  PodStatus:
    observedGeneration: {type: int64, number: 17}
    phase: {type: string, number: 1}
    conditions: {list: PodCondition, number: 2, mergeKey: type}
    message: {type: string, number: 3}
    reason: {type: string, number: 4}
    nominatedNodeName: {type: string, number: 11}
    hostIP: {type: string, number: 5}
    hostIPs: {list: HostIP, number: 16, mergeKey: ip}
    podIP: {type: string, number: 6}
    podIPs: {list: PodIP, number: 12, mergeKey: ip}
    startTime: {type: time, number: 7}
    initContainerStatuses: {list: any}
    containerStatuses: {list: any}
    qosClass: {type: string, number: 9}
    ephemeralContainerStatuses: {list: any}
    resize: {type: string, number: 14}
    resourceClaimStatuses: {list: PodResourceClaimStatus, number: 15, mergeKey: name}
    extendedResourceClaimStatus: {type: any}
    allocatedResources: {map: quantity, number: 19}
    resources: {type: ResourceRequirements, number: 20}
    nodeAllocatableResourceClaimStatuses: {list: any}
  PodCondition:
    type: {type: string, number: 1, keepZero: true}
    observedGeneration: {type: int64, number: 7}
    status: {type: string, number: 2, keepZero: true}
    lastProbeTime: {type: time, number: 3}
    lastTransitionTime: {type: time, number: 4}
    reason: {type: string, number: 5}
    message: {type: string, number: 6}
  HostIP:
    ip: {type: string, number: 1, keepZero: true}
  PodIP:
    ip: {type: string, number: 1, keepZero: true}
  PodResourceClaimStatus:
    name: {type: string, number: 1, keepZero: true}
    resourceClaimName: {type: string, number: 2, keepZero: true}
  PodTemplate:
    metadata: {type: ObjectMeta, number: 1}
    template: {type: PodTemplateSpec, number: 2}
  PodTemplateSpec:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: PodSpec, number: 2, required: true}
