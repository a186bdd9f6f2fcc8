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
    featureGates: {map: boolean}
    clientConnection: {type: ClientConnection}
    leaderElection: {type: LeaderElection}
    webhook: {type: WebhookSettings}
    internalCertManagement: {type: CertificateManagement}
    controller: &ignored {type: any, ignored: true}
    health: *ignored
    metrics: {type: MetricsSettings}
    multiKueue: *ignored
    pprofBindAddress: *ignored
    tls: *ignored
    visibilityServer: *ignored
  MetricsSettings:
    bindAddress: {type: string}
    enableClusterQueueResources: {type: boolean}
    customLabels: *ignored
    localQueueMetrics: *ignored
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
    recoveryTimeout: {type: duration}
    blockAdmission: {type: boolean}
    requeuingStrategy: {type: RequeuingStrategy}
  RequeuingStrategy:
    timestamp: {type: string, enum: [Eviction, Creation]}
    backoffLimitCount: {type: int32, min: 0}
    backoffBaseSeconds: {type: int32, min: 0}
    backoffMaxSeconds: {type: int32, min: 0}
  FairSharingSettings:
    preemptionStrategies: {list: string, set: true, enum: [LessThanOrEqualToFinalShare, LessThanInitialShare]}
  AdmissionFairSharing:
    usageHalfLifeTime: {type: duration, required: true}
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
    counter: {type: CounterSource, required: true}
    capacity: *ignored
  CounterSource:
    name: {type: string, required: true, format: label}
    driver: {type: string, required: true, format: subdomain}
    deviceSelector: {type: DeviceSelector, required: true}
  RetentionPolicies:
    workloads: {type: WorkloadRetention}
  WorkloadRetention:
    afterFinished: {type: duration}
    afterDeactivatedByKueue: {type: duration}
