# What objects of every kind share. README.md in this folder explains the notation.
builtIn: true
types:
  ObjectMeta:
    name: {type: string, number: 1, about: "The name, unique among objects of this kind in the namespace."}
    generateName: {type: string, number: 2}
    namespace: {type: string, number: 3}
    uid: {type: string, number: 5}
    resourceVersion: {type: string, number: 6}
    generation: {type: int64, number: 7}
    creationTimestamp: {type: time, number: 8}
    deletionTimestamp: {type: time, number: 9}
    deletionGracePeriodSeconds: {type: int64, number: 10, keepZero: true}
    labels: {map: string, number: 11, format: labels, about: "Pairs that selectors match."}
    annotations: {map: string, number: 12, format: annotations, about: "Pairs that carry settings and notes."}
    ownerReferences: {list: OwnerReference, number: 13, mergeKey: uid, about: "The object is collected once all its owners are gone."}
    finalizers: {list: string, number: 14, set: true, about: "Deletion waits until this list is empty."}
    managedFields: {list: ManagedFieldsEntry, number: 17}
  OwnerReference:
    apiVersion: {type: string, number: 5, keepZero: true, required: true}
    kind: {type: string, number: 1, keepZero: true, required: true}
    name: {type: string, number: 3, keepZero: true, required: true}
    uid: {type: string, number: 4, keepZero: true, required: true}
    controller: {type: boolean, number: 6, keepZero: true}
    blockOwnerDeletion: {type: boolean, number: 7, keepZero: true}
  ManagedFieldsEntry:
    manager: {type: string, number: 1}
    operation: {type: string, number: 2}
    apiVersion: {type: string, number: 3}
    time: {type: time, number: 4}
    fieldsType: {type: string, number: 6}
    fieldsV1: {type: any}
    subresource: {type: string, number: 8}
  LabelSelector:
    matchLabels: {map: string, number: 1, format: labels, about: "Labels that must all be present, with these values."}
    matchExpressions: {list: LabelSelectorRequirement, number: 2}
  LabelSelectorRequirement:
    key: {type: string, number: 1, keepZero: true, required: true, format: qualifiedName}
    operator: {type: string, number: 2, keepZero: true, required: true, enum: [In, NotIn, Exists, DoesNotExist]}
    values: {list: string, number: 3}
  DeleteOptions:
    gracePeriodSeconds: {type: int64, number: 1, keepZero: true}
    preconditions: {type: Preconditions, number: 2}
    orphanDependents: {type: boolean, number: 3, keepZero: true}
    propagationPolicy: {type: string, number: 4, keepZero: true}
    dryRun: {list: string, number: 5}
    ignoreStoreReadErrorWithClusterBreakingPotential: {type: boolean, number: 6, keepZero: true}
  Preconditions:
    uid: {type: string, number: 1, keepZero: true}
