# Two Pods of 8 H100s that must share a rack, for at most 8 hours. That is all of the language team's quota.
apiVersion: batch/v1
kind: Job
metadata:
  name: pretrain
  namespace: language
  labels:
    kueue.x-k8s.io/queue-name: gpus
    kueue.x-k8s.io/max-exec-time-seconds: "28800"
spec:
  parallelism: 2
  completions: 2
  completionMode: Indexed
  template:
    metadata:
      annotations: {kueue.x-k8s.io/podset-required-topology: example.com/rack}
    spec:
      restartPolicy: Never
      nodeSelector: {example.com/gpu-model: h100}
      containers:
        - name: main
          image: busybox
          command: [sleep, "3600"]
          resources: {limits: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}
