{{- $configuration := include "oncue.configuration" . | fromJson }}
{{- $table := .Files.Get "rules.yaml" | fromYaml }}
{{- $frameworks := $configuration.frameworks }}
{{- if not ($configuration.settings.featureGates).SparkApplicationIntegration }}
  {{- $frameworks = without $frameworks "sparkoperator.k8s.io/sparkapplication" }}
{{- end }}
{{- if not (include "oncue.configured" .) }}{{ $frameworks = keys $table.frameworks | sortAlpha }}{{ end }}
{{- range $configuration.jobKinds }}
  {{- $frameworks = without $frameworks .framework }}
  {{- if .gate }}{{ $frameworks = append $frameworks "pod" }}{{ end }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
{{- range $role, $rules := $table.always }}
  {{- range $frameworks }}
    {{- $rules = concat $rules (dig (toString .) $role list $table.frameworks) }}
  {{- end }}
  {{- range $configuration.jobKinds }}
    {{- $rules = concat $rules (include "oncue.jobKindRules" (dict "role" $role "kind" .) | fromYamlArray) }}
  {{- end }}
  {{- if eq $role "oncue" }}
    {{- $rules = concat $rules (include "oncue.kueueRules" $ | fromYamlArray) }}
    {{- range ($configuration.settings.multiKueue).externalFrameworks }}
      {{- $rules = concat $rules (include "oncue.dispatchedKindRules" (toString .name) | fromYamlArray) }}
    {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role }}
  {{- if eq $role "oncue-viewer" }}
  labels: { {{ include "oncue.labels" $ }}, rbac.authorization.k8s.io/aggregate-to-view: "true",
            rbac.kueue.x-k8s.io/batch-admin: "true", rbac.kueue.x-k8s.io/batch-user: "true" }
  {{- else }}
  labels: { {{ include "oncue.labels" $ }} }
  {{- end }}
rules:
  {{- range $rule := uniq $rules }}
    {{- /* A TokenReview or SubjectAccessReview is created, but not stored. */}}
    {{- if and (eq $role "oncue") (eq $.Values.mode "shadow") (not (hasSuffix "reviews" (first $rule.resources))) }}
      {{- $verbs := list }}
      {{- range $rule.verbs }}{{ if has . (list "get" "list" "watch") }}{{ $verbs = append $verbs . }}{{ end }}{{ end }}
      {{- $_ := set $rule "verbs" (has "leases" $rule.resources | ternary list $verbs) }}
    {{- end }}
    {{- if $rule.verbs }}
  - {{ toJson $rule }}
    {{- end }}
  {{- end }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: oncue
  labels: { {{ include "oncue.labels" . }} }
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: oncue}
subjects: [{kind: ServiceAccount, name: oncue, namespace: {{ quote .Release.Namespace }}}]
{{- $roles := eq .Values.mode "shadow" | ternary dict $table.namespaced }}
{{- if .Values.multiKueue.enabled }}
  {{- $rule := dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" .Values.multiKueue.secrets "verbs" (list "get") }}
  {{- $_ := set $roles "oncue-kubeconfigs" (list $rule) }}
{{- end }}
{{- range $role, $rules := $roles }}
{{- $namespace := eq $role "oncue-lease" | ternary $configuration.leaseNamespace $.Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $role }}
  namespace: {{ quote $namespace }}
  labels: { {{ include "oncue.labels" $ }} }
rules: {{ toJson $rules }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $role }}
  namespace: {{ quote $namespace }}
  labels: { {{ include "oncue.labels" $ }} }
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $role }}}
subjects: [{kind: ServiceAccount, name: oncue, namespace: {{ quote $.Release.Namespace }}}]
{{- end }}
