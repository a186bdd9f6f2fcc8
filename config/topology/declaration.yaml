# The flavor syncer makes a Topology, a flavor, a ClusterQueue and a LocalQueue from this.
apiVersion: kaiwo.silogen.ai/v1alpha1
kind: KaiwoQueueConfig
metadata:
  name: kaiwo
spec:
  topologies:
    - metadata: {name: racks}
      spec:
        levels: [{nodeLabel: example.com/rack}, {nodeLabel: kubernetes.io/hostname}]
  resourceFlavors:
    - name: gpu
      nodeLabels: {example.com/pool: gpu}
      topologyName: racks
  clusterQueues:
    - name: training
      namespaces: [default]
      spec:
        namespaceSelector: {}
        resourceGroups:
          - coveredResources: [example.com/gpu]
            flavors:
              - name: gpu
                resources: [{name: example.com/gpu, nominalQuota: 24}]
