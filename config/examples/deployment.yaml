apiVersion: apps/v1
kind: Deployment
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
spec:
  replicas: 3
  selector: {matchLabels: {app: sample}}
  template:
    metadata: {labels: {app: sample}}
    spec:
      containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
