apiVersion: oncue/v1
kind: JobKind
framework: deployment
resource: {apiVersion: apps/v1, kind: Deployment, plural: deployments}
gate: {eachPod: true}
podSets:
  - {template: spec.template, count: "spec.replicas ?? 1"}
active: status.readyReplicas > 0
---
apiVersion: oncue/v1
kind: JobKind
framework: statefulset
resource: {apiVersion: apps/v1, kind: StatefulSet, plural: statefulsets}
gate: {groups: 1}
podSets:
  - {template: spec.template, count: "spec.replicas ?? 1", podIndexLabel: apps.kubernetes.io/pod-index}
active: status.readyReplicas > 0
refuse:
  - {when: old.spec.replicas > 0 && spec.replicas > 0 && spec.replicas != old.spec.replicas, field: spec.replicas,
     why: "field is immutable, but to and from 0"}
  - {when: old.spec.replicas == 0 && spec.replicas > 0 && status.replicas > 0, field: spec.replicas,
     why: "scaling down is still in progress; wait until the pods have gone"}
---
apiVersion: oncue/v1
kind: JobKind
framework: leaderworkerset.x-k8s.io/leaderworkerset
resource: {apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, plural: leaderworkersets}
gate:
  groups: spec.replicas ?? 1
  setLabel: leaderworkerset.sigs.k8s.io/name
  groupLabel: leaderworkerset.sigs.k8s.io/group-index
podSets:
  - {name: leader, in: spec.leaderWorkerTemplate, when: leaderTemplate, template: leaderTemplate}
  - &workers
    name: worker
    in: spec.leaderWorkerTemplate
    when: leaderTemplate
    template: workerTemplate
    count: size ?? 1 - 1
    podIndexLabel: leaderworkerset.sigs.k8s.io/worker-index
    indexOffset: 1
  - {<<: *workers, name: main, when: "!leaderTemplate", count: "size ?? 1", indexOffset: 0}
active: status.readyReplicas > 0
refuse:
  - {when: spec.replicas < 0 || spec.replicas > 1000000, field: spec.replicas, why: "must be from 0 to 1000000"}
  - when: old.spec && spec.leaderWorkerTemplate.size ?? 1 != old.spec.leaderWorkerTemplate.size ?? 1
    field: spec.leaderWorkerTemplate.size
    why: field is immutable
defaults:
  - {in: spec.networkConfig, field: subdomainPolicy, value: Shared}
