# Four pods that must share a rack. Only rack b has the room.
apiVersion: batch/v1
kind: Job
metadata:
  name: gang
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  parallelism: 4
  completions: 4
  completionMode: Indexed
  template:
    metadata:
      annotations:
        kueue.x-k8s.io/podset-required-topology: example.com/rack
    spec:
      restartPolicy: Never
      containers:
        - name: main
          image: busybox
          resources:
            limits: {example.com/gpu: 4}
