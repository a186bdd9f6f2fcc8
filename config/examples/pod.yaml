apiVersion: v1
kind: Pod
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  restartPolicy: Never
  containers: [{name: main, image: busybox, resources: {requests: {cpu: 3}}}]
