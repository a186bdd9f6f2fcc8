# Kueue's Configuration file. README.md in this folder explains the notation; core/model/configuration.hpp holds
# the defaults.
types:
  Configuration:
    namespace: {type: string, format: label}
    manageJobsWithoutQueueName: {type: boolean}
    managedJobsNamespaceSelector: {type: LabelSelector}
    integrations: {type: Integrations}
    waitForPodsReady: {type: WaitForPodsReady}
    fairSharing: {type: FairSharingSettings}
    admissionFairSharing: {type: AdmissionFairSharing}
    resources: {type: ResourceSettings}
    objectRetentionPolicies: {type: RetentionPolicies}
    multiKueue: {type: MultiKueueSettings}
    featureGates: {map: boolean}
    clientConnection: {type: ClientConnection}
    leaderElection: {type: LeaderElection}
    webhook: {type: WebhookSettings}
    internalCertManagement: {type: CertificateManagement}
    metrics: {type: MetricsSettings}
    tls: {type: TlsSettings}
    # core/validation/ignored_settings.cpp decides which values of these get a warning.
    controller: &ignored {type: any}
    health: *ignored
    pprofBindAddress: *ignored
    visibilityServer: *ignored
  MultiKueueSettings:
    origin: {type: string, format: labelValue}
    gcInterval: {type: duration, keepZero: true}
    workerLostTimeout: {type: duration, keepZero: true}
    dispatcherName: {type: string}
    incrementalDispatcherConfig: {type: IncrementalDispatcherConfig}
    externalFrameworks: {list: ExternalFramework, keys: [name]}
    clusterProfile: *ignored
  IncrementalDispatcherConfig:
    stepSize: {type: int32, min: 1, keepZero: true}
  ExternalFramework:
    name: {type: string, required: true}
  TlsSettings:
    minVersion: {type: string, enum: [VersionTLS12, VersionTLS13]}
    cipherSuites: {list: string}
    curvePreferences: {list: int32, set: true}
  MetricsSettings:
    bindAddress: {type: string}
    enableClusterQueueResources: {type: boolean}
    customLabels: {list: CustomLabel, keys: [name]}
    localQueueMetrics: {type: LocalQueueMetrics}
  CustomLabel:
    name: {type: string, required: true}
    sourceLabelKey: {type: string, format: qualifiedName}
    sourceAnnotationKey: {type: string, format: qualifiedName}
    sourceKind: {type: string, enum: [ClusterQueue, LocalQueue, Cohort, Workload]}
    trackedValues: {list: string, set: true}
  LocalQueueMetrics:
    enable: {type: boolean}
    localQueueSelector: {type: LabelSelector}
  ClientConnection:
    qps: {type: number}
    burst: {type: int32, min: 1}
  LeaderElection:
    leaderElect: {type: boolean}
    resourceName: {type: string, format: subdomain}
    resourceNamespace: {type: string}
    resourceLock: {type: string, enum: [leases]}
    leaseDuration: {type: duration}
    renewDeadline: {type: duration}
    retryPeriod: {type: duration}
  WebhookSettings:
    host: {type: string}
    port: {type: int32, min: 1, max: 65535}
    certDir: {type: string}
  CertificateManagement:
    enable: {type: boolean}
    webhookServiceName: *ignored
    webhookSecretName: *ignored
  Integrations:
    frameworks: {list: string, set: true}
    externalFrameworks: {list: string}
    labelKeysToCopy: {list: string, format: qualifiedName}
  WaitForPodsReady:
    timeout: {type: duration}
    recoveryTimeout: {type: duration, keepZero: true}
    blockAdmission: {type: boolean}
    requeuingStrategy: {type: RequeuingStrategy}
  RequeuingStrategy:
    timestamp: {type: string, enum: [Eviction, Creation]}
    backoffLimitCount: {type: int32, min: 0, keepZero: true}
    backoffBaseSeconds: {type: int32, min: 0, keepZero: true}
    backoffMaxSeconds: {type: int32, min: 0, keepZero: true}
  FairSharingSettings:
    preemptionStrategies: {list: string, set: true, enum: [LessThanOrEqualToFinalShare, LessThanInitialShare]}
  AdmissionFairSharing:
    usageHalfLifeTime: {type: duration}
    usageSamplingInterval: {type: duration}
    resourceWeights: {map: number, min: 0}
  ResourceSettings:
    quotaCheckStrategy: {type: string, enum: [BlockUndeclared, IgnoreUndeclared]}
    excludeResourcePrefixes: {list: string}
    transformations: {list: Transformation, keys: [input]}
    deviceClassMappings: {list: DeviceClassMapping, keys: [name]}
  Transformation:
    input: {type: string, required: true, format: qualifiedName}
    strategy: {type: string, enum: [Retain, Replace]}
    multiplyBy: {type: string}
    outputs: {map: quantity}
  DeviceClassMapping:
    name: {type: string, required: true, format: qualifiedName}
    deviceClassNames: {list: string, required: true, set: true, fewest: 1}
    sources: {list: DeviceSource}
  DeviceSource:
    counter: {type: CounterSource}
    capacity: {type: CapacitySource}
  CapacitySource:
    name: {type: string, required: true, format: qualifiedName}
    driver: {type: string, required: true, format: subdomain}
    deviceSelector: {type: DeviceSelector, required: true}
  CounterSource:
    name: {type: string, required: true, format: label}
    driver: {type: string, required: true, format: subdomain}
    deviceSelector: {type: DeviceSelector, required: true}
  RetentionPolicies:
    workloads: {type: WorkloadRetention}
  WorkloadRetention:
    afterFinished: {type: duration, keepZero: true}
    afterDeactivatedByKueue: {type: duration, keepZero: true}

  ConfigurationV1beta1:
    $like: Configuration
    apiVersion: {type: string}
    kind: {type: string}
    integrations: {type: IntegrationsV1beta1}
    waitForPodsReady: {type: WaitForPodsReadyV1beta1}
    fairSharing: {type: FairSharingSettingsV1beta1}
    queueVisibility: *ignored
  IntegrationsV1beta1:
    $like: Integrations
    podOptions: *ignored
  WaitForPodsReadyV1beta1:
    $like: WaitForPodsReady
    enable: {type: boolean}
  FairSharingSettingsV1beta1:
    $like: FairSharingSettings
    enable: {type: boolean}
