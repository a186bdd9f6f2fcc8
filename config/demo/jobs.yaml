# Under --play each Job runs for the time in its annotation.
apiVersion: batch/v1
kind: Job
metadata:
  name: train-a
  labels: {kueue.x-k8s.io/queue-name: research}
  annotations: {play.oncue/run-time: 3s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train-b
  labels: {kueue.x-k8s.io/queue-name: research}
  annotations: {play.oncue/run-time: 3s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 4}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: train-c
  labels: {kueue.x-k8s.io/queue-name: research}
  annotations: {play.oncue/run-time: 2s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 6}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: rank
  labels: {kueue.x-k8s.io/queue-name: product}
  annotations: {play.oncue/run-time: 2s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 2}}}]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: burst
  labels: {kueue.x-k8s.io/queue-name: cloud}
  annotations: {play.oncue/run-time: 2s}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: busybox, resources: {limits: {example.com/gpu: 16}}}]
