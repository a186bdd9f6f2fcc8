# A Job for the demo's queues: kubectl create -f config/job.yaml
apiVersion: batch/v1
kind: Job
metadata:
  generateName: sample-
  labels: {kueue.x-k8s.io/queue-name: research}
  annotations: {play.oncue/run-time: 30s}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox
          command: [sleep, "30"]
          resources: {limits: {example.com/gpu: 2}}
