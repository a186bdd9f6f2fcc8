# Deployments, StatefulSets and CustomResourceDefinitions. README.md in this folder explains the notation.
builtIn: true
types:
  Deployment:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: DeploymentSpec, number: 2, required: true}
    status: {type: any}
  DeploymentSpec:
    replicas: &replicas {type: int32, number: 1, keepZero: true, min: 0, default: 1, about: "How many pods run."}
    selector: &selector {type: LabelSelector, number: 2, immutable: true}
    template: &template {type: PodTemplateSpec, number: 3, required: true, about: "The pods to run."}
    strategy: {type: DeploymentStrategy, number: 4}
    minReadySeconds: {type: int32, number: 5}
    revisionHistoryLimit: {type: int32, number: 6, keepZero: true}
    paused: {type: boolean, number: 7}
    progressDeadlineSeconds: {type: int32, number: 9, keepZero: true}
  DeploymentStrategy:
    type: {type: string, number: 1}
    rollingUpdate: {type: RollingUpdateDeployment, number: 2}
  RollingUpdateDeployment:
    maxUnavailable: {type: intOrString, number: 1}
    maxSurge: {type: intOrString, number: 2}
  StatefulSet:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: StatefulSetSpec, number: 2, required: true}
    status: {type: any}
  StatefulSetSpec:
    replicas: *replicas
    selector: *selector
    template: *template
    volumeClaimTemplates: {list: any}
    serviceName: {type: string, number: 5}
    podManagementPolicy: {type: string, number: 6}
    updateStrategy: {type: any}
    revisionHistoryLimit: {type: int32, number: 8, keepZero: true}
    minReadySeconds: {type: int32, number: 9}
    persistentVolumeClaimRetentionPolicy: {type: any}
    ordinals: {type: any}
  Scale:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: ScaleSpec, number: 2}
  ScaleSpec:
    replicas: {type: int32, number: 1}
  CustomResourceDefinition:
    metadata: {type: ObjectMeta}
    spec: {type: DefinitionSpec, required: true}
    status: {type: any}
  DefinitionSpec:
    group: {type: string, required: true, immutable: true, format: subdomain}
    names: {type: DefinitionNames, required: true}
    scope: {type: string, required: true, immutable: true, enum: [Namespaced, Cluster]}
    versions: {list: DefinitionVersion, required: true, fewest: 1, about: "Only the one that is stored is served."}
    conversion: {type: any}
    preserveUnknownFields: {type: boolean}
  DefinitionNames:
    kind: {type: string, required: true, immutable: true}
    plural: {type: string, required: true, immutable: true, format: label}
    singular: {type: string}
    listKind: {type: string}
    shortNames: {list: string}
    categories: {list: string}
  DefinitionVersion:
    name: {type: string, required: true, format: label}
    served: {type: boolean}
    storage: {type: boolean}
    deprecated: {type: boolean}
    deprecationWarning: {type: string}
    schema: {type: any}
    subresources: {type: any}
    additionalPrinterColumns: {list: any}
    selectableFields: {list: any, ignored: true}
