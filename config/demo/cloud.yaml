# A queue whose nodes an autoscaler must first provide. Under --play a stand-in answers.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: spot}
spec:
  nodeLabels: {example.com/pool: spot}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ProvisioningRequestConfig
metadata: {name: spot}
spec:
  provisioningClassName: best-effort-atomic-scale-up.autoscaling.x-k8s.io
  parameters: {playDelay: 2s, playFirstFailures: "1"}
  retryStrategy: {backoffLimitCount: 10, backoffBaseSeconds: 2, backoffMaxSeconds: 4}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: capacity}
spec:
  controllerName: kueue.x-k8s.io/provisioning-request
  parameters: {apiGroup: kueue.x-k8s.io, kind: ProvisioningRequestConfig, name: spot}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: cloud}
spec:
  namespaceSelector: {}
  admissionChecksStrategy:
    admissionChecks: [{name: capacity}]
  resourceGroups:
    - coveredResources: [example.com/gpu]
      flavors:
        - {name: spot, resources: [{name: example.com/gpu, nominalQuota: 16}]}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: cloud}
spec: {clusterQueue: cloud}
