# What `oncue manifests` prints besides the definitions and the webhooks. It fills in the words in capitals, and leaves
# out an object or list item whose `if` does not hold. After a change, run `./dev generate`.
if: OWNS_NAMESPACE
apiVersion: v1
kind: Namespace
metadata: {name: NAMESPACE}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: oncue, namespace: NAMESPACE}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: oncue}
# In shadow mode only the verbs that store nothing are kept.
rules:
  # What admission depends on.
  - {apiGroups: [""], resources: [namespaces, limitranges], verbs: &watch [get, list, watch]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: *watch}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: *watch}
  - {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceclaimtemplates, resourceslices], verbs: *watch}
  - {apiGroups: [kueue.x-k8s.io], resources: [cohorts, provisioningrequestconfigs], verbs: *watch}
  - {apiGroups: [kueue.x-k8s.io], resources: [multikueueclusters, multikueueconfigs], verbs: *watch}
  - {apiGroups: [config.kaiwo.silogen.ai], resources: [kaiwoconfigs], verbs: *watch}
  - {apiGroups: [accounting.oncue], resources: [budgets], verbs: *watch}
  # To find the user of a new object's owner.
  - {apiGroups: [batch], resources: [cronjobs], verbs: [get]}
  - {apiGroups: [apps], resources: [deployments, replicasets, statefulsets], verbs: [get]}
  # What the actors own.
  - {apiGroups: [accounting.oncue], resources: [usagerecords], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [accounting.oncue], resources: [budgets/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch, patch]}
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch, patch, delete]}
  - {apiGroups: [""], resources: [podtemplates], verbs: &make [get, list, watch, create, delete]}
  - {apiGroups: [autoscaling.x-k8s.io], resources: [provisioningrequests], verbs: *make}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, patch, delete]}
  - {apiGroups: [batch], resources: [jobs/status], verbs: [patch]}
  - {apiGroups: [kueue.x-k8s.io], resources: [admissionchecks], verbs: [get, list, watch, patch]}
  - {apiGroups: [kueue.x-k8s.io], resources: [localqueues], verbs: *make}
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads, clusterqueues, resourceflavors, topologies, workloadpriorityclasses]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads/status, clusterqueues/status, localqueues/status, cohorts/status, admissionchecks/status]
    verbs: [patch]
  - {apiGroups: [kueue.x-k8s.io], resources: [multikueueclusters/status], verbs: [patch]}
  - {apiGroups: [kaiwo.silogen.ai], resources: [kaiwoqueueconfigs], verbs: [get, list, watch, create]}
  - {apiGroups: [kaiwo.silogen.ai], resources: [kaiwoqueueconfigs/status], verbs: [patch]}
  # Some clusters ask for this of whoever names an owner.
  - apiGroups: [batch, kueue.x-k8s.io, kaiwo.silogen.ai]
    resources: [jobs/finalizers, workloads/finalizers, clusterqueues/finalizers, kaiwoqueueconfigs/finalizers]
    verbs: [update]
  # To keep the webhooks' address and certificate current, and to remove Kueue's.
  - {apiGroups: [apiextensions.k8s.io], resources: [customresourcedefinitions], resourceNames: DEFINITIONS, verbs: [get, update]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: &webhooks [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [oncue]
    verbs: [get, update]
  - {apiGroups: [admissionregistration.k8s.io], resources: *webhooks, verbs: [list]}
  - apiGroups: [admissionregistration.k8s.io]
    resources: *webhooks
    resourceNames: KUEUE_WEBHOOKS
    verbs: [delete]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames: [v1beta1.visibility.kueue.x-k8s.io, v1beta2.visibility.kueue.x-k8s.io, v1.visibility.oncue]
    verbs: [get, create, patch, delete]
  # To find Kueue and its configuration, to stop it, and to hold its Lease, in whichever namespace it runs.
  - {apiGroups: [apps], resources: [deployments], verbs: [list]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [KUEUE_CONFIG_MAP], verbs: [get]}
  - {if: TAKES_OVER, apiGroups: [apps], resources: [deployments], resourceNames: [KUEUE_DEPLOYMENT], verbs: [patch]}
  - {if: WRITES, apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: LEASES, verbs: [get, update]}
  - {if: WRITES, apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [oncue-roles], verbs: [get, create, patch]}
  - {if: SHADOWS, apiGroups: [""], resources: [configmaps], resourceNames: [oncue-takeover], verbs: [get]}
  # To ask who reads the metrics or the dashboard, and whether they may.
  - {apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create]}
  - {apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: oncue}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: oncue}
subjects: [{kind: ServiceAccount, name: oncue, namespace: NAMESPACE}]
---
if: WRITES
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: oncue-lease, namespace: LEASE_NAMESPACE}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
---
if: WRITES
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: oncue-lease, namespace: LEASE_NAMESPACE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: oncue-lease}
subjects: [{kind: ServiceAccount, name: oncue, namespace: NAMESPACE}]
---
if: WRITES
apiVersion: v1
kind: Secret
metadata: {name: oncue-authority, namespace: NAMESPACE}
---
if: WRITES
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: oncue-authority, namespace: NAMESPACE}
rules:
  - {apiGroups: [""], resources: [secrets], resourceNames: [oncue-authority], verbs: [get, update]}
---
if: WRITES
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: oncue-authority, namespace: NAMESPACE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: oncue-authority}
subjects: [{kind: ServiceAccount, name: oncue, namespace: NAMESPACE}]
---
if: WRITES
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: oncue-takeover, namespace: NAMESPACE}
rules:
  - {apiGroups: [""], resources: [configmaps], resourceNames: [oncue-takeover], verbs: [get, create, patch]}
