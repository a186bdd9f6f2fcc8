# MultiKueue. README.md in this folder explains the notation.
types:
  MultiKueueCluster:
    metadata: {type: ObjectMeta}
    spec: {type: MultiKueueClusterSpec, required: true, about: "How to reach the worker."}
    status: {type: MultiKueueClusterStatus, about: "Whether the manager is connected to it."}
  MultiKueueClusterSpec:
    clusterSource: {type: ClusterSource, required: true, about: "Where its address and credentials are."}
  ClusterSource:
    kubeConfig: {type: KubeconfigSource, about: "A kubeconfig. It may have no exec plugin, and name no file."}
    clusterProfileRef: {type: ClusterProfileReference, ignored: true, about: "A ClusterProfile."}
  KubeconfigSource:
    location: {type: string, required: true, longest: 256, about: "A Secret in oncue's namespace, with the key kubeconfig, or a path on oncue's disk."}
    locationType: {type: string, default: Secret, enum: [Secret, Path], about: "Which of the two it is."}
  ClusterProfileReference:
    name: {type: string, required: true, longest: 256, about: "Its name."}
  MultiKueueClusterStatus:
    conditions: {list: Condition, keys: [type], most: 16, about: "Active says whether jobs are dispatched to it, or why not."}

  MultiKueueConfig:
    metadata: {type: ObjectMeta}
    spec: {type: MultiKueueConfigSpec, required: true, about: "The workers."}
  MultiKueueConfigSpec:
    clusters: {list: string, required: true, fewest: 1, most: 20, longest: 256, about: "MultiKueueClusters, in order of preference."}
    quotaManagement: {type: string, enum: [Manual, Automated], about: "oncue always leaves the manager's quotas to you."}
