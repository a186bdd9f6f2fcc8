apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        spec:
          containers: [{name: mpi, image: busybox, resources: {requests: {cpu: 1}}}]
    Worker:
      replicas: 2
      template:
        spec:
          containers: [{name: mpi, image: busybox, resources: {requests: {cpu: 1}}}]
