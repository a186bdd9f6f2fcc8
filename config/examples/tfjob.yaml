apiVersion: kubeflow.org/v1
kind: TFJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  tfReplicaSpecs:
    Worker:
      replicas: 2
      template:
        spec:
          containers: [{name: tensorflow, image: busybox, resources: {requests: {cpu: 1}}}]
    PS:
      replicas: 1
      template:
        spec:
          containers: [{name: tensorflow, image: busybox, resources: {requests: {cpu: 1}}}]
