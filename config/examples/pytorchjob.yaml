apiVersion: kubeflow.org/v1
kind: PyTorchJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  pytorchReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers: [{name: pytorch, image: busybox, resources: {requests: {cpu: 1}}}]
    Worker:
      replicas: 2
      template:
        spec:
          containers: [{name: pytorch, image: busybox, resources: {requests: {cpu: 1}}}]
