# Ten Nodes of 8 GPUs each, for `oncue serve --play`. Do not apply this file to a real cluster, which has its own.
# Racks r1 and r2 have three H100 Nodes each. Racks r3 and r4 have two A100 Nodes each.
apiVersion: v1
kind: List
items:
  - &node
    apiVersion: v1
    kind: Node
    status:
      allocatable: {cpu: 96, memory: 1Ti, pods: 110, nvidia.com/gpu: 8}
      conditions: [{type: Ready, status: "True"}]
    metadata:
      name: r1-n1
      labels: {example.com/gpu-model: h100, example.com/rack: r1, kubernetes.io/hostname: r1-n1}
  - <<: *node
    metadata:
      name: r1-n2
      labels: {example.com/gpu-model: h100, example.com/rack: r1, kubernetes.io/hostname: r1-n2}
  - <<: *node
    metadata:
      name: r1-n3
      labels: {example.com/gpu-model: h100, example.com/rack: r1, kubernetes.io/hostname: r1-n3}
  - <<: *node
    metadata:
      name: r2-n1
      labels: {example.com/gpu-model: h100, example.com/rack: r2, kubernetes.io/hostname: r2-n1}
  - <<: *node
    metadata:
      name: r2-n2
      labels: {example.com/gpu-model: h100, example.com/rack: r2, kubernetes.io/hostname: r2-n2}
  - <<: *node
    metadata:
      name: r2-n3
      labels: {example.com/gpu-model: h100, example.com/rack: r2, kubernetes.io/hostname: r2-n3}
  - <<: *node
    metadata:
      name: r3-n1
      labels: {example.com/gpu-model: a100, example.com/rack: r3, kubernetes.io/hostname: r3-n1}
  - <<: *node
    metadata:
      name: r3-n2
      labels: {example.com/gpu-model: a100, example.com/rack: r3, kubernetes.io/hostname: r3-n2}
  - <<: *node
    metadata:
      name: r4-n1
      labels: {example.com/gpu-model: a100, example.com/rack: r4, kubernetes.io/hostname: r4-n1}
  - <<: *node
    metadata:
      name: r4-n2
      labels: {example.com/gpu-model: a100, example.com/rack: r4, kubernetes.io/hostname: r4-n2}
