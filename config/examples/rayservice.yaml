apiVersion: ray.io/v1
kind: RayService
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  rayClusterConfig:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
    workerGroupSpecs:
      - groupName: slices
        replicas: 2
        numOfHosts: 2
        rayStartParams: {}
        template:
          spec:
            containers: [{name: main, image: busybox, resources: {requests: {cpu: 500m}}}]
