apiVersion: oncue/v1
kind: JobKind
framework: ray.io/raycluster
resource: {apiVersion: ray.io/v1, kind: RayCluster, plural: rayclusters}
suspend: spec.suspend
managedBy: {field: spec.managedBy, controller: ray.io/kuberay-operator}
elastic: true
podSets:
  - name: head
    in: spec
    template: headGroupSpec.template
    fixedSize: true
    extras:
      # The Job that cleans up Redis runs on the head's quota.
      - when: gcsFaultToleranceOptions || job.metadata.annotations['ray.io/ft-enabled'] == 'true'
        leastRequests: {cpu: 200m, memory: 256Mi}
      - when: enableInTreeAutoscaling && autoscalerOptions.resources ?? 0 != 0
        container: {name: autoscaler, resources: =autoscalerOptions.resources}
      - when: enableInTreeAutoscaling && autoscalerOptions.resources ?? 0 == 0
        container:
          name: autoscaler
          resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {cpu: 500m, memory: 512Mi}}
  - {in: spec.workerGroupSpecs, nameFrom: groupName, template: template,
     count: "max(replicas ?? 1, minReplicas) * max(numOfHosts, 1)", countInKueue: "replicas ?? 1 * max(numOfHosts, 1)",
     indivisible: "numOfHosts > 1"}
active: >-
  status.state == 'ready' || status.conditions[RayClusterSuspending].status == 'True'
  || status.conditions[RayClusterSuspended].status == 'False'
ready: status.state == 'ready'
refuse:
  - when: spec.enableInTreeAutoscaling && metadata.annotations['kueue.x-k8s.io/elastic-job'] != 'true'
    field: spec.enableInTreeAutoscaling
    why: 'autoscaling needs an elastic job; add the annotation kueue.x-k8s.io/elastic-job: "true"'
  - when: spec.enableInTreeAutoscaling && spec.managedBy == 'kueue.x-k8s.io/multikueue'
    field: spec.enableInTreeAutoscaling
    why: a job that MultiKueue dispatches cannot be scaled on its worker; remove this, and resize the job yourself
play:
  stopped: {state: suspended}
  running: {state: ready}
---
apiVersion: oncue/v1
kind: JobKind
framework: ray.io/rayjob
resource: {apiVersion: ray.io/v1, kind: RayJob, plural: rayjobs}
makes:
  - {apiVersion: ray.io/v1, kind: RayCluster, plural: rayclusters}
suspend: spec.suspend
managedBy: {field: spec.managedBy, controller: ray.io/kuberay-operator}
skip: spec.clusterSelector
elastic: true
scaledCopy:
  when: spec.rayClusterSpec.enableInTreeAutoscaling
  kind: RayCluster
  name: status.rayClusterName
  of: spec.rayClusterSpec
podSets:
  - name: head
    in: spec.rayClusterSpec
    template: headGroupSpec.template
    fixedSize: true
    extras:
      - when: gcsFaultToleranceOptions || job.metadata.annotations['ray.io/ft-enabled'] == 'true'
        leastRequests: {cpu: 200m, memory: 256Mi}
      - when: enableInTreeAutoscaling && autoscalerOptions.resources ?? 0 != 0
        container: {name: autoscaler, resources: =autoscalerOptions.resources}
      - when: enableInTreeAutoscaling && autoscalerOptions.resources ?? 0 == 0
        container:
          name: autoscaler
          resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {cpu: 500m, memory: 512Mi}}
      - when: job.spec.submissionMode == 'SidecarMode'
        container: &submitter
          name: ray-job-submitter
          image: =job.spec.rayClusterSpec.headGroupSpec.template.spec.containers[0].image
          resources: &submits {requests: {cpu: 500m, memory: 200Mi}, limits: {cpu: "1", memory: 1Gi}}
        containerInKueue: {name: ray-job-submitter, resources: *submits}
  - {in: spec.rayClusterSpec.workerGroupSpecs, nameFrom: groupName, template: template,
     count: "max(replicas ?? 1, minReplicas) * max(numOfHosts, 1)", countInKueue: "replicas ?? 1 * max(numOfHosts, 1)",
     indivisible: "numOfHosts > 1"}
  - name: submitter
    when: spec.submissionMode ?? 'K8sJobMode' == 'K8sJobMode'
    template: spec.submitterPodTemplate
    fixedSize: true
    default: {spec: {containers: [*submitter], restartPolicy: Never}}
