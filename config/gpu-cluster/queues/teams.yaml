# Five teams share 48 H100s and 32 A100s. Each has a Namespace, a LocalQueue for its jobs and a ClusterQueue with its
# quota. All are in one cohort, so a team may borrow GPUs that the others leave idle. The owner gets them back by
# preemption. Only GPUs have a quota: see ../configuration.yaml.

# The language team trains on H100s. It owns no A100s, but may borrow some.
apiVersion: v1
kind: Namespace
metadata: {name: language}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: gpus, namespace: language}
spec: {clusterQueue: language}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: language}
spec:
  cohortName: company
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: language}}
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 16}]}
        - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 0}]}
---
# The vision team owns some of each model.
apiVersion: v1
kind: Namespace
metadata: {name: vision}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: gpus, namespace: vision}
spec: {clusterQueue: vision}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: vision}
spec:
  cohortName: company
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: vision}}
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 16}]}
        - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
---
# So does the speech team.
apiVersion: v1
kind: Namespace
metadata: {name: speech}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: gpus, namespace: speech}
spec: {clusterQueue: speech}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: speech}
spec:
  cohortName: company
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: speech}}
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
        - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
---
# The robotics team tries A100s first, and never borrows more than 8 H100s.
apiVersion: v1
kind: Namespace
metadata: {name: robotics}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: gpus, namespace: robotics}
spec: {clusterQueue: robotics}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: robotics}
spec:
  cohortName: company
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: robotics}}
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 0, borrowingLimit: 8}]}
---
# The search team never lends its A100s, so it need not wait for a borrower to stop.
apiVersion: v1
kind: Namespace
metadata: {name: search}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: gpus, namespace: search}
spec: {clusterQueue: search}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: search}
spec:
  cohortName: company
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: search}}
  preemption: {reclaimWithinCohort: Any, withinClusterQueue: LowerPriority}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - {name: a100, resources: [{name: nvidia.com/gpu, nominalQuota: 8, lendingLimit: 0}]}
        - {name: h100, resources: [{name: nvidia.com/gpu, nominalQuota: 8}]}
