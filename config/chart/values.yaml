# The values have the names that they have in Kueue's chart. One of Kueue's that oncue does not act on gets a warning.

# install: on a cluster without Kueue.
# shadow: beside Kueue, with rights only to read.
# takeover: stop Kueue, and take its place.
mode: install
kueue:
  # What the names of Kueue's objects begin with, as in kueue-controller-manager.
  fullname: kueue
# Start even if objects in the cluster use features that oncue lacks.
ignoreUnsupported: false
# Start even if that stops running jobs.
allowDisruption: false
multiKueue:
  # Let oncue read the Secrets in its namespace, for the kubeconfigs of worker clusters. Only a manager needs this.
  enabled: false
  # If not empty, only the Secrets with these names.
  secrets: []

managerConfig:
  # Kueue's Configuration, as text, with any JobKind documents after it. If it is empty, the mode install uses the
  # defaults, and the other modes use the Configuration of the Kueue that they find.
  controllerManagerConfigYaml: ""

controllerManager:
  # Items such as {name: PartialAdmission, enabled: true}, which are added to the Configuration.
  featureGates: []
  # Shadow mode always runs one.
  replicas: 2
  strategy: {}
  hostNetwork: false
  dnsPolicy: ""
  imagePullSecrets: []
  nodeSelector: {}
  tolerations: []
  # If empty, the replicas prefer different Nodes.
  topologySpreadConstraints: []
  livenessProbe: {timeoutSeconds: 5}
  readinessProbe: {timeoutSeconds: 5}
  podDisruptionBudget:
    # One replica may be evicted at a time, unless you add minAvailable.
    enabled: true
  manager:
    image: {repository: oncue, tag: latest, pullPolicy: ""}
    priorityClassName: ""
    podAnnotations: {}
    resources:
      requests: {cpu: 250m, memory: 256Mi}
      limits: {memory: 2Gi}
    podSecurityContext: {runAsNonRoot: true, runAsUser: 65532, seccompProfile: {type: RuntimeDefault}}
    containerSecurityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}

# One Service, named oncue, has both the webhook port and the metrics port.
webhookService:
  ipDualStack: {enabled: false, ipFamilies: [IPv6, IPv4], ipFamilyPolicy: PreferDualStack}
metricsService:
  labels: {}
  annotations: {}
mutatingWebhook:
  reinvocationPolicy: Never

# Get the certificate from cert-manager. Otherwise the replicas issue their own.
enableCertManager: false
certManager:
  # If empty, the chart makes a certificate authority.
  issuerRef: {}

# Make a ServiceMonitor, and let Prometheus read the metrics.
enablePrometheus: false
metrics:
  prometheusNamespace: monitoring
  prometheusServiceAccount: prometheus-k8s
  serviceMonitor:
    labels: {}
    # If empty, Prometheus verifies a certificate from cert-manager, but not one that the replicas issued.
    tlsConfig: {}
  # Make a PrometheusRule.
  alerts: {enabled: false, labels: {}}
  # Make a ConfigMap for Grafana's sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}
