apiVersion: oncue/v1
kind: JobKind
framework: kubeflow.org/pytorchjob
resource: {apiVersion: kubeflow.org/v1, kind: PyTorchJob, plural: pytorchjobs}
suspend: spec.runPolicy.suspend
managedBy: {field: spec.runPolicy.managedBy, controller: kubeflow.org/training-operator}
podSets:
  - &replicas
    name: master
    in: spec.pytorchReplicaSpecs.Master
    template: template
    count: replicas ?? 1
    podIndexLabel: training.kubeflow.org/replica-index
  - {<<: *replicas, name: worker, in: spec.pytorchReplicaSpecs.Worker}
priorityClass: spec.runPolicy.schedulingPolicy.priorityClass
# The counts leave out pods that are pending.
active: >-
  sum(status.replicaStatuses[*].active) > 0
  || (status.conditions[Created].status == 'True' || status.conditions[Suspended])
  && status.conditions[Suspended].status != 'True'
  && status.conditions[Succeeded].status != 'True' && status.conditions[Failed].status != 'True'
ready: status.conditions[Running].status == 'True'
succeeded: status.conditions[Succeeded].status == 'True'
failed: status.conditions[Failed].status == 'True'
message: status.conditions[Failed].message ?? status.conditions[Succeeded].message
play:
  stopped: {conditions: [{type: Suspended, status: "True"}]}
  running: {replicaStatuses: {Worker: {active: 1}}, conditions: [{type: Running, status: "True"}]}
  succeeded: {conditions: [{type: Succeeded, status: "True"}]}
---
apiVersion: oncue/v1
kind: JobKind
framework: kubeflow.org/tfjob
like: kubeflow.org/pytorchjob
resource: {kind: TFJob, plural: tfjobs}
podSets:
  - &replicas {name: chief, in: spec.tfReplicaSpecs.Chief, template: template, count: "replicas ?? 1",
               podIndexLabel: training.kubeflow.org/replica-index}
  - {<<: *replicas, name: master, in: spec.tfReplicaSpecs.Master}
  - {<<: *replicas, name: ps, in: spec.tfReplicaSpecs.PS}
  - {<<: *replicas, name: worker, in: spec.tfReplicaSpecs.Worker}
  - {<<: *replicas, name: evaluator, in: spec.tfReplicaSpecs.Evaluator}
---
apiVersion: oncue/v1
kind: JobKind
framework: kubeflow.org/xgboostjob
like: kubeflow.org/pytorchjob
resource: {kind: XGBoostJob, plural: xgboostjobs}
podSets:
  - &replicas {name: master, in: spec.xgbReplicaSpecs.Master, template: template, count: "replicas ?? 1",
               podIndexLabel: training.kubeflow.org/replica-index}
  - {<<: *replicas, name: worker, in: spec.xgbReplicaSpecs.Worker}
---
apiVersion: oncue/v1
kind: JobKind
framework: kubeflow.org/paddlejob
like: kubeflow.org/pytorchjob
resource: {kind: PaddleJob, plural: paddlejobs}
podSets:
  - &replicas {name: master, in: spec.paddleReplicaSpecs.Master, template: template, count: "replicas ?? 1",
               podIndexLabel: training.kubeflow.org/replica-index}
  - {<<: *replicas, name: worker, in: spec.paddleReplicaSpecs.Worker}
---
apiVersion: oncue/v1
kind: JobKind
framework: kubeflow.org/jaxjob
like: kubeflow.org/pytorchjob
resource: {kind: JAXJob, plural: jaxjobs}
podSets:
  - {name: worker, in: spec.jaxReplicaSpecs.Worker, template: template, count: "replicas ?? 1",
     podIndexLabel: training.kubeflow.org/replica-index}
---
apiVersion: oncue/v1
kind: JobKind
framework: kubeflow.org/mpijob
like: kubeflow.org/pytorchjob
managedBy: {controller: kubeflow.org/mpi-operator}
resource: {apiVersion: kubeflow.org/v2beta1, kind: MPIJob, plural: mpijobs}
podSets:
  - &replicas {name: launcher, in: spec.mpiReplicaSpecs.Launcher, template: template, count: "replicas ?? 1",
               podIndexLabel: training.kubeflow.org/replica-index}
  - {<<: *replicas, name: worker, in: spec.mpiReplicaSpecs.Worker, indexOffset: job.spec.runLauncherAsWorker}
