{{- if include "oncue.configured" . }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
data:
  {{- dict "configuration.yaml" (include "oncue.configuration" . | fromJson).text | toYaml | nindent 2 }}
{{ end }}
