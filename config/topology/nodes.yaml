# Three nodes for `oncue serve` to place pods on. A real cluster has its own.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Node
    metadata:
      name: a1
      labels: {example.com/pool: gpu, example.com/rack: a, kubernetes.io/hostname: a1}
    status:
      allocatable: {cpu: 64, memory: 512Gi, pods: 110, example.com/gpu: 8}
      conditions: [{type: Ready, status: "True"}]
  - apiVersion: v1
    kind: Node
    metadata:
      name: b1
      labels: {example.com/pool: gpu, example.com/rack: b, kubernetes.io/hostname: b1}
    status:
      allocatable: {cpu: 64, memory: 512Gi, pods: 110, example.com/gpu: 8}
      conditions: [{type: Ready, status: "True"}]
  - apiVersion: v1
    kind: Node
    metadata:
      name: b2
      labels: {example.com/pool: gpu, example.com/rack: b, kubernetes.io/hostname: b2}
    status:
      allocatable: {cpu: 64, memory: 512Gi, pods: 110, example.com/gpu: 8}
      conditions: [{type: Ready, status: "True"}]