active: status.jobDeploymentStatus && status.jobDeploymentStatus != 'Suspended' && status.jobDeploymentStatus != 'ValidationFailed'
ready: status.rayClusterStatus.state == 'ready'
succeeded: status.jobDeploymentStatus == 'Complete'
failed: >-
  status.jobDeploymentStatus == 'Failed' || status.jobDeploymentStatus == 'ValidationFailed'
  || status.jobDeploymentStatus == 'Complete' && status.jobStatus != 'SUCCEEDED'
message: status.message
refuse:
  - {when: spec.clusterSelector && spec.rayClusterSpec, field: spec.clusterSelector,
     why: "a job with a cluster of its own cannot use another; remove one"}
  - {when: "!spec.clusterSelector && !spec.rayClusterSpec", field: spec.rayClusterSpec, why: "give this or clusterSelector"}
  - {when: spec.rayClusterSpec && !spec.shutdownAfterJobFinishes, field: spec.shutdownAfterJobFinishes,
     why: "must be true, or the cluster would go on without quota"}
  - when: spec.rayClusterSpec.enableInTreeAutoscaling && metadata.annotations['kueue.x-k8s.io/elastic-job'] != 'true'
    field: spec.rayClusterSpec.enableInTreeAutoscaling
    why: 'autoscaling needs an elastic job; add the annotation kueue.x-k8s.io/elastic-job: "true"'
  - when: spec.rayClusterSpec.enableInTreeAutoscaling && spec.managedBy == 'kueue.x-k8s.io/multikueue'
    field: spec.rayClusterSpec.enableInTreeAutoscaling
    why: a job that MultiKueue dispatches cannot be scaled on its worker; remove this, and resize the job yourself
play:
  stopped: {jobDeploymentStatus: Suspended}
  running: {jobDeploymentStatus: Running, jobStatus: RUNNING, rayClusterStatus: {state: ready}}
  succeeded: {jobDeploymentStatus: Complete, jobStatus: SUCCEEDED}
---
apiVersion: oncue/v1
kind: JobKind
framework: ray.io/rayservice
resource: {apiVersion: ray.io/v1, kind: RayService, plural: rayservices}
reader: RayService
makes:
  - {apiVersion: ray.io/v1, kind: RayCluster, plural: rayclusters}
suspend: spec.rayClusterConfig.suspend
managedBy: {field: spec.managedBy, controller: ray.io/kuberay-operator}
skip: spec.suspend
elastic: true
scaledCopy:
  when: spec.rayClusterConfig.enableInTreeAutoscaling
  kind: RayCluster
  name: status.activeServiceStatus.rayClusterName ?? status.pendingServiceStatus.rayClusterName
  of: spec.rayClusterConfig
podSets:
  - name: head
    in: spec.rayClusterConfig
    template: headGroupSpec.template
    fixedSize: true
    extras:
      - when: gcsFaultToleranceOptions || job.metadata.annotations['ray.io/ft-enabled'] == 'true'
        leastRequests: {cpu: 200m, memory: 256Mi}
      - when: enableInTreeAutoscaling && autoscalerOptions.resources ?? 0 != 0
        container: {name: autoscaler, resources: =autoscalerOptions.resources}
      - when: enableInTreeAutoscaling && autoscalerOptions.resources ?? 0 == 0
        container:
          name: autoscaler
          resources: {requests: {cpu: 500m, memory: 512Mi}, limits: {cpu: 500m, memory: 512Mi}}
  - {in: spec.rayClusterConfig.workerGroupSpecs, nameFrom: groupName, template: template,
     count: "max(replicas ?? 1, minReplicas) * max(numOfHosts, 1)", countInKueue: "replicas ?? 1 * max(numOfHosts, 1)",
     indivisible: "numOfHosts > 1"}
# Once it has RayClusters, they tell instead.
active: &ready status.conditions[Ready].status == 'True'
ready: *ready
refuse:
  - when: spec.rayClusterConfig.enableInTreeAutoscaling && metadata.annotations['kueue.x-k8s.io/elastic-job'] != 'true'
    field: spec.rayClusterConfig.enableInTreeAutoscaling
    why: 'autoscaling needs an elastic job; add the annotation kueue.x-k8s.io/elastic-job: "true"'
  - when: spec.rayClusterConfig.enableInTreeAutoscaling && spec.managedBy == 'kueue.x-k8s.io/multikueue'
    field: spec.rayClusterConfig.enableInTreeAutoscaling
    why: a job that MultiKueue dispatches cannot be scaled on its worker; remove this, and resize the job yourself
play:
  stopped: {conditions: [{type: Ready, status: "False"}]}
  running: {conditions: [{type: Ready, status: "True"}]}
