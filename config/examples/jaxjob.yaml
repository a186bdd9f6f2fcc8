apiVersion: kubeflow.org/v1
kind: JAXJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 3
      template:
        spec:
          containers: [{name: jax, image: busybox, resources: {requests: {cpu: 1}}}]
