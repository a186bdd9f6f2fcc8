apiVersion: v1
kind: Pod
metadata:
  name: driver
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: sample}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", play.oncue/run-time: 10m}
spec:
  restartPolicy: Never
  containers: [{name: main, image: busybox, resources: {requests: {cpu: 2}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: worker-0
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: sample}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", play.oncue/run-time: 10m}
spec:
  restartPolicy: Never
  containers: [{name: main, image: busybox, resources: {requests: {cpu: 500m}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: worker-1
  labels: {kueue.x-k8s.io/queue-name: main, kueue.x-k8s.io/pod-group-name: sample}
  annotations: {kueue.x-k8s.io/pod-group-total-count: "3", play.oncue/run-time: 10m}
spec:
  restartPolicy: Never
  containers: [{name: main, image: busybox, resources: {requests: {cpu: 500m}}}]
