{{- /*
The replicas fill in each entry's rules, namespaceSelector, matchConditions and caBundle. If the chart set them too, an
old replica could write its own back during an upgrade, and Helm's next change to them would conflict. Until then an
entry does nothing, so an image that cannot be pulled blocks no Job.
*/}}
{{- define "oncue.webhook" -}}
- name: {{ .name }}.oncue.kueue.x-k8s.io
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: {{ quote .namespace }}, name: oncue, path: {{ .path }}, port: 443}
  failurePolicy: {{ .failurePolicy | default "Fail" }}
  sideEffects: None
{{- end }}
{{- if ne .Values.mode "shadow" }}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: oncue
  labels: { {{ include "oncue.labels" . }} }
webhooks:
{{ include "oncue.webhook" (dict "name" "mutate" "path" "/mutate" "namespace" .Release.Namespace) }}
  {{- if eq .Values.mutatingWebhook.reinvocationPolicy "IfNeeded" }}
  reinvocationPolicy: IfNeeded
  {{- end }}
{{ include "oncue.webhook" (dict "name" "record-user" "path" "/mutate" "namespace" .Release.Namespace) }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: oncue
  labels: { {{ include "oncue.labels" . }} }
webhooks:
{{ include "oncue.webhook" (dict "name" "validate" "path" "/validate" "namespace" .Release.Namespace) }}
{{ include "oncue.webhook" (dict "name" "validate-elsewhere" "path" "/validate" "namespace" .Release.Namespace) }}
{{ include "oncue.webhook" (dict "name" "validate-tenant" "path" "/validate-tenant" "namespace" .Release.Namespace) }}
{{ include "oncue.webhook" (dict "name" "validate-nodes" "path" "/validate" "namespace" .Release.Namespace "failurePolicy" "Ignore") }}
{{- end }}
