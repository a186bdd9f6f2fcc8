apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  replicatedJobs:
    - name: driver
      replicas: 1
      template:
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
    - name: workers
      replicas: 2
      template:
        spec:
          parallelism: 3
          completions: 2
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: busybox, resources: {requests: {cpu: 500m}}}]
