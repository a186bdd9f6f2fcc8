apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  xgbReplicaSpecs:
    Master:
      replicas: 1
      template:
        spec:
          containers: [{name: xgboost, image: busybox, resources: {requests: {cpu: 1}}}]
    Worker:
      replicas: 2
      template:
        spec:
          containers: [{name: xgboost, image: busybox, resources: {requests: {cpu: 1}}}]
