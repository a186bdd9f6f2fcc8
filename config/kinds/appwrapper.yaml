# The reader takes a component's own podSets, or else finds them as `wraps` says. It writes to podSetInfos, which
# AppWrapper's controller matches by position, so `wraps` must find just what that controller finds.
apiVersion: oncue/v1
kind: JobKind
framework: workload.codeflare.dev/appwrapper
resource: {apiVersion: workload.codeflare.dev/v1beta2, kind: AppWrapper, plural: appwrappers}
reader: AppWrapper
makes:
  - {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, plural: jobsets}
  - {apiVersion: ray.io/v1, kind: RayJob, plural: rayjobs}
  - {apiVersion: ray.io/v1, kind: RayCluster, plural: rayclusters}
  - {apiVersion: kubeflow.org/v2beta1, kind: MPIJob, plural: mpijobs}
suspend: spec.suspend
managedBy: {field: spec.managedBy, controller: workload.codeflare.dev/appwrapper-controller}
wraps:
  - {kind: Pod, podSets: [{template: ""}]}
  - {kind: Deployment, podSets: &replicas [{template: spec.template, count: "spec.replicas ?? 1"}]}
  - {kind: StatefulSet, podSets: *replicas}
  - kind: Job
    podSets:
      - template: spec.template
        count: min(spec.parallelism ?? 1, spec.completions)
        podIndexLabel: &index batch.kubernetes.io/job-completion-index
  - kind: JobSet
    podSets:
      - in: spec.replicatedJobs
        template: template.spec.template
        count: replicas ?? 1 * min(template.spec.parallelism ?? 1, template.spec.completions)
        podIndexLabel: *index
        subGroupIndexLabel: jobset.sigs.k8s.io/job-index
        subGroupCount: replicas ?? 1
  - kind: PyTorchJob
    podSets:
      - &torch {in: spec.pytorchReplicaSpecs.Master, template: template, count: "replicas ?? 1",
                podIndexLabel: training.kubeflow.org/replica-index}
      - {<<: *torch, in: spec.pytorchReplicaSpecs.Worker}
  - kind: RayCluster
    podSets:
      - {template: spec.headGroupSpec.template}
      - {in: spec.workerGroupSpecs, template: template, count: "replicas ?? 1"}
  - kind: RayJob
    podSets:
      - {template: spec.rayClusterSpec.headGroupSpec.template}
      - {in: spec.rayClusterSpec.workerGroupSpecs, template: template, count: "replicas ?? 1"}
active: status.conditions[QuotaReserved].status == 'True'
ready: status.conditions[PodsReady].status == 'True'
succeeded: status.phase == 'Succeeded'
failed: status.phase == 'Failed' && status.conditions[ResourcesDeployed].status != 'True'
play:
  stopped: {phase: Suspended, conditions: [{type: QuotaReserved, status: "False"}]}
  running: {phase: Running, conditions: [{type: QuotaReserved, status: "True"}, {type: PodsReady, status: "True"}]}
  succeeded: {phase: Succeeded}
