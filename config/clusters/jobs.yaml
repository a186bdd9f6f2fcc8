# All three fit the manager's quota, but no worker has room for two of them.
apiVersion: batch/v1
kind: Job
metadata:
  name: train-a
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 4s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 3}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train-b
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 4s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 3}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train-c
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 2s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 2}}}]
