{{- $budget := .Values.controllerManager.podDisruptionBudget }}
{{- if and $budget.enabled (ne .Values.mode "shadow") }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
spec:
  {{- if hasKey $budget "minAvailable" }}
  minAvailable: {{ toJson $budget.minAvailable }}
  {{- else }}
  maxUnavailable: 1
  {{- end }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { {{ include "oncue.labels" . }} }
{{- end }}
