# A queue behind the check, a Job that says who pays, and one that does not.
apiVersion: kueue.x-k8s.io/v1beta2
kind: AdmissionCheck
metadata: {name: paid}
spec: {controllerName: example.com/cost-centre}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: standard}
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata: {name: main}
spec:
  namespaceSelector: {}
  admissionChecksStrategy:
    admissionChecks: [{name: paid}]
  resourceGroups:
    - coveredResources: [cpu]
      flavors: [{name: standard, resources: [{name: cpu, nominalQuota: 4}]}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata: {name: main}
spec: {clusterQueue: main}
---
apiVersion: batch/v1
kind: Job
metadata: {name: paid, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    metadata: {labels: {example.com/cost-centre: vision}}
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: unpaid, labels: {kueue.x-k8s.io/queue-name: main}}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
