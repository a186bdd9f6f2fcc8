apiVersion: v1
kind: Service
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: {{ merge (include "oncue.labels" . | fromYaml) .Values.metricsService.labels | toJson }}
  {{- with .Values.metricsService.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  selector: { {{ include "oncue.labels" . }} }
  ports:
    - {name: https, port: 443, targetPort: {{ include "oncue.portName" . }}}
    - {name: metrics, port: 8443, targetPort: metrics}
  {{- with .Values.webhookService.ipDualStack }}
  {{- if .enabled }}
  ipFamilies: {{ toJson .ipFamilies }}
  ipFamilyPolicy: {{ quote .ipFamilyPolicy }}
  {{- end }}
  {{- end }}
