{{- define "oncue.rule" -}}
- apiGroups: [{{ regexFind "^.*/" .resource.apiVersion | trimSuffix "/" | quote }}]
  resources: [{{ print .resource.plural (.suffix | default "") | quote }}]
  verbs: [{{ .verbs }}]
{{- end }}

{{/* The rules that the ClusterRole `role` needs for the JobKind `kind`, as `oncue manifests` grants them. */}}
{{- define "oncue.jobKindRules" -}}
{{- $kind := .kind }}
{{- if not (and ($kind.resource).apiVersion ($kind.resource).plural) }}
  {{- fail (printf "managerConfig.controllerManagerConfigYaml: give the JobKind %v a resource with apiVersion and plural" $kind.framework) }}
{{- end }}
{{- if has .role (list "oncue-user" "oncue-admin") }}
{{ include "oncue.rule" (dict "resource" $kind.resource "verbs" "get, list, watch, create, update, patch, delete") }}
{{- else if eq .role "oncue" }}
  {{- range concat ($kind.reads | default list) ($kind.makes | default list) }}
{{ include "oncue.rule" (dict "resource" . "verbs" "get, list, watch") }}
  {{- end }}
  {{- range eq (toString $kind.reader) "RayService" | ternary $kind.makes list }}
{{ include "oncue.rule" (dict "resource" . "verbs" "delete") }}
  {{- end }}
  {{- if not $kind.gate }}
{{ include "oncue.rule" (dict "resource" $kind.resource "verbs" "get, list, watch, patch, delete") }}
{{ include "oncue.rule" (dict "resource" $kind.resource "suffix" "/finalizers" "verbs" "update") }}
    {{- if $kind.managedBy }}
{{ include "oncue.rule" (dict "resource" $kind.resource "suffix" "/status" "verbs" "patch") }}
    {{- end }}
  {{- else if not $kind.gate.eachPod }}
{{ include "oncue.rule" (dict "resource" $kind.resource "verbs" "get, list, watch") }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The replicas' rules for a name in multiKueue.externalFrameworks, whose plural is guessed as oncue guesses it. */}}
{{- define "oncue.dispatchedKindRules" -}}
{{- $parts := splitn "." 3 . }}
{{- if not $parts._2 }}
  {{- fail (printf "managerConfig.controllerManagerConfigYaml: write %s in multiKueue.externalFrameworks like Kind.v1.example.com" .) }}
{{- end }}
{{- $stem := lower $parts._0 }}
{{- if hasSuffix "y" $stem }}{{ $stem = print (trimSuffix "y" $stem) "ie" }}{{ else if hasSuffix "s" $stem }}{{ $stem = print $stem "e" }}{{ end }}
{{- $resource := dict "apiVersion" (printf "%s/%s" $parts._2 $parts._1) "plural" (print $stem "s") }}
{{ include "oncue.rule" (dict "resource" $resource "verbs" "get, list, watch") }}
{{ include "oncue.rule" (dict "resource" $resource "suffix" "/status" "verbs" "patch") }}
{{- end }}

{{/* The replicas' rules for finding Kueue, stopping it, and holding its Lease. */}}
{{- define "oncue.kueueRules" -}}
{{- $kueue := .Values.kueue.fullname }}
- {apiGroups: [""], resources: [configmaps], resourceNames: [{{ $kueue }}-manager-config], verbs: [get]}
{{- if eq .Values.mode "shadow" }}
- {apiGroups: [""], resources: [configmaps], resourceNames: [oncue-takeover], verbs: [get]}
{{- else }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  resourceNames: [{{ $kueue }}-mutating-webhook-configuration, {{ $kueue }}-validating-webhook-configuration]
  verbs: [delete]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: {{ (include "oncue.configuration" . | fromJson).leases | toJson }}
  verbs: [get, update]
{{- end }}
{{- if eq .Values.mode "takeover" }}
- {apiGroups: [apps], resources: [deployments], resourceNames: [{{ $kueue }}-controller-manager], verbs: [patch]}
{{- end }}
{{- end }}
