{{- define "oncue.labels" -}}
app.kubernetes.io/name: oncue
{{- end }}

{{/* Not empty if the replicas get a Configuration from the chart, and not from Kueue. */}}
{{- define "oncue.configured" -}}
{{- if or (eq .Values.mode "install") .Values.managerConfig.controllerManagerConfigYaml }}yes{{ end }}
{{- end }}

{{/*
As JSON: `text` for the ConfigMap, the Configuration in it as `settings`, its JobKind documents as `jobKinds`, and the
settings that other objects depend on, with their defaults.
*/}}
{{- define "oncue.configuration" -}}
{{- $field := "managerConfig.controllerManagerConfigYaml" }}
{{- $text := .Values.managerConfig.controllerManagerConfigYaml | default "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration" }}
{{- $settings := dict }}
{{- $jobKinds := list }}
{{- range regexSplit "(?m)^---" $text -1 }}
  {{- $document := fromYaml . }}
  {{- if hasKey $document "Error" }}
    {{- fail (printf "%s: correct its YAML: %s" $field $document.Error) }}
  {{- else if eq (toString $document.kind) "JobKind" }}
    {{- $jobKinds = append $jobKinds $document }}
  {{- else if and (eq (toString $document.kind) "Configuration") (not $settings) }}
    {{- $settings = $document }}
  {{- else if $document }}
    {{- fail (printf "%s: give one document of kind Configuration, and otherwise only JobKinds" $field) }}
  {{- end }}
{{- end }}
{{- if not $settings }}
  {{- fail (printf "%s: add a document of kind Configuration" $field) }}
{{- end }}
{{- if ne ($settings.namespace | default .Release.Namespace | toString) .Release.Namespace }}
  {{- fail (printf "%s has `namespace: %v`, but the release is in %s; remove that line, or install there" $field $settings.namespace .Release.Namespace) }}
{{- end }}

{{- $given := deepCopy $settings }}
{{- range .Values.controllerManager.featureGates }}
  {{- $_ := set $settings "featureGates" (set ($settings.featureGates | default dict) .name .enabled) }}
{{- end }}
{{- if .Values.enableCertManager }}
  {{- $_ := set $settings "internalCertManagement" (dict "enable" false) }}
{{- end }}
{{- if not (deepEqual $given $settings) }}
  {{- $text = toYaml $settings }}
  {{- range $jobKinds }}{{ $text = printf "%s\n---\n%s" $text (toYaml .) }}{{ end }}
{{- end }}

{{- $metricsAddress := ($settings.metrics).bindAddress | default "" | toString }}
{{- if and .Values.enablePrometheus (eq $metricsAddress "0") }}
  {{- fail (printf "enablePrometheus needs the metrics port; remove metrics.bindAddress from %s" $field) }}
{{- end }}
{{- dict
  "text" (printf "%s\n" (trimSuffix "\n" $text))
  "settings" $settings
  "jobKinds" $jobKinds
  "frameworks" (($settings.integrations).frameworks | default (list "batch/job"))
  "port" (($settings.webhook).port | default 9443)
  "certDir" (($settings.webhook).certDir | default "/tmp/k8s-webhook-server/serving-certs")
  "metricsPort" (regexFind ":[0-9]+$" $metricsAddress | trimPrefix ":" | default "8443" | int)
  "leases" (list "c1f6bfd2.kueue.x-k8s.io" ($settings.leaderElection).resourceName | compact | uniq | sortAlpha)
  "leaseNamespace" (($settings.leaderElection).resourceNamespace | default .Release.Namespace)
  | toJson }}
{{- end }}

{{/* With a port name of its own, a shadow replica gets no webhook calls during an upgrade to another mode. */}}
{{- define "oncue.portName" -}}
{{ eq .Values.mode "shadow" | ternary "shadow" "https" }}
{{- end }}
