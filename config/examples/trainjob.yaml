apiVersion: trainer.kubeflow.org/v1alpha1
kind: ClusterTrainingRuntime
metadata: {name: sample}
spec:
  mlPolicy: {numNodes: 1}
  template:
    spec:
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers: [{name: node, image: busybox, resources: {requests: {cpu: 100m}}}]
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  runtimeRef: {name: sample}
  trainer: {numNodes: 3, resourcesPerNode: {requests: {cpu: 1}}}
