{{- $labels := include "oncue.labels" . | fromYaml }}
{{- $metrics := .Values.metrics }}
{{- if .Values.enablePrometheus }}
{{- $prometheus := dict "kind" "ServiceAccount" "name" $metrics.prometheusServiceAccount "namespace" $metrics.prometheusNamespace }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (dict) $labels $metrics.serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{ toJson $labels }}
  endpoints:
    - port: metrics
      scheme: https
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      {{- if $metrics.serviceMonitor.tlsConfig }}
      tlsConfig: {{ toJson $metrics.serviceMonitor.tlsConfig }}
      {{- else if and .Values.enableCertManager (include "oncue.configured" .) }}
      tlsConfig:
        serverName: oncue.{{ .Release.Namespace }}.svc
        ca: {secret: {name: oncue-certificate, key: ca.crt}}
      {{- else }}
      # The only Secret entry that has the replicas' own authority has its key too.
      tlsConfig: {insecureSkipVerify: true}
      {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: oncue-prometheus
  labels: {{ toJson $labels }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: oncue-metrics-reader}
subjects: [{{ toJson $prometheus }}]
---
# For Prometheus to find the replicas.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: oncue-prometheus
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson $labels }}
rules:
  - {apiGroups: [""], resources: [services, endpoints, pods], verbs: [get, list, watch]}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: oncue-prometheus
  namespace: {{ quote .Release.Namespace }}
  labels: {{ toJson $labels }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: oncue-prometheus}
subjects: [{{ toJson $prometheus }}]
{{- end }}
{{- if $metrics.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (dict) $labels $metrics.alerts.labels | toJson }}
spec:
  {{- .Files.Get "monitoring/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if $metrics.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: oncue-dashboard
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (dict) $labels $metrics.dashboard.labels | toJson }}
data:
  oncue.json: |
    {{- .Files.Get "monitoring/dashboard.json" | nindent 4 }}
{{- end }}
