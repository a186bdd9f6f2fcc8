# The reader works out spec.replicatedJobs from the job's runtime, and startedJobs as for a JobSet. It writes to spec.runtimePatches.
apiVersion: oncue/v1
kind: JobKind
framework: trainer.kubeflow.org/trainjob
resource: {apiVersion: &version trainer.kubeflow.org/v1alpha1, kind: TrainJob, plural: trainjobs}
reader: TrainJob
reads:
  - {apiVersion: *version, kind: TrainingRuntime, plural: trainingruntimes}
  - {apiVersion: *version, kind: ClusterTrainingRuntime, plural: clustertrainingruntimes, clusterWide: true}
makes:
  - {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, plural: jobsets}
suspend: spec.suspend
managedBy: {field: spec.managedBy, controller: trainer.kubeflow.org/trainjob-controller}
editWhenIdle: true
podSets:
  - in: spec.replicatedJobs
    nameFrom: name
    template: template.spec.template
    count: replicas * template.spec.parallelism
    reclaimable: "!job.spec.failurePolicy * job.status.jobsStatus[@].succeeded * template.spec.parallelism"
    podIndexLabel: batch.kubernetes.io/job-completion-index
    subGroupIndexLabel: jobset.sigs.k8s.io/job-index
    subGroupCount: replicas
active: >-
  sum(status.jobsStatus[*].active) > 0
  || status.conditions[Suspended].status == 'False'
  && status.conditions[Complete].status != 'True' && status.conditions[Failed].status != 'True'
ready: sum(status.jobsStatus[*].ready, status.jobsStatus[*].succeeded, status.jobsStatus[*].failed) >= startedJobs
succeeded: status.conditions[Complete].status == 'True'
failed: status.conditions[Failed].status == 'True'
message: status.conditions[Failed].message ?? status.conditions[Complete].message
play:
  stopped: {conditions: [{type: Suspended, status: "True"}]}
  running:
    jobsStatus:
      - {name: all, active: &jobs "=sum(spec.replicatedJobs[*].replicas) ?? 0", ready: *jobs, succeeded: 0, failed: 0, suspended: 0}
  succeeded: {conditions: [{type: Complete, status: "True"}]}
