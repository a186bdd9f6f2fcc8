# 8 H100s, which the speech team owns. If another team has borrowed them, that team's job is preempted.
apiVersion: batch/v1
kind: Job
metadata:
  name: finetune
  namespace: speech
  labels:
    kueue.x-k8s.io/queue-name: gpus
    kueue.x-k8s.io/max-exec-time-seconds: "3600"
spec:
  parallelism: 1
  completions: 1
  completionMode: Indexed
  template:
    spec:
      restartPolicy: Never
      nodeSelector: {example.com/gpu-model: h100}
      containers:
        - name: main
          image: busybox
          command: [sleep, "3600"]
          resources: {limits: {cpu: 64, memory: 512Gi, nvidia.com/gpu: 8}}
