# The hardware: two GPU models, in racks. docs/quotas.md walks through this example.
apiVersion: kueue.x-k8s.io/v1beta2
kind: Topology
metadata: {name: racks}
spec:
  # Node labels, from the widest level to the narrowest.
  levels: [{nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: h100}
spec:
  nodeLabels: {example.com/gpu-model: h100}
  topologyName: racks
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata: {name: a100}
spec:
  nodeLabels: {example.com/gpu-model: a100}
  topologyName: racks
