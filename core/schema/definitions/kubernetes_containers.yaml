# A container, and its resources. README.md in this folder explains the notation.
builtIn: true
types:
  Container:
    name: {type: string, number: 1, keepZero: true, required: true, format: label}
    image: {type: string, number: 2}
    command: {list: string, number: 3}
    args: {list: string, number: 4}
    workingDir: {type: string, number: 5}
    ports: {list: ContainerPort, number: 6, mergeKey: containerPort}
    envFrom: {list: EnvFromSource, number: 19}
    env: {list: EnvVar, number: 7, mergeKey: name}
    resources: {type: ResourceRequirements, number: 8}
    resizePolicy: {list: ContainerResizePolicy, number: 23}
    restartPolicy: {type: string, number: 24, keepZero: true}
    restartPolicyRules: {list: ContainerRestartRule, number: 25}
    volumeMounts: {list: VolumeMount, number: 9, mergeKey: mountPath}
    volumeDevices: {list: VolumeDevice, number: 21, mergeKey: devicePath}
    livenessProbe: {type: Probe, number: 10}
    readinessProbe: {type: Probe, number: 11}
    startupProbe: {type: Probe, number: 22}
    lifecycle: {type: Lifecycle, number: 12}
    terminationMessagePath: {type: string, number: 13}
    terminationMessagePolicy: {type: string, number: 20}
    imagePullPolicy: {type: string, number: 14}
    securityContext: {type: SecurityContext, number: 15}
    stdin: {type: boolean, number: 16}
    stdinOnce: {type: boolean, number: 17}
    tty: {type: boolean, number: 18}
  ContainerPort:
    name: {type: string, number: 1}
    hostPort: {type: int32, number: 2}
    containerPort: {type: int32, number: 3, keepZero: true}
    protocol: {type: string, number: 4}
    hostIP: {type: string, number: 5}
  EnvFromSource:
    prefix: {type: string, number: 1}
    configMapRef: {type: ConfigMapEnvSource, number: 2}
    secretRef: {type: SecretEnvSource, number: 3}
  ConfigMapEnvSource:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    optional: {type: boolean, number: 2, keepZero: true}
  LocalObjectReference:
    name: {type: string, number: 1}
  SecretEnvSource:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    optional: {type: boolean, number: 2, keepZero: true}
  EnvVar:
    name: {type: string, number: 1, keepZero: true}
    value: {type: string, number: 2}
    valueFrom: {type: EnvVarSource, number: 3}
  EnvVarSource:
    fieldRef: {type: ObjectFieldSelector, number: 1}
    resourceFieldRef: {type: ResourceFieldSelector, number: 2}
    configMapKeyRef: {type: ConfigMapKeySelector, number: 3}
    secretKeyRef: {type: SecretKeySelector, number: 4}
    fileKeyRef: {type: FileKeySelector, number: 5}
  ObjectFieldSelector:
    apiVersion: {type: string, number: 1}
    fieldPath: {type: string, number: 2, keepZero: true}
  ResourceFieldSelector:
    containerName: {type: string, number: 1}
    resource: {type: string, number: 2, keepZero: true}
    divisor: {type: quantity, number: 3}
  ConfigMapKeySelector:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    key: {type: string, number: 2, keepZero: true}
    optional: {type: boolean, number: 3, keepZero: true}
  SecretKeySelector:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    key: {type: string, number: 2, keepZero: true}
    optional: {type: boolean, number: 3, keepZero: true}
  FileKeySelector:
    volumeName: {type: string, number: 1, keepZero: true}
    path: {type: string, number: 2, keepZero: true}
    key: {type: string, number: 3, keepZero: true}
    optional: {type: boolean, number: 4, keepZero: true}
  ResourceRequirements:
    limits: {map: quantity, number: 1, min: 0, about: "The most that may be used. Stands in for a missing request."}
    requests: {map: quantity, number: 2, min: 0, about: "What is charged against quota."}
    claims: {list: ResourceClaim, number: 3}
  ResourceClaim:
    name: {type: string, number: 1, keepZero: true}
    request: {type: string, number: 2}
  ContainerResizePolicy:
    resourceName: {type: string, number: 1, keepZero: true}
    restartPolicy: {type: string, number: 2, keepZero: true}
  ContainerRestartRule:
    action: {type: string, number: 1}
    exitCodes: {type: ContainerRestartRuleOnExitCodes, number: 2}
  ContainerRestartRuleOnExitCodes:
    operator: {type: string, number: 1}
    values: {list: int32, number: 2}
  VolumeMount:
    name: {type: string, number: 1, keepZero: true}
    readOnly: {type: boolean, number: 2}
    recursiveReadOnly: {type: string, number: 7, keepZero: true}
    mountPath: {type: string, number: 3, keepZero: true}
    subPath: {type: string, number: 4}
    mountPropagation: {type: string, number: 5, keepZero: true}
    subPathExpr: {type: string, number: 6}
  VolumeDevice:
    name: {type: string, number: 1, keepZero: true}
    devicePath: {type: string, number: 2, keepZero: true}
  Probe:
    probeHandler: {type: ProbeHandler, number: 1, inline: true}
    initialDelaySeconds: {type: int32, number: 2}
    timeoutSeconds: {type: int32, number: 3}
    periodSeconds: {type: int32, number: 4}
    successThreshold: {type: int32, number: 5}
    failureThreshold: {type: int32, number: 6}
    terminationGracePeriodSeconds: {type: int64, number: 7, keepZero: true}
  ProbeHandler:
    exec: {type: ExecAction, number: 1}
    httpGet: {type: HTTPGetAction, number: 2}
    tcpSocket: {type: TCPSocketAction, number: 3}
    grpc: {type: GRPCAction, number: 4}
  ExecAction:
    command: {list: string, number: 1}
  HTTPGetAction:
    path: {type: string, number: 1}
    port: {type: intOrString, number: 2}
    host: {type: string, number: 3}
    scheme: {type: string, number: 4}
    httpHeaders: {list: HTTPHeader, number: 5}
  HTTPHeader:
    name: {type: string, number: 1, keepZero: true}
    value: {type: string, number: 2, keepZero: true}
  TCPSocketAction:
    port: {type: intOrString, number: 1}
    host: {type: string, number: 2}
  GRPCAction:
    port: {type: int32, number: 1, keepZero: true}
    service: {type: string, number: 2, keepZero: true}
  Lifecycle:
    postStart: {type: LifecycleHandler, number: 1}
    preStop: {type: LifecycleHandler, number: 2}
    stopSignal: {type: string, number: 3, keepZero: true}
  LifecycleHandler:
    exec: {type: ExecAction, number: 1}
    httpGet: {type: HTTPGetAction, number: 2}
    tcpSocket: {type: TCPSocketAction, number: 3}
    sleep: {type: SleepAction, number: 4}
  SleepAction:
    seconds: {type: int64, number: 1, keepZero: true}
  SecurityContext:
    capabilities: {type: Capabilities, number: 1}
    privileged: {type: boolean, number: 2, keepZero: true}
    seLinuxOptions: {type: SELinuxOptions, number: 3}
    windowsOptions: {type: any}
    runAsUser: {type: int64, number: 4, keepZero: true}
    runAsGroup: {type: int64, number: 8, keepZero: true}
    runAsNonRoot: {type: boolean, number: 5, keepZero: true}
    readOnlyRootFilesystem: {type: boolean, number: 6, keepZero: true}
    allowPrivilegeEscalation: {type: boolean, number: 7, keepZero: true}
    procMount: {type: string, number: 9, keepZero: true}
    seccompProfile: {type: SeccompProfile, number: 11}
    appArmorProfile: {type: AppArmorProfile, number: 12}
  Capabilities:
    add: {list: string, number: 1}
    drop: {list: string, number: 2}
  SELinuxOptions:
    user: {type: string, number: 1}
    role: {type: string, number: 2}
    type: {type: string, number: 3}
    level: {type: string, number: 4}
  SeccompProfile:
    type: {type: string, number: 1, keepZero: true}
    localhostProfile: {type: string, number: 2, keepZero: true}
  AppArmorProfile:
    type: {type: string, number: 1, keepZero: true}
    localhostProfile: {type: string, number: 2, keepZero: true}
