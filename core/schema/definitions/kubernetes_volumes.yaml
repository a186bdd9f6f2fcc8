# The volumes of a pod. README.md in this folder explains the notation.
builtIn: true
types:
  Volume:
    name: {type: string, number: 1, keepZero: true}
    volumeSource: {type: VolumeSource, number: 2, inline: true}
  VolumeSource:
    hostPath: {type: HostPathVolumeSource, number: 1}
    emptyDir: {type: EmptyDirVolumeSource, number: 2}
    secret: {type: SecretVolumeSource, number: 6}
    nfs: {type: NFSVolumeSource, number: 7}
    persistentVolumeClaim: {type: PersistentVolumeClaimVolumeSource, number: 10}
    downwardAPI: {type: DownwardAPIVolumeSource, number: 16}
    configMap: {type: ConfigMapVolumeSource, number: 19}
    projected: {type: ProjectedVolumeSource, number: 26}
    csi: {type: CSIVolumeSource, number: 28}
    ephemeral: {type: EphemeralVolumeSource, number: 29}
    image: {type: ImageVolumeSource, number: 30}
  HostPathVolumeSource:
    path: {type: string, number: 1, keepZero: true}
    type: {type: string, number: 2, keepZero: true}
  EmptyDirVolumeSource:
    medium: {type: string, number: 1}
    sizeLimit: {type: quantity, number: 2}
  SecretVolumeSource:
    secretName: {type: string, number: 1}
    items: {list: KeyToPath, number: 2}
    defaultMode: {type: int32, number: 3, keepZero: true}
    optional: {type: boolean, number: 4, keepZero: true}
  KeyToPath:
    key: {type: string, number: 1, keepZero: true}
    path: {type: string, number: 2, keepZero: true}
    mode: {type: int32, number: 3, keepZero: true}
  NFSVolumeSource:
    server: {type: string, number: 1, keepZero: true}
    path: {type: string, number: 2, keepZero: true}
    readOnly: {type: boolean, number: 3}
  PersistentVolumeClaimVolumeSource:
    claimName: {type: string, number: 1, keepZero: true}
    readOnly: {type: boolean, number: 2}
  DownwardAPIVolumeSource:
    items: {list: DownwardAPIVolumeFile, number: 1}
    defaultMode: {type: int32, number: 2, keepZero: true}
  DownwardAPIVolumeFile:
    path: {type: string, number: 1, keepZero: true}
    fieldRef: {type: ObjectFieldSelector, number: 2}
    resourceFieldRef: {type: ResourceFieldSelector, number: 3}
    mode: {type: int32, number: 4, keepZero: true}
  ConfigMapVolumeSource:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    items: {list: KeyToPath, number: 2}
    defaultMode: {type: int32, number: 3, keepZero: true}
    optional: {type: boolean, number: 4, keepZero: true}
  ProjectedVolumeSource:
    sources: {list: VolumeProjection, number: 1}
    defaultMode: {type: int32, number: 2, keepZero: true}
  VolumeProjection:
    secret: {type: SecretProjection, number: 1}
    downwardAPI: {type: DownwardAPIProjection, number: 2}
    configMap: {type: ConfigMapProjection, number: 3}
    serviceAccountToken: {type: ServiceAccountTokenProjection, number: 4}
  SecretProjection:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    items: {list: KeyToPath, number: 2}
    optional: {type: boolean, number: 4, keepZero: true}
  DownwardAPIProjection:
    items: {list: DownwardAPIVolumeFile, number: 1}
  ConfigMapProjection:
    localObjectReference: {type: LocalObjectReference, number: 1, inline: true}
    items: {list: KeyToPath, number: 2}
    optional: {type: boolean, number: 4, keepZero: true}
  ServiceAccountTokenProjection:
    audience: {type: string, number: 1}
    expirationSeconds: {type: int64, number: 2, keepZero: true}
    path: {type: string, number: 3, keepZero: true}
  CSIVolumeSource:
    driver: {type: string, number: 1, keepZero: true}
    readOnly: {type: boolean, number: 2, keepZero: true}
    fsType: {type: string, number: 3, keepZero: true}
    volumeAttributes: {map: string, number: 4}
    nodePublishSecretRef: {type: LocalObjectReference, number: 5}
  EphemeralVolumeSource:
    volumeClaimTemplate: {type: PersistentVolumeClaimTemplate, number: 1}
  PersistentVolumeClaimTemplate:
    metadata: {type: ObjectMeta, number: 1}
    spec: {type: PersistentVolumeClaimSpec, number: 2}
  PersistentVolumeClaimSpec:
    accessModes: {list: string, number: 1}
    selector: {type: LabelSelector, number: 4}
    resources: {type: VolumeResourceRequirements, number: 2}
    volumeName: {type: string, number: 3}
    storageClassName: {type: string, number: 5, keepZero: true}
    volumeMode: {type: string, number: 6, keepZero: true}
    dataSource: {type: TypedLocalObjectReference, number: 7}
    dataSourceRef: {type: TypedObjectReference, number: 8}
    volumeAttributesClassName: {type: string, number: 9, keepZero: true}
  VolumeResourceRequirements:
    limits: {map: quantity, number: 1}
    requests: {map: quantity, number: 2}
  TypedLocalObjectReference:
    apiGroup: {type: string, number: 1, keepZero: true}
    kind: {type: string, number: 2, keepZero: true}
    name: {type: string, number: 3, keepZero: true}
  TypedObjectReference:
    apiGroup: {type: string, number: 1, keepZero: true}
    kind: {type: string, number: 2, keepZero: true}
    name: {type: string, number: 3, keepZero: true}
    namespace: {type: string, number: 4, keepZero: true}
  ImageVolumeSource:
    reference: {type: string, number: 1}
    pullPolicy: {type: string, number: 2}
