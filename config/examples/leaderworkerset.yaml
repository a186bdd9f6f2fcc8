apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 3
    leaderTemplate:
      spec:
        containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
    workerTemplate:
      spec:
        containers: [{name: main, image: busybox, resources: {requests: {cpu: 250m}}}]
