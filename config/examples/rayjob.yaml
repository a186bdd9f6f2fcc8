apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  entrypoint: python train.py
  shutdownAfterJobFinishes: true
  rayClusterSpec:
    headGroupSpec:
      rayStartParams: {}
      template:
        spec:
          containers: [{name: main, image: busybox, resources: {requests: {cpu: 500m}}}]
    workerGroupSpecs:
      - groupName: slices
        replicas: 2
        numOfHosts: 2
        rayStartParams: {}
        template:
          spec:
            containers: [{name: main, image: busybox, resources: {requests: {cpu: 500m}}}]
