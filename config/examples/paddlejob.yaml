apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  paddleReplicaSpecs:
    Worker:
      replicas: 3
      template:
        spec:
          containers: [{name: paddle, image: busybox, resources: {requests: {cpu: 1}}}]
