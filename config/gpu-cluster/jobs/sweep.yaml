# 32 H100s at low priority, in any racks. The vision team owns 16, so this borrows the other 16.
apiVersion: batch/v1
kind: Job
metadata:
  name: sweep
  namespace: vision
  labels:
    kueue.x-k8s.io/queue-name: gpus
    kueue.x-k8s.io/priority-class: low
    kueue.x-k8s.io/max-exec-time-seconds: "7200"
spec:
  parallelism: 4
  completions: 4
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