---
if: WRITES
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: oncue-takeover, namespace: NAMESPACE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: oncue-takeover}
subjects: [{kind: ServiceAccount, name: oncue, namespace: NAMESPACE}]
---
# Shadow mode gets it too, and so can tell whether a take-over would reach every worker.
if: READS_KUBECONFIGS
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: oncue-kubeconfigs, namespace: NAMESPACE}
rules:
  # No names means all.
  - {apiGroups: [""], resources: [secrets], resourceNames: KUBECONFIG_SECRETS, verbs: [get]}
---
if: READS_KUBECONFIGS
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: oncue-kubeconfigs, namespace: NAMESPACE}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: oncue-kubeconfigs}
subjects: [{kind: ServiceAccount, name: oncue, namespace: NAMESPACE}]
---
# Bind it in a team's namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: oncue-user}
rules:
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [kueue.x-k8s.io], resources: [localqueues, workloads], verbs: [get, list, watch]}
  - {apiGroups: [visibility.kueue.x-k8s.io], resources: [localqueues/pendingworkloads], verbs: [get]}
  - {apiGroups: [visibility.oncue], resources: [explanations, jobsummaries, queuesummaries, usage], verbs: [get]}
  # To ask about a job that is not submitted yet. It stores nothing.
  - {apiGroups: [visibility.oncue], resources: [explanations], verbs: [create]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: oncue-admin}
rules:
  - apiGroups: [kueue.x-k8s.io, kaiwo.silogen.ai, config.kaiwo.silogen.ai]
    resources: ["*"]
    verbs: &all [get, list, watch, create, update, patch, delete, deletecollection]
  - {apiGroups: [batch], resources: [jobs], verbs: *all}
  - {apiGroups: [accounting.oncue], resources: [budgets], verbs: *all}
  - {apiGroups: [accounting.oncue], resources: [usagerecords], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [events, namespaces, limitranges, nodes, pods], verbs: &read [get, list, watch]}
  - {apiGroups: [scheduling.k8s.io], resources: [priorityclasses], verbs: *read}
  - {apiGroups: [node.k8s.io], resources: [runtimeclasses], verbs: *read}
  - {apiGroups: [resource.k8s.io], resources: [deviceclasses, resourceclaimtemplates, resourceslices], verbs: *read}
  - {apiGroups: [visibility.kueue.x-k8s.io, visibility.oncue], resources: ["*"], verbs: [get]}
  - {apiGroups: [visibility.oncue], resources: [explanations], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [oncue-roles], verbs: [get, list]}
  - {nonResourceURLs: [/dashboard, /metrics], verbs: [get]}
---
# Whoever may read a namespace's jobs, by Kubernetes' role view or edit or by Kueue's roles, may also ask about them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: oncue-viewer
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.kueue.x-k8s.io/batch-admin: "true"
    rbac.kueue.x-k8s.io/batch-user: "true"
rules:
  - {apiGroups: [visibility.oncue], resources: [explanations, jobsummaries, queuesummaries], verbs: [get]}
  - {apiGroups: [visibility.oncue], resources: [explanations], verbs: [create]}
---
# Bind it to Prometheus.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: oncue-metrics-reader}
rules:
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
if: CONFIGURED
apiVersion: v1
kind: ConfigMap
metadata: {name: oncue, namespace: NAMESPACE}
data: {configuration.yaml: CONFIGURATION}
---
apiVersion: v1
kind: Service
metadata: {name: oncue, namespace: NAMESPACE}
spec:
  selector: {app.kubernetes.io/name: oncue}
  ports: [{name: https, port: 443, targetPort: PORT_NAME}, {name: metrics, port: 8443, targetPort: metrics}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: oncue, namespace: NAMESPACE}
spec:
  replicas: REPLICAS
  minReadySeconds: 15
  selector: {matchLabels: {app.kubernetes.io/name: oncue}}
  template:
    metadata:
      labels: {app.kubernetes.io/name: oncue}
      annotations: {oncue/configuration: CONFIGURATION_DIGEST}
    spec:
      serviceAccountName: oncue
      terminationGracePeriodSeconds: 300
      securityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: {app.kubernetes.io/name: oncue}}
      containers:
        - name: oncue
          image: IMAGE
          command: [/usr/local/bin/oncue]
          args: ARGUMENTS
          ports: [{name: PORT_NAME, containerPort: PORT}, {name: metrics, containerPort: METRICS_PORT}]
          startupProbe: {httpGet: {path: /healthz, port: PORT_NAME, scheme: HTTPS}, periodSeconds: 2, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: PORT_NAME, scheme: HTTPS}, timeoutSeconds: 5}
          readinessProbe: {httpGet: {path: /readyz, port: PORT_NAME, scheme: HTTPS}, timeoutSeconds: 5}
          resources: {requests: {cpu: 250m, memory: 256Mi}, limits: {memory: 2Gi}}
          securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
          volumeMounts:
            - {if: CONFIGURED, name: configuration, mountPath: /etc/oncue, readOnly: true}
            - {name: certificate, mountPath: CERTIFICATE_FOLDER, readOnly: true}
      volumes:
        - {if: CONFIGURED, name: configuration, configMap: {name: oncue}}
        - {name: certificate, secret: {secretName: oncue-certificate, optional: true}}
---
if: WRITES
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: oncue, namespace: NAMESPACE}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: {matchLabels: {app.kubernetes.io/name: oncue}}
