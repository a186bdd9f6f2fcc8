# Made by `./dev generate` from the output of `oncue manifests`. Do not edit.
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "resourceflavors.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "ResourceFlavor"
    listKind: "ResourceFlavorList"
    plural: "resourceflavors"
    shortNames: ["flavor", "flavors", "rf"]
    singular: "resourceflavor"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "A kind of node, such as a model of GPU, for which quota is kept apart."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The nodes that the flavor stands for."
              properties:
                nodeLabels:
                  additionalProperties:
                    type: "string"
                  description: "Labels of the nodes. Admitted pods get them as a node selector."
                  type: "object"
                nodeTaints:
                  description: "Taints of the nodes. Only pods that tolerate them can use the flavor."
                  items:
                    properties:
                      effect:
                        enum: ["NoSchedule", "PreferNoSchedule", "NoExecute"]
                        type: "string"
                      key:
                        type: "string"
                      timeAdded:
                        format: "date-time"
                        type: "string"
                      value:
                        type: "string"
                    required: ["effect", "key"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                tolerations:
                  description: "Tolerations that admitted pods are given."
                  items:
                    properties:
                      effect:
                        enum: ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]
                        type: "string"
                      key:
                        type: "string"
                      operator:
                        enum: ["", "Equal", "Exists", "Lt", "Gt"]
                        type: "string"
                      tolerationSeconds:
                        format: "int64"
                        type: "integer"
                      value:
                        type: "string"
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                topologyName:
                  description: "The Topology of the nodes. With one, workloads are placed on them."
                  type: "string"
              type: "object"
          type: "object"
      served: true
      storage: false
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "A kind of node, such as a model of GPU, for which quota is kept apart."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The nodes that the flavor stands for."
              properties:
                nodeLabels:
                  additionalProperties:
                    type: "string"
                  description: "Labels of the nodes. Admitted pods get them as a node selector."
                  type: "object"
                nodeTaints:
                  description: "Taints of the nodes. Only pods that tolerate them can use the flavor."
                  items:
                    properties:
                      effect:
                        enum: ["NoSchedule", "PreferNoSchedule", "NoExecute"]
                        type: "string"
                      key:
                        type: "string"
                      timeAdded:
                        format: "date-time"
                        type: "string"
                      value:
                        type: "string"
                    required: ["effect", "key"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                tolerations:
                  description: "Tolerations that admitted pods are given."
                  items:
                    properties:
                      effect:
                        enum: ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]
                        type: "string"
                      key:
                        type: "string"
                      operator:
                        enum: ["", "Equal", "Exists", "Lt", "Gt"]
                        type: "string"
                      tolerationSeconds:
                        format: "int64"
                        type: "integer"
                      value:
                        type: "string"
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                topologyName:
                  description: "The Topology of the nodes. With one, workloads are placed on them."
                  type: "string"
              type: "object"
          type: "object"
      served: true
      storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "topologies.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "Topology"
    listKind: "TopologyList"
    plural: "topologies"
    shortNames: ["topo"]
    singular: "topology"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "The levels in which nodes are grouped, such as blocks and racks."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The levels."
              properties:
                levels:
                  description: "From the widest to the narrowest."
                  items:
                    properties:
                      nodeLabel:
                        description: "The node label that names a domain at this level."
                        type: "string"
                    required: ["nodeLabel"]
                    type: "object"
                  maxItems: 16
                  minItems: 1
                  type: "array"
                  x-kubernetes-list-type: "atomic"
              required: ["levels"]
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: false
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "The levels in which nodes are grouped, such as blocks and racks."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The levels."
              properties:
                levels:
                  description: "From the widest to the narrowest."
                  items:
                    properties:
                      nodeLabel:
                        description: "The node label that names a domain at this level."
                        type: "string"
                    required: ["nodeLabel"]
                    type: "object"
                  maxItems: 16
                  minItems: 1
                  type: "array"
                  x-kubernetes-list-type: "atomic"
              required: ["levels"]
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "clusterqueues.kueue.x-k8s.io"
spec:
  conversion:
    strategy: "Webhook"
    webhook:
      clientConfig:
        service:
          name: "oncue"
          namespace: "kueue-system"
          path: "/convert"
          port: 443
        url: ~
      conversionReviewVersions: ["v1"]
  group: "kueue.x-k8s.io"
  names:
    kind: "ClusterQueue"
    listKind: "ClusterQueueList"
    plural: "clusterqueues"
    shortNames: ["cq"]
    singular: "clusterqueue"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".spec.cohort"
          name: "Cohort"
          type: "string"
        - jsonPath: ".spec.queueingStrategy"
          name: "Strategy"
          priority: 1
          type: "string"
        - jsonPath: ".status.pendingWorkloads"
          name: "Pending Workloads"
          type: "integer"
        - jsonPath: ".status.admittedWorkloads"
          name: "Admitted Workloads"
          priority: 1
          type: "integer"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "A pool of quota, and the rules by which workloads get it."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              default: {}
              description: "The quota and the policies."
              properties:
                admissionChecks:
                  description: "Checks for every flavor."
                  items:
                    type: "string"
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                admissionChecksStrategy:
                  description: "The checks that workloads must pass."
                  properties:
                    admissionChecks:
                      description: "The checks."
                      items:
                        properties:
                          name:
                            description: "An AdmissionCheck."
                            type: "string"
                          onFlavors:
                            description: "The flavors that need it. Without any, all."
                            items:
                              type: "string"
                            maxItems: 64
                            type: "array"
                            x-kubernetes-list-type: "set"
                        required: ["name"]
                        type: "object"
                      maxItems: 64
                      minItems: 1
                      type: "array"
                      x-kubernetes-list-map-keys: ["name"]
                      x-kubernetes-list-type: "map"
                  required: ["admissionChecks"]
                  type: "object"
                admissionScope:
                  description: "Whether LocalQueues take turns by their past use."
                  properties:
                    admissionMode:
                      description: "The mode."
                      enum: ["UsageBasedAdmissionFairSharing", "NoAdmissionFairSharing"]
                      type: "string"
                  required: ["admissionMode"]
                  type: "object"
                cohort:
                  description: "The cohort to lend to and borrow from."
                  type: "string"
                concurrentAdmissionPolicy:
                  description: "Each workload tries all the flavors at once. It needs the feature gate ConcurrentAdmission, and is fixed when the queue is created."
                  properties:
                    migration:
                      description: "Whether a running job moves to a flavor that comes earlier in the list."
                      properties:
                        constraints:
                          description: "Only for TryPreferredFlavors."
                          properties:
                            lastAcceptableFlavorName:
                              description: "A job moves only to this flavor or an earlier one."
                              type: "string"
                          type: "object"
                        mode:
                          description: "TryPreferredFlavors restarts the job there. RetainFirstAdmission leaves it."
                          enum: ["TryPreferredFlavors", "RetainFirstAdmission"]
                          type: "string"
                      required: ["mode"]
                      type: "object"
                  required: ["migration"]
                  type: "object"
                fairSharing:
                  description: "Its weight under fair sharing."
                  properties:
                    weight:
                      anyOf:
                        - type: "integer"
                        - type: "string"
                      default: 1
                      description: "A greater weight gets more. At zero it comes after all others."
                      x-kubernetes-int-or-string: true
                  type: "object"
                flavorFungibility:
                  description: "When to settle for a flavor, and when to try the next."
                  properties:
                    preference:
                      description: "Which to choose once all were tried."
                      enum: ["BorrowingOverPreemption", "PreemptionOverBorrowing"]
                      type: "string"
                    whenCanBorrow:
                      description: "Borrow means MayStopSearch."
                      enum: ["MayStopSearch", "TryNextFlavor", "Borrow"]
                      type: "string"
                    whenCanPreempt:
                      description: "Preempt means MayStopSearch."
                      enum: ["MayStopSearch", "TryNextFlavor", "Preempt"]
                      type: "string"
                  type: "object"
                namespaceSelector:
                  description: "The namespaces that may use the queue: {} for all. Without it, none may."
                  properties:
                    matchExpressions:
                      items:
                        properties:
                          key:
                            type: "string"
                          operator:
                            enum: ["In", "NotIn", "Exists", "DoesNotExist"]
                            type: "string"
                          values:
                            items:
                              type: "string"
                            type: "array"
                            x-kubernetes-list-type: "atomic"
                        required: ["key", "operator"]
                        type: "object"
                      type: "array"
                      x-kubernetes-list-type: "atomic"
                    matchLabels:
                      additionalProperties:
                        type: "string"
                      description: "Labels that must all be present, with these values."
                      type: "object"
                  type: "object"
                  x-kubernetes-map-type: "atomic"
                preemption:
                  default: {}
                  description: "Whom a waiting workload may evict."
                  properties:
                    borrowWithinCohort:
                      default: {}
                      description: "Whom it may evict in order to borrow."
                      properties:
                        maxPriorityThreshold:
                          description: "The highest priority that gives way to a borrower."
                          format: "int32"
                          type: "integer"
                        policy:
                          default: "Never"
                          description: "Whether it may at all."
                          enum: ["Never", "LowerPriority"]
                          type: "string"
                      type: "object"
                    reclaimWithinCohort:
                      default: "Never"
                      description: "Whom it may evict in queues that borrow."
                      enum: ["Never", "LowerPriority", "Any"]
                      type: "string"
                    withinClusterQueue:
                      default: "Never"
                      description: "Whom it may evict in its own queue."
                      enum: ["Never", "LowerPriority", "LowerOrNewerEqualPriority"]
                      type: "string"
                  type: "object"
                queueingStrategy:
                  default: "BestEffortFIFO"
                  description: "Whether a workload that does not fit blocks those behind it (StrictFIFO), or lets them pass."
                  enum: ["StrictFIFO", "BestEffortFIFO"]
                  type: "string"
                resourceGroups:
                  description: "The quota. A pod set gets one flavor for all the resources of a group."
                  items:
                    properties:
                      coveredResources:
                        description: "The resources of the group."
                        items:
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      flavors:
                        description: "The flavors, in order of preference."
                        items:
                          properties:
                            name:
                              description: "A ResourceFlavor."
                              type: "string"
                            resources:
                              description: "One entry for each covered resource, in the same order."
                              items:
                                properties:
                                  borrowingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most that it may use above that. Without it, all that the cohort has spare."
                                    x-kubernetes-int-or-string: true
                                  lendingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most of its own that others may use. Without it, all."
                                    x-kubernetes-int-or-string: true
                                  name:
                                    description: "The resource."
                                    type: "string"
                                  nominalQuota:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The amount that is this queue's, or this cohort's, own."
                                    x-kubernetes-int-or-string: true
                                required: ["name", "nominalQuota"]
                                type: "object"
                              maxItems: 64
                              minItems: 1
                              type: "array"
                              x-kubernetes-list-map-keys: ["name"]
                              x-kubernetes-list-type: "map"
                          required: ["name", "resources"]
                          type: "object"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["coveredResources", "flavors"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                stopPolicy:
                  default: "None"
                  description: "Hold admits nothing more. HoldAndDrain also evicts what runs."
                  enum: ["None", "Hold", "HoldAndDrain"]
                  type: "string"
              type: "object"
            status:
              description: "What waits and what runs."
              properties:
                admittedWorkloads:
                  description: "Those of them that have passed every check."
                  format: "int32"
                  type: "integer"
                conditions:
                  description: "Active says whether it admits, and if not, why."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                fairSharing:
                  description: "How it stands under fair sharing."
                  properties:
                    admissionFairSharingStatus:
                      description: "A LocalQueue's past use."
                      properties:
                        consumedResources:
                          additionalProperties:
                            anyOf:
                              - type: "integer"
                              - type: "string"
                            x-kubernetes-int-or-string: true
                          default: {}
                          description: "The decaying average."
                          type: "object"
                        lastUpdate:
                          description: "When it was last sampled."
                          format: "date-time"
                          type: "string"
                      required: ["lastUpdate"]
                      type: "object"
                    weightedShare:
                      description: "Its largest share of any resource that it borrows, in thousandths, over its weight."
                      format: "int64"
                      type: "integer"
                  required: ["weightedShare"]
                  type: "object"
                flavorsReservation:
                  description: "The quota that is held."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                flavorsUsage:
                  description: "The quota that admitted workloads hold."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                pendingWorkloads:
                  description: "Workloads that wait for quota."
                  format: "int32"
                  type: "integer"
                reservingWorkloads:
                  description: "Workloads that hold quota."
                  format: "int32"
                  type: "integer"
              type: "object"
          type: "object"
      served: true
      storage: false
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: ".spec.cohortName"
          name: "Cohort"
          type: "string"
        - jsonPath: ".spec.queueingStrategy"
          name: "Strategy"
          priority: 1
          type: "string"
        - jsonPath: ".status.pendingWorkloads"
          name: "Pending Workloads"
          type: "integer"
        - jsonPath: ".status.admittedWorkloads"
          name: "Admitted Workloads"
          priority: 1
          type: "integer"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "A pool of quota, and the rules by which workloads get it."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              default: {}
              description: "The quota and the policies."
              properties:
                admissionChecksStrategy:
                  description: "The checks that workloads must pass."
                  properties:
                    admissionChecks:
                      description: "The checks."
                      items:
                        properties:
                          name:
                            description: "An AdmissionCheck."
                            type: "string"
                          onFlavors:
                            description: "The flavors that need it. Without any, all."
                            items:
                              type: "string"
                            maxItems: 64
                            type: "array"
                            x-kubernetes-list-type: "set"
                        required: ["name"]
                        type: "object"
                      maxItems: 64
                      minItems: 1
                      type: "array"
                      x-kubernetes-list-map-keys: ["name"]
                      x-kubernetes-list-type: "map"
                  required: ["admissionChecks"]
                  type: "object"
                admissionScope:
                  description: "Whether LocalQueues take turns by their past use."
                  properties:
                    admissionMode:
                      description: "The mode."
                      enum: ["UsageBasedAdmissionFairSharing", "NoAdmissionFairSharing"]
                      type: "string"
                  required: ["admissionMode"]
                  type: "object"
                cohortName:
                  description: "The cohort to lend to and borrow from. It need not exist as an object."
                  type: "string"
                concurrentAdmissionPolicy:
                  description: "Each workload tries all the flavors at once. It needs the feature gate ConcurrentAdmission, and is fixed when the queue is created."
                  properties:
                    migration:
                      description: "Whether a running job moves to a flavor that comes earlier in the list."
                      properties:
                        constraints:
                          description: "Only for TryPreferredFlavors."
                          properties:
                            lastAcceptableFlavorName:
                              description: "A job moves only to this flavor or an earlier one."
                              type: "string"
                          type: "object"
                        mode:
                          description: "TryPreferredFlavors restarts the job there. RetainFirstAdmission leaves it."
                          enum: ["TryPreferredFlavors", "RetainFirstAdmission"]
                          type: "string"
                      required: ["mode"]
                      type: "object"
                  required: ["migration"]
                  type: "object"
                fairSharing:
                  description: "Its weight under fair sharing."
                  properties:
                    weight:
                      anyOf:
                        - type: "integer"
                        - type: "string"
                      default: 1
                      description: "A greater weight gets more. At zero it comes after all others."
                      x-kubernetes-int-or-string: true
                  type: "object"
                flavorFungibility:
                  default: {}
                  description: "When to settle for a flavor, and when to try the next."
                  properties:
                    preference:
                      description: "Which to choose once all were tried."
                      enum: ["BorrowingOverPreemption", "PreemptionOverBorrowing"]
                      type: "string"
                    whenCanBorrow:
                      default: "MayStopSearch"
                      description: "What to do at a flavor that fits by borrowing."
                      enum: ["MayStopSearch", "TryNextFlavor"]
                      type: "string"
                    whenCanPreempt:
                      default: "TryNextFlavor"
                      description: "What to do at a flavor that fits by preempting."
                      enum: ["MayStopSearch", "TryNextFlavor"]
                      type: "string"
                  type: "object"
                namespaceSelector:
                  description: "The namespaces that may use the queue: {} for all. Without it, none may."
                  properties:
                    matchExpressions:
                      items:
                        properties:
                          key:
                            type: "string"
                          operator:
                            enum: ["In", "NotIn", "Exists", "DoesNotExist"]
                            type: "string"
                          values:
                            items:
                              type: "string"
                            type: "array"
                            x-kubernetes-list-type: "atomic"
                        required: ["key", "operator"]
                        type: "object"
                      type: "array"
                      x-kubernetes-list-type: "atomic"
                    matchLabels:
                      additionalProperties:
                        type: "string"
                      description: "Labels that must all be present, with these values."
                      type: "object"
                  type: "object"
                  x-kubernetes-map-type: "atomic"
                preemption:
                  default: {}
                  description: "Whom a waiting workload may evict."
                  properties:
                    borrowWithinCohort:
                      default: {}
                      description: "Whom it may evict in order to borrow."
                      properties:
                        maxPriorityThreshold:
                          description: "The highest priority that gives way to a borrower."
                          format: "int32"
                          type: "integer"
                        policy:
                          default: "Never"
                          description: "Whether it may at all."
                          enum: ["Never", "LowerPriority"]
                          type: "string"
                      type: "object"
                    reclaimWithinCohort:
                      default: "Never"
                      description: "Whom it may evict in queues that borrow."
                      enum: ["Never", "LowerPriority", "Any"]
                      type: "string"
                    withinClusterQueue:
                      default: "Never"
                      description: "Whom it may evict in its own queue."
                      enum: ["Never", "LowerPriority", "LowerOrNewerEqualPriority"]
                      type: "string"
                  type: "object"
                queueingStrategy:
                  default: "BestEffortFIFO"
                  description: "Whether a workload that does not fit blocks those behind it (StrictFIFO), or lets them pass."
                  enum: ["StrictFIFO", "BestEffortFIFO"]
                  type: "string"
                resourceGroups:
                  description: "The quota. A pod set gets one flavor for all the resources of a group."
                  items:
                    properties:
                      coveredResources:
                        description: "The resources of the group."
                        items:
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      flavors:
                        description: "The flavors, in order of preference."
                        items:
                          properties:
                            name:
                              description: "A ResourceFlavor."
                              type: "string"
                            resources:
                              description: "One entry for each covered resource, in the same order."
                              items:
                                properties:
                                  borrowingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most that it may use above that. Without it, all that the cohort has spare."
                                    x-kubernetes-int-or-string: true
                                  lendingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most of its own that others may use. Without it, all."
                                    x-kubernetes-int-or-string: true
                                  name:
                                    description: "The resource."
                                    type: "string"
                                  nominalQuota:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The amount that is this queue's, or this cohort's, own."
                                    x-kubernetes-int-or-string: true
                                required: ["name", "nominalQuota"]
                                type: "object"
                              maxItems: 64
                              minItems: 1
                              type: "array"
                              x-kubernetes-list-map-keys: ["name"]
                              x-kubernetes-list-type: "map"
                          required: ["name", "resources"]
                          type: "object"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["coveredResources", "flavors"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                stopPolicy:
                  default: "None"
                  description: "Hold admits nothing more. HoldAndDrain also evicts what runs."
                  enum: ["None", "Hold", "HoldAndDrain"]
                  type: "string"
              type: "object"
            status:
              description: "What waits and what runs."
              properties:
                admittedWorkloads:
                  description: "Those of them that have passed every check."
                  format: "int32"
                  type: "integer"
                conditions:
                  description: "Active says whether it admits, and if not, why."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                fairSharing:
                  description: "How it stands under fair sharing."
                  properties:
                    admissionFairSharingStatus:
                      description: "A LocalQueue's past use."
                      properties:
                        consumedResources:
                          additionalProperties:
                            anyOf:
                              - type: "integer"
                              - type: "string"
                            x-kubernetes-int-or-string: true
                          default: {}
                          description: "The decaying average."
                          type: "object"
                        lastUpdate:
                          description: "When it was last sampled."
                          format: "date-time"
                          type: "string"
                      required: ["lastUpdate"]
                      type: "object"
                    weightedShare:
                      description: "Its largest share of any resource that it borrows, in thousandths, over its weight."
                      format: "int64"
                      type: "integer"
                  required: ["weightedShare"]
                  type: "object"
                flavorsReservation:
                  description: "The quota that is held."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                flavorsUsage:
                  description: "The quota that admitted workloads hold."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                pendingWorkloads:
                  description: "Workloads that wait for quota."
                  format: "int32"
                  type: "integer"
                reservingWorkloads:
                  description: "Workloads that hold quota."
                  format: "int32"
                  type: "integer"
              type: "object"
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "localqueues.kueue.x-k8s.io"
spec:
  conversion:
    strategy: "Webhook"
    webhook:
      clientConfig:
        service:
          name: "oncue"
          namespace: "kueue-system"
          path: "/convert"
          port: 443
        url: ~
      conversionReviewVersions: ["v1"]
  group: "kueue.x-k8s.io"
  names:
    kind: "LocalQueue"
    listKind: "LocalQueueList"
    plural: "localqueues"
    shortNames: ["queue", "queues", "lq"]
    singular: "localqueue"
  scope: "Namespaced"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".spec.clusterQueue"
          name: "ClusterQueue"
          type: "string"
        - jsonPath: ".status.pendingWorkloads"
          name: "Pending Workloads"
          type: "integer"
        - jsonPath: ".status.admittedWorkloads"
          name: "Admitted Workloads"
          type: "integer"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "A namespace's way into a ClusterQueue."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              default: {}
              description: "Where it leads."
              properties:
                clusterQueue:
                  description: "The ClusterQueue."
                  type: "string"
                fairSharing:
                  description: "Its weight under fair sharing."
                  properties:
                    weight:
                      anyOf:
                        - type: "integer"
                        - type: "string"
                      default: 1
                      description: "A greater weight gets more. At zero it comes after all others."
                      x-kubernetes-int-or-string: true
                  type: "object"
                stopPolicy:
                  default: "None"
                  description: "Hold admits nothing more. HoldAndDrain also evicts what runs."
                  enum: ["None", "Hold", "HoldAndDrain"]
                  type: "string"
              type: "object"
            status:
              description: "What waits and what runs."
              properties:
                admittedWorkloads:
                  description: "Those of them that have passed every check."
                  format: "int32"
                  type: "integer"
                conditions:
                  description: "Active says whether it admits, and if not, why."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                fairSharing:
                  description: "How it stands under fair sharing."
                  properties:
                    admissionFairSharingStatus:
                      description: "A LocalQueue's past use."
                      properties:
                        consumedResources:
                          additionalProperties:
                            anyOf:
                              - type: "integer"
                              - type: "string"
                            x-kubernetes-int-or-string: true
                          default: {}
                          description: "The decaying average."
                          type: "object"
                        lastUpdate:
                          description: "When it was last sampled."
                          format: "date-time"
                          type: "string"
                      required: ["lastUpdate"]
                      type: "object"
                    weightedShare:
                      description: "Its largest share of any resource that it borrows, in thousandths, over its weight."
                      format: "int64"
                      type: "integer"
                  required: ["weightedShare"]
                  type: "object"
                flavorUsage:
                  description: "The quota that admitted workloads hold."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                flavorsReservation:
                  description: "The quota that is held."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                pendingWorkloads:
                  description: "Workloads that wait for quota."
                  format: "int32"
                  type: "integer"
                reservingWorkloads:
                  description: "Workloads that hold quota."
                  format: "int32"
                  type: "integer"
              type: "object"
          type: "object"
      served: true
      storage: false
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: ".spec.clusterQueue"
          name: "ClusterQueue"
          type: "string"
        - jsonPath: ".status.pendingWorkloads"
          name: "Pending Workloads"
          type: "integer"
        - jsonPath: ".status.admittedWorkloads"
          name: "Admitted Workloads"
          type: "integer"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "A namespace's way into a ClusterQueue."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              default: {}
              description: "Where it leads."
              properties:
                clusterQueue:
                  description: "The ClusterQueue."
                  type: "string"
                fairSharing:
                  description: "Its weight under fair sharing."
                  properties:
                    weight:
                      anyOf:
                        - type: "integer"
                        - type: "string"
                      default: 1
                      description: "A greater weight gets more. At zero it comes after all others."
                      x-kubernetes-int-or-string: true
                  type: "object"
                stopPolicy:
                  default: "None"
                  description: "Hold admits nothing more. HoldAndDrain also evicts what runs."
                  enum: ["None", "Hold", "HoldAndDrain"]
                  type: "string"
              type: "object"
            status:
              description: "What waits and what runs."
              properties:
                admittedWorkloads:
                  description: "Those of them that have passed every check."
                  format: "int32"
                  type: "integer"
                conditions:
                  description: "Active says whether it admits, and if not, why."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                fairSharing:
                  description: "How it stands under fair sharing."
                  properties:
                    admissionFairSharingStatus:
                      description: "A LocalQueue's past use."
                      properties:
                        consumedResources:
                          additionalProperties:
                            anyOf:
                              - type: "integer"
                              - type: "string"
                            x-kubernetes-int-or-string: true
                          default: {}
                          description: "The decaying average."
                          type: "object"
                        lastUpdate:
                          description: "When it was last sampled."
                          format: "date-time"
                          type: "string"
                      required: ["lastUpdate"]
                      type: "object"
                    weightedShare:
                      description: "Its largest share of any resource that it borrows, in thousandths, over its weight."
                      format: "int64"
                      type: "integer"
                  required: ["weightedShare"]
                  type: "object"
                flavorsReservation:
                  description: "The quota that is held."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                flavorsUsage:
                  description: "The quota that admitted workloads hold."
                  items:
                    properties:
                      name:
                        description: "The flavor."
                        type: "string"
                      resources:
                        description: "Each resource."
                        items:
                          properties:
                            borrowed:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The part above the nominal quota."
                              x-kubernetes-int-or-string: true
                            name:
                              description: "The resource."
                              type: "string"
                            total:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              description: "The amount."
                              x-kubernetes-int-or-string: true
                          required: ["name"]
                          type: "object"
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["name", "resources"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                pendingWorkloads:
                  description: "Workloads that wait for quota."
                  format: "int32"
                  type: "integer"
                reservingWorkloads:
                  description: "Workloads that hold quota."
                  format: "int32"
                  type: "integer"
              type: "object"
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "cohorts.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "Cohort"
    listKind: "CohortList"
    plural: "cohorts"
    shortNames: ["co"]
    singular: "cohort"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "ClusterQueues and other cohorts that lend each other their unused quota."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "Its place in the tree, and any quota of its own."
              properties:
                fairSharing:
                  description: "Its weight under fair sharing."
                  properties:
                    weight:
                      anyOf:
                        - type: "integer"
                        - type: "string"
                      default: 1
                      description: "A greater weight gets more. At zero it comes after all others."
                      x-kubernetes-int-or-string: true
                  type: "object"
                parentName:
                  description: "The cohort above it."
                  type: "string"
                resourceGroups:
                  description: "The quota. A pod set gets one flavor for all the resources of a group."
                  items:
                    properties:
                      coveredResources:
                        description: "The resources of the group."
                        items:
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      flavors:
                        description: "The flavors, in order of preference."
                        items:
                          properties:
                            name:
                              description: "A ResourceFlavor."
                              type: "string"
                            resources:
                              description: "One entry for each covered resource, in the same order."
                              items:
                                properties:
                                  borrowingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most that it may use above that. Without it, all that the cohort has spare."
                                    x-kubernetes-int-or-string: true
                                  lendingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most of its own that others may use. Without it, all."
                                    x-kubernetes-int-or-string: true
                                  name:
                                    description: "The resource."
                                    type: "string"
                                  nominalQuota:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The amount that is this queue's, or this cohort's, own."
                                    x-kubernetes-int-or-string: true
                                required: ["name", "nominalQuota"]
                                type: "object"
                              maxItems: 64
                              minItems: 1
                              type: "array"
                              x-kubernetes-list-map-keys: ["name"]
                              x-kubernetes-list-type: "map"
                          required: ["name", "resources"]
                          type: "object"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["coveredResources", "flavors"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-type: "atomic"
              type: "object"
            status:
              description: "Its share."
              properties:
                fairSharing:
                  description: "How it stands under fair sharing."
                  properties:
                    admissionFairSharingStatus:
                      description: "A LocalQueue's past use."
                      properties:
                        consumedResources:
                          additionalProperties:
                            anyOf:
                              - type: "integer"
                              - type: "string"
                            x-kubernetes-int-or-string: true
                          default: {}
                          description: "The decaying average."
                          type: "object"
                        lastUpdate:
                          description: "When it was last sampled."
                          format: "date-time"
                          type: "string"
                      required: ["lastUpdate"]
                      type: "object"
                    weightedShare:
                      description: "Its largest share of any resource that it borrows, in thousandths, over its weight."
                      format: "int64"
                      type: "integer"
                  required: ["weightedShare"]
                  type: "object"
              type: "object"
          type: "object"
      served: true
      storage: false
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "ClusterQueues and other cohorts that lend each other their unused quota."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "Its place in the tree, and any quota of its own."
              properties:
                fairSharing:
                  description: "Its weight under fair sharing."
                  properties:
                    weight:
                      anyOf:
                        - type: "integer"
                        - type: "string"
                      default: 1
                      description: "A greater weight gets more. At zero it comes after all others."
                      x-kubernetes-int-or-string: true
                  type: "object"
                parentName:
                  description: "The cohort above it."
                  type: "string"
                resourceGroups:
                  description: "The quota. A pod set gets one flavor for all the resources of a group."
                  items:
                    properties:
                      coveredResources:
                        description: "The resources of the group."
                        items:
                          type: "string"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      flavors:
                        description: "The flavors, in order of preference."
                        items:
                          properties:
                            name:
                              description: "A ResourceFlavor."
                              type: "string"
                            resources:
                              description: "One entry for each covered resource, in the same order."
                              items:
                                properties:
                                  borrowingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most that it may use above that. Without it, all that the cohort has spare."
                                    x-kubernetes-int-or-string: true
                                  lendingLimit:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The most of its own that others may use. Without it, all."
                                    x-kubernetes-int-or-string: true
                                  name:
                                    description: "The resource."
                                    type: "string"
                                  nominalQuota:
                                    anyOf:
                                      - type: "integer"
                                      - type: "string"
                                    description: "The amount that is this queue's, or this cohort's, own."
                                    x-kubernetes-int-or-string: true
                                required: ["name", "nominalQuota"]
                                type: "object"
                              maxItems: 64
                              minItems: 1
                              type: "array"
                              x-kubernetes-list-map-keys: ["name"]
                              x-kubernetes-list-type: "map"
                          required: ["name", "resources"]
                          type: "object"
                        maxItems: 64
                        minItems: 1
                        type: "array"
                        x-kubernetes-list-map-keys: ["name"]
                        x-kubernetes-list-type: "map"
                    required: ["coveredResources", "flavors"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-type: "atomic"
              type: "object"
            status:
              description: "Its share."
              properties:
                fairSharing:
                  description: "How it stands under fair sharing."
                  properties:
                    admissionFairSharingStatus:
                      description: "A LocalQueue's past use."
                      properties:
                        consumedResources:
                          additionalProperties:
                            anyOf:
                              - type: "integer"
                              - type: "string"
                            x-kubernetes-int-or-string: true
                          default: {}
                          description: "The decaying average."
                          type: "object"
                        lastUpdate:
                          description: "When it was last sampled."
                          format: "date-time"
                          type: "string"
                      required: ["lastUpdate"]
                      type: "object"
                    weightedShare:
                      description: "Its largest share of any resource that it borrows, in thousandths, over its weight."
                      format: "int64"
                      type: "integer"
                  required: ["weightedShare"]
                  type: "object"
              type: "object"
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "workloads.kueue.x-k8s.io"
spec:
  conversion:
    strategy: "Webhook"
    webhook:
      clientConfig:
        service:
          name: "oncue"
          namespace: "kueue-system"
          path: "/convert"
          port: 443
        url: ~
      conversionReviewVersions: ["v1"]
  group: "kueue.x-k8s.io"
  names:
    kind: "Workload"
    listKind: "WorkloadList"
    plural: "workloads"
    shortNames: ["kwl", "kueueworkload", "kueueworkloads"]
    singular: "workload"
  scope: "Namespaced"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".spec.queueName"
          name: "Queue"
          type: "string"
        - jsonPath: ".status.admission.clusterQueue"
          name: "Reserved in"
          type: "string"
        - jsonPath: ".status.conditions[?(@.type=='Admitted')].status"
          name: "Admitted"
          type: "string"
        - jsonPath: ".status.conditions[?(@.type=='Finished')].status"
          name: "Finished"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
        - jsonPath: ".status.clusterName"
          name: "Cluster"
          priority: 1
          type: "string"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "The unit of admission. Each managed Job has one."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "What it asks for."
              properties:
                active:
                  default: true
                  description: "False evicts it, and keeps it out of the queue."
                  type: "boolean"
                maximumExecutionTimeSeconds:
                  description: "How long it may run, over all its admissions, before it is deactivated."
                  format: "int32"
                  minimum: 1
                  type: "integer"
                podSets:
                  description: "The pods, which are admitted together. Fixed while it holds quota."
                  items:
                    properties:
                      count:
                        default: 1
                        description: "How many pods."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      minCount:
                        description: "The fewest that it will accept, if not all fit."
                        format: "int32"
                        minimum: 1
                        type: "integer"
                      name:
                        default: "main"
                        description: "The name of this set."
                        type: "string"
                      template:
                        description: "One pod."
                        type: "object"
                        x-kubernetes-preserve-unknown-fields: true
                      topologyRequest:
                        description: "How close together the pods must be."
                        properties:
                          podIndexLabel:
                            description: "The pod label that holds a pod's rank."
                            type: "string"
                          podSetGroupName:
                            description: "Pod sets of one group share a flavor and a domain."
                            maxLength: 256
                            type: "string"
                          podSetSliceRequiredTopology:
                            description: "The level at which one domain must hold each slice."
                            maxLength: 63
                            type: "string"
                          podSetSliceSize:
                            description: "The pods in a slice."
                            format: "int32"
                            minimum: 1
                            type: "integer"
                          podsetSliceRequiredTopologyConstraints:
                            description: "Slices within slices, from the largest."
                            items:
                              properties:
                                size:
                                  description: "The pods in a slice."
                                  format: "int32"
                                  minimum: 1
                                  type: "integer"
                                topology:
                                  description: "The level."
                                  maxLength: 63
                                  type: "string"
                              required: ["size", "topology"]
                              type: "object"
                            maxItems: 3
                            type: "array"
                            x-kubernetes-list-type: "atomic"
                          preferred:
                            description: "The level at which one domain should hold them."
                            maxLength: 63
                            type: "string"
                          required:
                            description: "The level at which one domain must hold all the pods."
                            maxLength: 63
                            type: "string"
                          subGroupCount:
                            description: "How many subgroups there are."
                            format: "int32"
                            type: "integer"
                          subGroupIndexLabel:
                            description: "The pod label that holds the index of its subgroup."
                            type: "string"
                          unconstrained:
                            description: "Place the pods wherever there is room."
                            type: "boolean"
                        type: "object"
                    required: ["template"]
                    type: "object"
                  maxItems: 18
                  minItems: 1
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                preemptionGates:
                  description: "It preempts nothing until each of these is open in its status."
                  items:
                    properties:
                      name:
                        description: "Chosen by the controller that opens it."
                        maxLength: 63
                        type: "string"
                    required: ["name"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                priority:
                  description: "Higher goes first."
                  format: "int32"
                  type: "integer"
                priorityClassName:
                  description: "The class that the priority came from."
                  type: "string"
                priorityClassSource:
                  description: "kueue.x-k8s.io/workloadpriorityclass or scheduling.k8s.io/priorityclass."
                  type: "string"
                queueName:
                  description: "The LocalQueue. Fixed while it holds quota."
                  type: "string"
              required: ["podSets"]
              type: "object"
            status:
              description: "What it has got, or why it waits."
              properties:
                accumulatedPastExexcutionTimeSeconds:
                  description: "How long it ran in earlier admissions."
                  format: "int32"
                  type: "integer"
                admission:
                  description: "The quota that it holds."
                  properties:
                    clusterQueue:
                      description: "The ClusterQueue that is charged."
                      type: "string"
                    podSetAssignments:
                      description: "One for each pod set."
                      items:
                        properties:
                          count:
                            description: "The pods admitted."
                            format: "int32"
                            minimum: 0
                            type: "integer"
                          delayedTopologyRequest:
                            description: "Pending while placement waits for provisioning."
                            enum: ["Pending", "Ready"]
                            type: "string"
                          flavors:
                            additionalProperties:
                              type: "string"
                            description: "The flavor of each resource."
                            type: "object"
                          name:
                            default: "main"
                            description: "The pod set."
                            type: "string"
                          resourceUsage:
                            additionalProperties:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              x-kubernetes-int-or-string: true
                            description: "The amount of each resource."
                            type: "object"
                          topologyAssignment:
                            description: "Where the pods go."
                            properties:
                              domains:
                                description: "The domains."
                                items:
                                  properties:
                                    count:
                                      description: "The pods in it."
                                      format: "int32"
                                      type: "integer"
                                    values:
                                      description: "Its label values, one for each level."
                                      items:
                                        type: "string"
                                      type: "array"
                                      x-kubernetes-list-type: "atomic"
                                  required: ["count", "values"]
                                  type: "object"
                                type: "array"
                                x-kubernetes-list-type: "atomic"
                              levels:
                                description: "The node labels that name a domain."
                                items:
                                  type: "string"
                                maxItems: 16
                                minItems: 1
                                type: "array"
                                x-kubernetes-list-type: "atomic"
                            required: ["domains", "levels"]
                            type: "object"
                        type: "object"
                      type: "array"
                      x-kubernetes-list-map-keys: ["name"]
                      x-kubernetes-list-type: "map"
                  required: ["clusterQueue", "podSetAssignments"]
                  type: "object"
                admissionChecks:
                  description: "The verdict of each check."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the state last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why."
                        type: "string"
                      name:
                        description: "The AdmissionCheck."
                        type: "string"
                      podSetUpdates:
                        description: "With Ready: what to add to the pods."
                        items:
                          properties:
                            annotations:
                              additionalProperties:
                                type: "string"
                              description: "Annotations to add."
                              type: "object"
                            labels:
                              additionalProperties:
                                type: "string"
                              description: "Labels to add."
                              type: "object"
                            name:
                              description: "The pod set."
                              type: "string"
                            nodeSelector:
                              additionalProperties:
                                type: "string"
                              description: "Node labels to require."
                              type: "object"
                            tolerations:
                              description: "Tolerations to add."
                              items:
                                properties:
                                  effect:
                                    enum: ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]
                                    type: "string"
                                  key:
                                    type: "string"
                                  operator:
                                    enum: ["", "Equal", "Exists", "Lt", "Gt"]
                                    type: "string"
                                  tolerationSeconds:
                                    format: "int64"
                                    type: "integer"
                                  value:
                                    type: "string"
                                type: "object"
                              maxItems: 8
                              type: "array"
                              x-kubernetes-list-type: "atomic"
                          required: ["name"]
                          type: "object"
                        maxItems: 18
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      requeueAfterSeconds:
                        description: "With Retry: how long after that time it is queued again."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      retryCount:
                        description: "The retries in a row so far."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      state:
                        description: "Retry releases the quota and queues it again. Rejected deactivates it."
                        enum: ["Pending", "Ready", "Retry", "Rejected"]
                        type: "string"
                    required: ["lastTransitionTime", "name", "state"]
                    type: "object"
                  maxItems: 64
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                clusterName:
                  description: "The worker cluster that runs its job."
                  maxLength: 256
                  type: "string"
                conditions:
                  description: "QuotaReserved says why it waits. Also Admitted, Evicted, Preempted, Requeued, PodsReady and Finished."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                nominatedClusterNames:
                  description: "The worker clusters that it is offered to, until one admits it."
                  items:
                    maxLength: 256
                    type: "string"
                  maxItems: 20
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                preemptionGates:
                  description: "The state of each preemption gate."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the position last changed."
                        format: "date-time"
                        type: "string"
                      name:
                        description: "A gate in spec.preemptionGates."
                        maxLength: 63
                        type: "string"
                      position:
                        description: "An eviction closes it again."
                        enum: ["Closed", "Open"]
                        type: "string"
                    required: ["lastTransitionTime", "name", "position"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                reclaimablePods:
                  description: "Pods that no longer need quota."
                  items:
                    properties:
                      count:
                        description: "How many of its pods."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      name:
                        description: "The pod set."
                        type: "string"
                    required: ["count", "name"]
                    type: "object"
                  maxItems: 18
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                requeueState:
                  description: "Its backoff."
                  properties:
                    count:
                      description: "How often its pods failed to become ready."
                      format: "int32"
                      minimum: 0
                      type: "integer"
                    requeueAt:
                      description: "When it is queued again."
                      format: "date-time"
                      type: "string"
                  type: "object"
                resourceRequests:
                  description: "What it costs, after defaults, transformations and devices."
                  items:
                    properties:
                      name:
                        description: "The pod set."
                        type: "string"
                      resources:
                        additionalProperties:
                          anyOf:
                            - type: "integer"
                            - type: "string"
                          x-kubernetes-int-or-string: true
                        description: "The total over its pods."
                        type: "object"
                    required: ["name"]
                    type: "object"
                  maxItems: 18
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                schedulingStats:
                  description: "Its history."
                  properties:
                    evictions:
                      description: "Its evictions, by reason."
                      items:
                        properties:
                          count:
                            description: "How often."
                            format: "int32"
                            minimum: 0
                            type: "integer"
                          reason:
                            description: "The reason."
                            type: "string"
                          underlyingCause:
                            default: ""
                            description: "What lay behind that."
                            type: "string"
                        required: ["count", "reason"]
                        type: "object"
                      maxItems: 256
                      type: "array"
                      x-kubernetes-list-map-keys: ["reason", "underlyingCause"]
                      x-kubernetes-list-type: "map"
                  type: "object"
                unhealthyNodes:
                  description: "Lost nodes that await a replacement. oncue does not act on it."
                  items:
                    properties:
                      name:
                        description: "The node's hostname label."
                        type: "string"
                    required: ["name"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: false
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: ".spec.queueName"
          name: "Queue"
          type: "string"
        - jsonPath: ".status.admission.clusterQueue"
          name: "Reserved in"
          type: "string"
        - jsonPath: ".status.conditions[?(@.type=='Admitted')].status"
          name: "Admitted"
          type: "string"
        - jsonPath: ".status.conditions[?(@.type=='Finished')].status"
          name: "Finished"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
        - jsonPath: ".status.clusterName"
          name: "Cluster"
          priority: 1
          type: "string"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "The unit of admission. Each managed Job has one."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "What it asks for."
              properties:
                active:
                  default: true
                  description: "False evicts it, and keeps it out of the queue."
                  type: "boolean"
                maximumExecutionTimeSeconds:
                  description: "How long it may run, over all its admissions, before it is deactivated."
                  format: "int32"
                  minimum: 1
                  type: "integer"
                podSets:
                  description: "The pods, which are admitted together. Fixed while it holds quota."
                  items:
                    properties:
                      count:
                        default: 1
                        description: "How many pods."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      minCount:
                        description: "The fewest that it will accept, if not all fit."
                        format: "int32"
                        minimum: 1
                        type: "integer"
                      name:
                        default: "main"
                        description: "The name of this set."
                        type: "string"
                      template:
                        description: "One pod."
                        type: "object"
                        x-kubernetes-preserve-unknown-fields: true
                      topologyRequest:
                        description: "How close together the pods must be."
                        properties:
                          podIndexLabel:
                            description: "The pod label that holds a pod's rank."
                            type: "string"
                          podSetGroupName:
                            description: "Pod sets of one group share a flavor and a domain."
                            maxLength: 256
                            type: "string"
                          podSetSliceRequiredTopology:
                            description: "The level at which one domain must hold each slice."
                            maxLength: 63
                            type: "string"
                          podSetSliceSize:
                            description: "The pods in a slice."
                            format: "int32"
                            minimum: 1
                            type: "integer"
                          podsetSliceRequiredTopologyConstraints:
                            description: "Slices within slices, from the largest."
                            items:
                              properties:
                                size:
                                  description: "The pods in a slice."
                                  format: "int32"
                                  minimum: 1
                                  type: "integer"
                                topology:
                                  description: "The level."
                                  maxLength: 63
                                  type: "string"
                              required: ["size", "topology"]
                              type: "object"
                            maxItems: 3
                            type: "array"
                            x-kubernetes-list-type: "atomic"
                          preferred:
                            description: "The level at which one domain should hold them."
                            maxLength: 63
                            type: "string"
                          required:
                            description: "The level at which one domain must hold all the pods."
                            maxLength: 63
                            type: "string"
                          subGroupCount:
                            description: "How many subgroups there are."
                            format: "int32"
                            type: "integer"
                          subGroupIndexLabel:
                            description: "The pod label that holds the index of its subgroup."
                            type: "string"
                          unconstrained:
                            description: "Place the pods wherever there is room."
                            type: "boolean"
                        type: "object"
                    required: ["template"]
                    type: "object"
                  maxItems: 18
                  minItems: 1
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                preemptionGates:
                  description: "It preempts nothing until each of these is open in its status."
                  items:
                    properties:
                      name:
                        description: "Chosen by the controller that opens it."
                        maxLength: 63
                        type: "string"
                    required: ["name"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                priority:
                  description: "Higher goes first."
                  format: "int32"
                  type: "integer"
                priorityClassRef:
                  description: "Where the priority came from."
                  properties:
                    group:
                      description: "The group of the class."
                      enum: ["kueue.x-k8s.io", "scheduling.k8s.io"]
                      type: "string"
                    kind:
                      description: "Its kind."
                      enum: ["WorkloadPriorityClass", "PriorityClass"]
                      type: "string"
                    name:
                      description: "Its name."
                      type: "string"
                  required: ["group", "kind", "name"]
                  type: "object"
                queueName:
                  description: "The LocalQueue. Fixed while it holds quota."
                  type: "string"
              required: ["podSets"]
              type: "object"
            status:
              description: "What it has got, or why it waits."
              properties:
                accumulatedPastExecutionTimeSeconds:
                  description: "How long it ran in earlier admissions."
                  format: "int32"
                  type: "integer"
                admission:
                  description: "The quota that it holds."
                  properties:
                    clusterQueue:
                      description: "The ClusterQueue that is charged."
                      type: "string"
                    podSetAssignments:
                      description: "One for each pod set."
                      items:
                        properties:
                          count:
                            description: "The pods admitted."
                            format: "int32"
                            minimum: 0
                            type: "integer"
                          delayedTopologyRequest:
                            description: "Pending while placement waits for provisioning."
                            enum: ["Pending", "Ready"]
                            type: "string"
                          flavors:
                            additionalProperties:
                              type: "string"
                            description: "The flavor of each resource."
                            type: "object"
                          name:
                            default: "main"
                            description: "The pod set."
                            type: "string"
                          resourceUsage:
                            additionalProperties:
                              anyOf:
                                - type: "integer"
                                - type: "string"
                              x-kubernetes-int-or-string: true
                            description: "The amount of each resource."
                            type: "object"
                          topologyAssignment:
                            description: "Where the pods go."
                            properties:
                              levels:
                                description: "The node labels that name a domain."
                                items:
                                  type: "string"
                                maxItems: 16
                                minItems: 1
                                type: "array"
                                x-kubernetes-list-type: "atomic"
                              slices:
                                default: []
                                description: "The domains, in runs."
                                items:
                                  properties:
                                    domainCount:
                                      description: "The domains in this run."
                                      format: "int32"
                                      minimum: 1
                                      type: "integer"
                                    podCounts:
                                      description: "The pods in each."
                                      properties:
                                        individual:
                                          description: "The counts otherwise."
                                          items:
                                            format: "int32"
                                            minimum: 1
                                            type: "integer"
                                          type: "array"
                                          x-kubernetes-list-type: "atomic"
                                        universal:
                                          description: "The count, if all share it."
                                          format: "int32"
                                          minimum: 1
                                          type: "integer"
                                      type: "object"
                                    valuesPerLevel:
                                      description: "Their label values, one entry for each level."
                                      items:
                                        properties:
                                          individual:
                                            description: "The values otherwise."
                                            properties:
                                              prefix:
                                                description: "What all begin with."
                                                type: "string"
                                              roots:
                                                description: "What lies between, for each domain."
                                                items:
                                                  type: "string"
                                                type: "array"
                                                x-kubernetes-list-type: "atomic"
                                              suffix:
                                                description: "What all end with."
                                                type: "string"
                                            required: ["roots"]
                                            type: "object"
                                          universal:
                                            description: "The value, if all share it."
                                            type: "string"
                                        type: "object"
                                      type: "array"
                                      x-kubernetes-list-type: "atomic"
                                  required: ["domainCount", "podCounts", "valuesPerLevel"]
                                  type: "object"
                                maxItems: 1000
                                type: "array"
                                x-kubernetes-list-type: "atomic"
                            required: ["levels"]
                            type: "object"
                        type: "object"
                      maxItems: 18
                      type: "array"
                      x-kubernetes-list-map-keys: ["name"]
                      x-kubernetes-list-type: "map"
                  required: ["clusterQueue", "podSetAssignments"]
                  type: "object"
                admissionChecks:
                  description: "The verdict of each check."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the state last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why."
                        type: "string"
                      name:
                        description: "The AdmissionCheck."
                        type: "string"
                      podSetUpdates:
                        description: "With Ready: what to add to the pods."
                        items:
                          properties:
                            annotations:
                              additionalProperties:
                                type: "string"
                              description: "Annotations to add."
                              type: "object"
                            labels:
                              additionalProperties:
                                type: "string"
                              description: "Labels to add."
                              type: "object"
                            name:
                              description: "The pod set."
                              type: "string"
                            nodeSelector:
                              additionalProperties:
                                type: "string"
                              description: "Node labels to require."
                              type: "object"
                            tolerations:
                              description: "Tolerations to add."
                              items:
                                properties:
                                  effect:
                                    enum: ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]
                                    type: "string"
                                  key:
                                    type: "string"
                                  operator:
                                    enum: ["", "Equal", "Exists", "Lt", "Gt"]
                                    type: "string"
                                  tolerationSeconds:
                                    format: "int64"
                                    type: "integer"
                                  value:
                                    type: "string"
                                type: "object"
                              maxItems: 8
                              type: "array"
                              x-kubernetes-list-type: "atomic"
                          required: ["name"]
                          type: "object"
                        maxItems: 18
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      requeueAfterSeconds:
                        description: "With Retry: how long after that time it is queued again."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      retryCount:
                        description: "The retries in a row so far."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      state:
                        description: "Retry releases the quota and queues it again. Rejected deactivates it."
                        enum: ["Pending", "Ready", "Retry", "Rejected"]
                        type: "string"
                    required: ["lastTransitionTime", "name", "state"]
                    type: "object"
                  maxItems: 64
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                clusterName:
                  description: "The worker cluster that runs its job."
                  maxLength: 256
                  type: "string"
                conditions:
                  description: "QuotaReserved says why it waits. Also Admitted, Evicted, Preempted, Requeued, PodsReady and Finished."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                nominatedClusterNames:
                  description: "The worker clusters that it is offered to, until one admits it."
                  items:
                    maxLength: 256
                    type: "string"
                  maxItems: 20
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                preemptionGates:
                  description: "The state of each preemption gate."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the position last changed."
                        format: "date-time"
                        type: "string"
                      name:
                        description: "A gate in spec.preemptionGates."
                        maxLength: 63
                        type: "string"
                      position:
                        description: "An eviction closes it again."
                        enum: ["Closed", "Open"]
                        type: "string"
                    required: ["lastTransitionTime", "name", "position"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                reclaimablePods:
                  description: "Pods that no longer need quota."
                  items:
                    properties:
                      count:
                        description: "How many of its pods."
                        format: "int32"
                        minimum: 0
                        type: "integer"
                      name:
                        description: "The pod set."
                        type: "string"
                    required: ["count", "name"]
                    type: "object"
                  maxItems: 18
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                requeueState:
                  description: "Its backoff."
                  properties:
                    count:
                      description: "How often its pods failed to become ready."
                      format: "int32"
                      minimum: 0
                      type: "integer"
                    requeueAt:
                      description: "When it is queued again."
                      format: "date-time"
                      type: "string"
                  type: "object"
                resourceRequests:
                  description: "What it costs, after defaults, transformations and devices."
                  items:
                    properties:
                      name:
                        description: "The pod set."
                        type: "string"
                      resources:
                        additionalProperties:
                          anyOf:
                            - type: "integer"
                            - type: "string"
                          x-kubernetes-int-or-string: true
                        description: "The total over its pods."
                        type: "object"
                    required: ["name"]
                    type: "object"
                  maxItems: 18
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                schedulingStats:
                  description: "Its history."
                  properties:
                    evictions:
                      description: "Its evictions, by reason."
                      items:
                        properties:
                          count:
                            description: "How often."
                            format: "int32"
                            minimum: 0
                            type: "integer"
                          reason:
                            description: "The reason."
                            type: "string"
                          underlyingCause:
                            default: ""
                            description: "What lay behind that."
                            type: "string"
                        required: ["count", "reason"]
                        type: "object"
                      maxItems: 256
                      type: "array"
                      x-kubernetes-list-map-keys: ["reason", "underlyingCause"]
                      x-kubernetes-list-type: "map"
                  type: "object"
                unhealthyNodes:
                  description: "Lost nodes that await a replacement. oncue does not act on it."
                  items:
                    properties:
                      name:
                        description: "The node's hostname label."
                        type: "string"
                    required: ["name"]
                    type: "object"
                  maxItems: 8
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
              type: "object"
          required: ["spec"]
          type: "object"
      selectableFields:
        - jsonPath: ".status.admission.clusterQueue"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "workloadpriorityclasses.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "WorkloadPriorityClass"
    listKind: "WorkloadPriorityClassList"
    plural: "workloadpriorityclasses"
    shortNames: ["wpc"]
    singular: "workloadpriorityclass"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".value"
          name: "Value"
          type: "integer"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "A named priority for queueing and preemption, which leaves the pods' own priority alone."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            description:
              description: "When to use it."
              maxLength: 2048
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            value:
              description: "Higher goes first. A change reaches the workloads that use the class."
              format: "int32"
              type: "integer"
          required: ["value"]
          type: "object"
      served: true
      storage: false
    - additionalPrinterColumns:
        - jsonPath: ".value"
          name: "Value"
          type: "integer"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "A named priority for queueing and preemption, which leaves the pods' own priority alone."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            description:
              description: "When to use it."
              maxLength: 2048
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            value:
              description: "Higher goes first. A change reaches the workloads that use the class."
              format: "int32"
              type: "integer"
          required: ["value"]
          type: "object"
      served: true
      storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "admissionchecks.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "AdmissionCheck"
    listKind: "AdmissionCheckList"
    plural: "admissionchecks"
    shortNames: ["ac"]
    singular: "admissioncheck"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "A controller's consent, which a workload needs after its quota is reserved."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "Who decides."
              properties:
                controllerName:
                  description: "The controller. oncue is kueue.x-k8s.io/provisioning-request."
                  type: "string"
                parameters:
                  description: "An object with the controller's settings."
                  properties:
                    apiGroup:
                      description: "Its group."
                      type: "string"
                    kind:
                      description: "Its kind."
                      type: "string"
                    name:
                      description: "Its name."
                      type: "string"
                  required: ["apiGroup", "kind", "name"]
                  type: "object"
                retryDelayMinutes:
                  description: "It has no effect, in Kueue either, and is not stored."
                  format: "int64"
                  type: "integer"
              required: ["controllerName"]
              type: "object"
            status:
              description: "Whether its controller is at work."
              properties:
                conditions:
                  description: "A queue that names the check admits only while Active is True."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: false
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "A controller's consent, which a workload needs after its quota is reserved."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "Who decides."
              properties:
                controllerName:
                  description: "The controller. oncue is kueue.x-k8s.io/provisioning-request."
                  type: "string"
                parameters:
                  description: "An object with the controller's settings."
                  properties:
                    apiGroup:
                      description: "Its group."
                      type: "string"
                    kind:
                      description: "Its kind."
                      type: "string"
                    name:
                      description: "Its name."
                      type: "string"
                  required: ["apiGroup", "kind", "name"]
                  type: "object"
              required: ["controllerName"]
              type: "object"
            status:
              description: "Whether its controller is at work."
              properties:
                conditions:
                  description: "A queue that names the check admits only while Active is True."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "provisioningrequestconfigs.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "ProvisioningRequestConfig"
    listKind: "ProvisioningRequestConfigList"
    plural: "provisioningrequestconfigs"
    shortNames: ["prc"]
    singular: "provisioningrequestconfig"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "How a provisioning check asks the autoscaler for room."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The settings."
              properties:
                managedResources:
                  description: "Only pod sets that ask for one of these are provisioned. Without any, all."
                  items:
                    type: "string"
                  maxItems: 100
                  type: "array"
                  x-kubernetes-list-type: "set"
                parameters:
                  additionalProperties:
                    maxLength: 255
                    type: "string"
                  description: "Passed on. A Job's provreq.kueue.x-k8s.io/ annotations override them."
                  type: "object"
                podSetMergePolicy:
                  description: "Which pod sets share an entry of the request."
                  enum: ["IdenticalPodTemplates", "IdenticalWorkloadSchedulingRequirements"]
                  type: "string"
                podSetUpdates:
                  description: "What to add to the pods from the autoscaler's answer."
                  properties:
                    nodeSelector:
                      description: "Node labels to require."
                      items:
                        properties:
                          key:
                            description: "The label."
                            type: "string"
                          valueFromProvisioningClassDetail:
                            description: "The entry of provisioningClassDetails that holds its value."
                            type: "string"
                        required: ["key", "valueFromProvisioningClassDetail"]
                        type: "object"
                      maxItems: 8
                      type: "array"
                      x-kubernetes-list-map-keys: ["key"]
                      x-kubernetes-list-type: "map"
                  type: "object"
                provisioningClassName:
                  description: "The autoscaler's way of provisioning."
                  type: "string"
                retryStrategy:
                  default: {}
                  description: "What follows a failure."
                  properties:
                    backoffBaseSeconds:
                      default: 60
                      description: "The first delay. Each later one is twice as long."
                      format: "int32"
                      type: "integer"
                    backoffLimitCount:
                      default: 3
                      description: "The retries before the check is Rejected."
                      format: "int32"
                      type: "integer"
                    backoffMaxSeconds:
                      default: 1800
                      description: "The longest delay."
                      format: "int32"
                      type: "integer"
                  type: "object"
              required: ["provisioningClassName"]
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: false
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "How a provisioning check asks the autoscaler for room."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The settings."
              properties:
                managedResources:
                  description: "Only pod sets that ask for one of these are provisioned. Without any, all."
                  items:
                    type: "string"
                  maxItems: 100
                  type: "array"
                  x-kubernetes-list-type: "set"
                parameters:
                  additionalProperties:
                    maxLength: 255
                    type: "string"
                  description: "Passed on. A Job's provreq.kueue.x-k8s.io/ annotations override them."
                  type: "object"
                podSetMergePolicy:
                  description: "Which pod sets share an entry of the request."
                  enum: ["IdenticalPodTemplates", "IdenticalWorkloadSchedulingRequirements"]
                  type: "string"
                podSetUpdates:
                  description: "What to add to the pods from the autoscaler's answer."
                  properties:
                    nodeSelector:
                      description: "Node labels to require."
                      items:
                        properties:
                          key:
                            description: "The label."
                            type: "string"
                          valueFromProvisioningClassDetail:
                            description: "The entry of provisioningClassDetails that holds its value."
                            type: "string"
                        required: ["key", "valueFromProvisioningClassDetail"]
                        type: "object"
                      maxItems: 8
                      type: "array"
                      x-kubernetes-list-map-keys: ["key"]
                      x-kubernetes-list-type: "map"
                  type: "object"
                provisioningClassName:
                  description: "The autoscaler's way of provisioning."
                  type: "string"
                retryStrategy:
                  default: {}
                  description: "What follows a failure."
                  properties:
                    backoffBaseSeconds:
                      default: 60
                      description: "The first delay. Each later one is twice as long."
                      format: "int32"
                      type: "integer"
                    backoffLimitCount:
                      default: 3
                      description: "The retries before the check is Rejected."
                      format: "int32"
                      type: "integer"
                    backoffMaxSeconds:
                      default: 1800
                      description: "The longest delay."
                      format: "int32"
                      type: "integer"
                  type: "object"
              required: ["provisioningClassName"]
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "multikueueclusters.kueue.x-k8s.io"
spec:
  conversion:
    strategy: "Webhook"
    webhook:
      clientConfig:
        service:
          name: "oncue"
          namespace: "kueue-system"
          path: "/convert"
          port: 443
        url: ~
      conversionReviewVersions: ["v1"]
  group: "kueue.x-k8s.io"
  names:
    kind: "MultiKueueCluster"
    listKind: "MultiKueueClusterList"
    plural: "multikueueclusters"
    shortNames: ["mkc"]
    singular: "multikueuecluster"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".status.conditions[?(@.type=='Active')].status"
          name: "Connected"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
        - jsonPath: ".status.conditions[?(@.type=='Active')].message"
          name: "Message"
          priority: 1
          type: "string"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "A worker cluster that jobs can be dispatched to."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "How to reach the worker."
              properties:
                clusterProfileRef:
                  description: "A ClusterProfile. oncue does not act on it."
                  properties:
                    name:
                      description: "Its name."
                      maxLength: 256
                      type: "string"
                  required: ["name"]
                  type: "object"
                kubeConfig:
                  description: "A kubeconfig. It may have no exec plugin, and name no file."
                  properties:
                    location:
                      description: "A Secret in oncue's namespace, with the key kubeconfig, or a path on oncue's disk."
                      maxLength: 256
                      type: "string"
                    locationType:
                      default: "Secret"
                      description: "Which of the two it is."
                      enum: ["Secret", "Path"]
                      type: "string"
                  required: ["location"]
                  type: "object"
              type: "object"
            status:
              description: "Whether the manager is connected to it."
              properties:
                conditions:
                  description: "Active says whether jobs are dispatched to it, or why not."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: false
      subresources:
        status: {}
    - additionalPrinterColumns:
        - jsonPath: ".status.conditions[?(@.type=='Active')].status"
          name: "Connected"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
        - jsonPath: ".status.conditions[?(@.type=='Active')].message"
          name: "Message"
          priority: 1
          type: "string"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "A worker cluster that jobs can be dispatched to."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "How to reach the worker."
              properties:
                clusterSource:
                  description: "Where its address and credentials are."
                  properties:
                    clusterProfileRef:
                      description: "A ClusterProfile. oncue does not act on it."
                      properties:
                        name:
                          description: "Its name."
                          maxLength: 256
                          type: "string"
                      required: ["name"]
                      type: "object"
                    kubeConfig:
                      description: "A kubeconfig. It may have no exec plugin, and name no file."
                      properties:
                        location:
                          description: "A Secret in oncue's namespace, with the key kubeconfig, or a path on oncue's disk."
                          maxLength: 256
                          type: "string"
                        locationType:
                          default: "Secret"
                          description: "Which of the two it is."
                          enum: ["Secret", "Path"]
                          type: "string"
                      required: ["location"]
                      type: "object"
                  type: "object"
              required: ["clusterSource"]
              type: "object"
            status:
              description: "Whether the manager is connected to it."
              properties:
                conditions:
                  description: "Active says whether jobs are dispatched to it, or why not."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  maxItems: 16
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "multikueueconfigs.kueue.x-k8s.io"
spec:
  group: "kueue.x-k8s.io"
  names:
    kind: "MultiKueueConfig"
    listKind: "MultiKueueConfigList"
    plural: "multikueueconfigs"
    shortNames: ["mkconf"]
    singular: "multikueueconfig"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      deprecated: true
      name: "v1beta1"
      schema:
        openAPIV3Schema:
          description: "The workers that a MultiKueue admission check dispatches to."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The workers."
              properties:
                clusters:
                  description: "MultiKueueClusters, in order of preference."
                  items:
                    maxLength: 256
                    type: "string"
                  maxItems: 20
                  minItems: 1
                  type: "array"
                  x-kubernetes-list-type: "atomic"
              required: ["clusters"]
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: false
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1beta2"
      schema:
        openAPIV3Schema:
          description: "The workers that a MultiKueue admission check dispatches to."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The workers."
              properties:
                clusters:
                  description: "MultiKueueClusters, in order of preference."
                  items:
                    maxLength: 256
                    type: "string"
                  maxItems: 20
                  minItems: 1
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                quotaManagement:
                  description: "oncue always leaves the manager's quotas to you."
                  enum: ["Manual", "Automated"]
                  type: "string"
              required: ["clusters"]
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "kaiwoqueueconfigs.kaiwo.silogen.ai"
spec:
  group: "kaiwo.silogen.ai"
  names:
    kind: "KaiwoQueueConfig"
    listKind: "KaiwoQueueConfigList"
    plural: "kaiwoqueueconfigs"
    singular: "kaiwoqueueconfig"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".status.status"
          name: "Status"
          type: "string"
        - jsonPath: ".status.conditions[?(@.type=='Ready')].reason"
          name: "Reason"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
        - jsonPath: ".status.conditions[?(@.type=='Ready')].message"
          name: "Message"
          priority: 1
          type: "string"
      name: "v1alpha1"
      schema:
        openAPIV3Schema:
          description: "Declares flavors, topologies, queues and priority classes, which oncue then keeps so. It must be named kaiwo."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              default: {}
              description: "What should exist."
              properties:
                clusterQueues:
                  description: "ClusterQueues, and their LocalQueues."
                  items:
                    properties:
                      name:
                        description: "Its name."
                        type: "string"
                      namespaces:
                        description: "Each gets a LocalQueue of the same name."
                        items:
                          type: "string"
                        type: "array"
                        x-kubernetes-list-type: "set"
                      spec:
                        description: "As a ClusterQueue of v1beta1 has it."
                        properties:
                          admissionChecks:
                            description: "Checks for every flavor."
                            items:
                              type: "string"
                            type: "array"
                            x-kubernetes-list-type: "set"
                          admissionChecksStrategy:
                            description: "Checks for some flavors."
                            properties:
                              admissionChecks:
                                description: "The checks."
                                items:
                                  properties:
                                    name:
                                      description: "An AdmissionCheck."
                                      type: "string"
                                    onFlavors:
                                      description: "The flavors that need it. Without any, all."
                                      items:
                                        type: "string"
                                      maxItems: 64
                                      type: "array"
                                      x-kubernetes-list-type: "set"
                                  required: ["name"]
                                  type: "object"
                                maxItems: 64
                                minItems: 1
                                type: "array"
                                x-kubernetes-list-map-keys: ["name"]
                                x-kubernetes-list-type: "map"
                            required: ["admissionChecks"]
                            type: "object"
                          cohort:
                            description: "The cohort."
                            type: "string"
                          fairSharing:
                            description: "Its weight under fair sharing."
                            properties:
                              weight:
                                anyOf:
                                  - type: "integer"
                                  - type: "string"
                                default: 1
                                description: "A greater weight gets more. At zero it comes after all others."
                                x-kubernetes-int-or-string: true
                            type: "object"
                          flavorFungibility:
                            description: "When to settle for a flavor, and when to try the next."
                            properties:
                              preference:
                                description: "Which to choose once all were tried."
                                enum: ["BorrowingOverPreemption", "PreemptionOverBorrowing"]
                                type: "string"
                              whenCanBorrow:
                                description: "Borrow means MayStopSearch."
                                enum: ["MayStopSearch", "TryNextFlavor", "Borrow"]
                                type: "string"
                              whenCanPreempt:
                                description: "Preempt means MayStopSearch."
                                enum: ["MayStopSearch", "TryNextFlavor", "Preempt"]
                                type: "string"
                            type: "object"
                          namespaceSelector:
                            description: "The namespaces that may use the queue: {} for all. Without it, none may."
                            properties:
                              matchExpressions:
                                items:
                                  properties:
                                    key:
                                      type: "string"
                                    operator:
                                      enum: ["In", "NotIn", "Exists", "DoesNotExist"]
                                      type: "string"
                                    values:
                                      items:
                                        type: "string"
                                      type: "array"
                                      x-kubernetes-list-type: "atomic"
                                  required: ["key", "operator"]
                                  type: "object"
                                type: "array"
                                x-kubernetes-list-type: "atomic"
                              matchLabels:
                                additionalProperties:
                                  type: "string"
                                description: "Labels that must all be present, with these values."
                                type: "object"
                            type: "object"
                            x-kubernetes-map-type: "atomic"
                          preemption:
                            description: "Whom a waiting workload may evict."
                            properties:
                              borrowWithinCohort:
                                default: {}
                                description: "Whom it may evict in order to borrow."
                                properties:
                                  maxPriorityThreshold:
                                    description: "The highest priority that gives way to a borrower."
                                    format: "int32"
                                    type: "integer"
                                  policy:
                                    default: "Never"
                                    description: "Whether it may at all."
                                    enum: ["Never", "LowerPriority"]
                                    type: "string"
                                type: "object"
                              reclaimWithinCohort:
                                default: "Never"
                                description: "Whom it may evict in queues that borrow."
                                enum: ["Never", "LowerPriority", "Any"]
                                type: "string"
                              withinClusterQueue:
                                default: "Never"
                                description: "Whom it may evict in its own queue."
                                enum: ["Never", "LowerPriority", "LowerOrNewerEqualPriority"]
                                type: "string"
                            type: "object"
                          queueingStrategy:
                            description: "Whether a workload that does not fit blocks those behind it."
                            enum: ["StrictFIFO", "BestEffortFIFO"]
                            type: "string"
                          resourceGroups:
                            description: "The quota. A flavor's resources may come in any order."
                            items:
                              properties:
                                coveredResources:
                                  description: "The resources of the group."
                                  items:
                                    type: "string"
                                  maxItems: 64
                                  minItems: 1
                                  type: "array"
                                  x-kubernetes-list-type: "atomic"
                                flavors:
                                  description: "The flavors, in order of preference."
                                  items:
                                    properties:
                                      name:
                                        description: "A ResourceFlavor."
                                        type: "string"
                                      resources:
                                        description: "One entry for each covered resource, in the same order."
                                        items:
                                          properties:
                                            borrowingLimit:
                                              anyOf:
                                                - type: "integer"
                                                - type: "string"
                                              description: "The most that it may use above that. Without it, all that the cohort has spare."
                                              x-kubernetes-int-or-string: true
                                            lendingLimit:
                                              anyOf:
                                                - type: "integer"
                                                - type: "string"
                                              description: "The most of its own that others may use. Without it, all."
                                              x-kubernetes-int-or-string: true
                                            name:
                                              description: "The resource."
                                              type: "string"
                                            nominalQuota:
                                              anyOf:
                                                - type: "integer"
                                                - type: "string"
                                              description: "The amount that is this queue's, or this cohort's, own."
                                              x-kubernetes-int-or-string: true
                                          required: ["name", "nominalQuota"]
                                          type: "object"
                                        maxItems: 64
                                        minItems: 1
                                        type: "array"
                                        x-kubernetes-list-map-keys: ["name"]
                                        x-kubernetes-list-type: "map"
                                    required: ["name", "resources"]
                                    type: "object"
                                  maxItems: 64
                                  minItems: 1
                                  type: "array"
                                  x-kubernetes-list-map-keys: ["name"]
                                  x-kubernetes-list-type: "map"
                              required: ["coveredResources", "flavors"]
                              type: "object"
                            maxItems: 16
                            type: "array"
                            x-kubernetes-list-type: "atomic"
                          stopPolicy:
                            description: "Hold admits nothing more. HoldAndDrain also evicts what runs."
                            enum: ["None", "Hold", "HoldAndDrain"]
                            type: "string"
                        type: "object"
                    required: ["name"]
                    type: "object"
                  maxItems: 1000
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                resourceFlavors:
                  description: "ResourceFlavors."
                  items:
                    properties:
                      name:
                        description: "Its name."
                        type: "string"
                      nodeLabels:
                        additionalProperties:
                          type: "string"
                        description: "Labels of the nodes. Without a topology, kaiwo/worker=true is added. A flavor can have 8 in all."
                        type: "object"
                      taints:
                        description: "Taints of the nodes."
                        items:
                          properties:
                            effect:
                              enum: ["NoSchedule", "PreferNoSchedule", "NoExecute"]
                              type: "string"
                            key:
                              type: "string"
                            timeAdded:
                              format: "date-time"
                              type: "string"
                            value:
                              type: "string"
                          required: ["effect", "key"]
                          type: "object"
                        maxItems: 5
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      tolerations:
                        description: "Tolerations that admitted pods are given."
                        items:
                          properties:
                            effect:
                              enum: ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]
                              type: "string"
                            key:
                              type: "string"
                            operator:
                              enum: ["", "Equal", "Exists", "Lt", "Gt"]
                              type: "string"
                            tolerationSeconds:
                              format: "int64"
                              type: "integer"
                            value:
                              type: "string"
                          type: "object"
                        maxItems: 5
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                      topologyName:
                        description: "Its Topology. Once it has one, a change to that, its labels or its tolerations replaces the flavor."
                        type: "string"
                    required: ["name"]
                    type: "object"
                  maxItems: 20
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                topologies:
                  description: "Topologies."
                  items:
                    properties:
                      apiVersion:
                        description: "May be given, as in a manifest."
                        type: "string"
                      kind:
                        description: "May be given, as in a manifest."
                        type: "string"
                      metadata:
                        description: "Its name, labels and annotations."
                        type: "object"
                        x-kubernetes-preserve-unknown-fields: true
                      spec:
                        description: "The levels."
                        properties:
                          levels:
                            description: "From the widest to the narrowest. A change replaces the Topology."
                            items:
                              properties:
                                nodeLabel:
                                  description: "The node label that names a domain at this level."
                                  type: "string"
                              required: ["nodeLabel"]
                              type: "object"
                            maxItems: 8
                            minItems: 1
                            type: "array"
                            x-kubernetes-list-type: "atomic"
                        required: ["levels"]
                        type: "object"
                    required: ["metadata", "spec"]
                    type: "object"
                  maxItems: 10
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                workloadPriorityClasses:
                  description: "WorkloadPriorityClasses."
                  items:
                    properties:
                      apiVersion:
                        description: "May be given, as in a manifest."
                        type: "string"
                      description:
                        description: "When to use it."
                        type: "string"
                      kind:
                        description: "May be given, as in a manifest."
                        type: "string"
                      metadata:
                        description: "Its name, labels and annotations."
                        type: "object"
                        x-kubernetes-preserve-unknown-fields: true
                      value:
                        description: "Higher goes first."
                        format: "int32"
                        type: "integer"
                    required: ["metadata", "value"]
                    type: "object"
                  maxItems: 20
                  type: "array"
                  x-kubernetes-list-type: "atomic"
              type: "object"
            status:
              description: "Whether it does."
              properties:
                conditions:
                  description: "Ready says what is wrong or waited for, and Warning what else is amiss."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                status:
                  description: "READY once all that is declared exists as declared."
                  enum: ["READY", "FAILED"]
                  type: "string"
              type: "object"
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "kaiwoconfigs.config.kaiwo.silogen.ai"
spec:
  group: "config.kaiwo.silogen.ai"
  names:
    kind: "KaiwoConfig"
    listKind: "KaiwoConfigList"
    plural: "kaiwoconfigs"
    singular: "kaiwoconfig"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1alpha1"
      schema:
        openAPIV3Schema:
          description: "Settings for finding flavors from the nodes. It must be named kaiwo."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              default: {}
              description: "How flavors are found from the nodes."
              properties:
                data:
                  description: "For Kaiwo's own jobs. oncue does not act on it."
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                defaultClusterQueueCohortName:
                  default: "kaiwo"
                  description: "Its cohort."
                  type: "string"
                defaultClusterQueueName:
                  default: "kaiwo"
                  description: "The queue that gets the discovered quota."
                  type: "string"
                defaultTopologyName:
                  default: "default-topology"
                  description: "The Topology of discovered flavors."
                  type: "string"
                dynamicallyUpdateDefaultClusterQueue:
                  default: false
                  description: "Turns discovery on."
                  type: "boolean"
                gpuPreemption:
                  description: "For Kaiwo's own jobs. oncue does not act on it."
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                nodes:
                  description: "Which nodes are pooled, and how they are marked."
                  properties:
                    addTaintsToGpuNodes:
                      description: "Taints GPU nodes, so that only pods that tolerate it use them."
                      type: "boolean"
                    defaultGpuResourceKey:
                      description: "For Kaiwo's own jobs. oncue does not act on it."
                      type: "object"
                      x-kubernetes-preserve-unknown-fields: true
                    defaultGpuTaintKey:
                      description: "The key of that taint: kaiwo.silogen.ai/gpu by default."
                      type: "string"
                    excludeMasterNodesFromNodePools:
                      description: "Leaves out the control plane's nodes."
                      type: "boolean"
                  type: "object"
                ray:
                  description: "For Kaiwo's own jobs. oncue does not act on it."
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                resourceMonitoring:
                  description: "For Kaiwo's own jobs. oncue does not act on it."
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
                scheduling:
                  description: "For Kaiwo's own jobs. oncue does not act on it."
                  type: "object"
                  x-kubernetes-preserve-unknown-fields: true
              type: "object"
          type: "object"
      served: true
      storage: true
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "budgets.accounting.oncue"
spec:
  group: "accounting.oncue"
  names:
    kind: "Budget"
    listKind: "BudgetList"
    plural: "budgets"
    singular: "budget"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".spec.period"
          name: "Period"
          type: "string"
        - jsonPath: ".status.limit"
          name: "Hours"
          type: "string"
        - jsonPath: ".status.spent"
          name: "Spent"
          type: "string"
        - jsonPath: ".status.committed"
          name: "Committed"
          type: "string"
        - jsonPath: ".status.remaining"
          name: "Remaining"
          type: "string"
        - jsonPath: ".status.periodEnd"
          name: "Until"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1"
      schema:
        openAPIV3Schema:
          description: "The most resource-hours that some queues or users may use in a period."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "Whose work is limited, and to what."
              properties:
                clusterQueues:
                  description: "Work in any of these counts."
                  items:
                    type: "string"
                  maxItems: 1000
                  type: "array"
                  x-kubernetes-list-type: "set"
                cohorts:
                  description: "So does work in any ClusterQueue below these."
                  items:
                    type: "string"
                  maxItems: 1000
                  type: "array"
                  x-kubernetes-list-type: "set"
                flavors:
                  description: "Only work in these ResourceFlavors counts."
                  items:
                    type: "string"
                  maxItems: 64
                  type: "array"
                  x-kubernetes-list-type: "set"
                from:
                  description: "In place of a period: the first day, such as 2030-01-01."
                  type: "string"
                hours:
                  additionalProperties:
                    anyOf:
                      - type: "integer"
                      - type: "string"
                    x-kubernetes-int-or-string: true
                  description: "For each resource, the amount times the hours for which it may be held."
                  type: "object"
                localQueues:
                  description: "So does work in these, each written NAMESPACE/NAME."
                  items:
                    type: "string"
                  maxItems: 1000
                  type: "array"
                  x-kubernetes-list-type: "set"
                period:
                  description: "How often it renews, at midnight UTC. A week begins on Monday."
                  enum: ["Day", "Week", "Month", "Quarter"]
                  type: "string"
                to:
                  description: "With from: the last day."
                  type: "string"
                users:
                  description: "Only these users' work counts. They share the budget."
                  items:
                    type: "string"
                  maxItems: 5000
                  type: "array"
                  x-kubernetes-list-type: "set"
                whenExhausted:
                  default: "Wait"
                  description: "Wait holds back new work. Stop also evicts what runs. Preemptible lets new work run, as the first to be preempted."
                  enum: ["Wait", "Stop", "Preemptible"]
                  type: "string"
              required: ["hours"]
              type: "object"
            status:
              description: "What is spent in the current period."
              properties:
                committed:
                  description: "The hours that running work may still use, by its time limits."
                  type: "string"
                conditions:
                  description: "NearlyExhausted is true once 80% is spent, and Exhausted at 100%."
                  items:
                    properties:
                      lastTransitionTime:
                        description: "When the status last changed."
                        format: "date-time"
                        type: "string"
                      message:
                        default: ""
                        description: "Why, in words."
                        type: "string"
                      observedGeneration:
                        description: "The generation that it was set for."
                        format: "int64"
                        minimum: 0
                        type: "integer"
                      reason:
                        description: "Why, in one word that programs can match."
                        type: "string"
                      status:
                        description: "Whether it holds."
                        enum: ["True", "False", "Unknown"]
                        type: "string"
                      type:
                        description: "What the condition is about."
                        type: "string"
                    required: ["lastTransitionTime", "reason", "status", "type"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["type"]
                  x-kubernetes-list-type: "map"
                countedUntil:
                  description: "The instant that these figures are for."
                  format: "date-time"
                  type: "string"
                limit:
                  description: "The hours of the spec, in brief."
                  type: "string"
                observedGeneration:
                  description: "The generation of the spec that was counted."
                  format: "int64"
                  type: "integer"
                periodEnd:
                  description: "When it ends."
                  format: "date-time"
                  type: "string"
                periodStart:
                  description: "When the period began."
                  format: "date-time"
                  type: "string"
                remaining:
                  description: "The hours that are left for further work."
                  type: "string"
                resources:
                  description: "The exact figures."
                  items:
                    properties:
                      committedSeconds:
                        description: "Resource-seconds that running work may still use."
                        type: "string"
                      name:
                        description: "The resource."
                        type: "string"
                      spentSeconds:
                        description: "Resource-seconds used."
                        type: "string"
                    required: ["name"]
                    type: "object"
                  type: "array"
                  x-kubernetes-list-map-keys: ["name"]
                  x-kubernetes-list-type: "map"
                spent:
                  description: "The hours used in this period."
                  type: "string"
              type: "object"
          required: ["spec"]
          type: "object"
      served: true
      storage: true
      subresources:
        status: {}
---
apiVersion: "apiextensions.k8s.io/v1"
kind: "CustomResourceDefinition"
metadata:
  labels:
    app.kubernetes.io/managed-by: "oncue"
  name: "usagerecords.accounting.oncue"
spec:
  group: "accounting.oncue"
  names:
    kind: "UsageRecord"
    listKind: "UsageRecordList"
    plural: "usagerecords"
    singular: "usagerecord"
  scope: "Cluster"
  versions:
    - additionalPrinterColumns:
        - jsonPath: ".spec.countedUntil"
          name: "Counted until"
          type: "string"
        - jsonPath: ".metadata.creationTimestamp"
          name: "Age"
          type: "date"
      name: "v1"
      schema:
        openAPIV3Schema:
          description: "A part of one month's usage totals. oncue writes these, and `oncue usage` reads them."
          properties:
            apiVersion:
              description: "The group and version of the API."
              type: "string"
            kind:
              description: "The kind of object."
              type: "string"
            metadata:
              type: "object"
            spec:
              description: "The totals."
              properties:
                alsoCounted:
                  description: "The attempts that ended later, and are in the totals whole."
                  items:
                    type: "string"
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                consumers:
                  description: "Who used what."
                  items:
                    properties:
                      consumer:
                        description: "Whom it is charged to."
                        properties:
                          cluster:
                            description: "The worker cluster that had them, if they were dispatched to one."
                            type: "string"
                          clusterQueue:
                            description: "The ClusterQueue in which they held quota."
                            type: "string"
                          localQueue:
                            description: "Their LocalQueue."
                            type: "string"
                          namespace:
                            description: "The jobs' namespace."
                            type: "string"
                          user:
                            description: "Who created them."
                            type: "string"
                        type: "object"
                      totals:
                        description: "One for each flavor and resource."
                        items:
                          properties:
                            borrowed:
                              description: "The part of that which was above the ClusterQueue's nominal quota."
                              type: "string"
                            flavor:
                              description: "The ResourceFlavor."
                              type: "string"
                            lost:
                              description: "The part of that which ended in an eviction."
                              type: "string"
                            resource:
                              description: "The resource."
                              type: "string"
                            used:
                              description: "Resource-seconds for each day from the first of the month, with spaces between them."
                              type: "string"
                          type: "object"
                        type: "array"
                        x-kubernetes-list-type: "atomic"
                    type: "object"
                  type: "array"
                  x-kubernetes-list-type: "atomic"
                countedUntil:
                  description: "The totals have all that Workloads had recorded by then."
                  format: "date-time"
                  type: "string"
              type: "object"
          type: "object"
      served: true
      storage: true
