# The reader works out startedJobs, which leaves out the Jobs that still wait for their dependsOn.
apiVersion: oncue/v1
kind: JobKind
framework: jobset.x-k8s.io/jobset
resource: {apiVersion: jobset.x-k8s.io/v1alpha2, kind: JobSet, plural: jobsets}
reader: JobSet
suspend: spec.suspend
managedBy: {field: spec.managedBy, controller: jobset.sigs.k8s.io/jobset-controller}
podSets:
  - in: spec.replicatedJobs
    nameFrom: name
    template: template.spec.template
    count: replicas ?? 1 * min(template.spec.parallelism ?? 1, template.spec.completions)
    # A restart runs the Jobs that have succeeded again.
    reclaimable: >-
      !job.spec.failurePolicy
      * job.status.replicatedJobsStatus[@].succeeded * min(template.spec.parallelism ?? 1, template.spec.completions)
    podIndexLabel: batch.kubernetes.io/job-completion-index
    subGroupIndexLabel: jobset.sigs.k8s.io/job-index
    subGroupCount: replicas ?? 1
active: >-
  sum(status.replicatedJobsStatus[*].active) > 0
  || status.conditions[Suspended].status == 'False'
  && status.conditions[Completed].status != 'True' && status.conditions[Failed].status != 'True'
ready: >-
  sum(status.replicatedJobsStatus[*].ready, status.replicatedJobsStatus[*].succeeded, status.replicatedJobsStatus[*].failed)
  >= max(1, startedJobs)
succeeded: status.conditions[Completed].status == 'True'
failed: status.conditions[Failed].status == 'True'
message: status.conditions[Failed].message ?? status.conditions[Completed].message
defaults:
  - {in: spec.failurePolicy.rules, field: name, value: failurePolicyRule, numbered: true}
play:
  stopped: {conditions: [{type: Suspended, status: "True"}]}
  running:
    replicatedJobsStatus:
      - {name: all, active: &jobs "=max(1, sum(spec.replicatedJobs[*].replicas))", ready: *jobs, succeeded: 0, failed: 0, suspended: 0}
  succeeded: {terminalState: Completed, conditions: [{type: Completed, status: "True"}]}
