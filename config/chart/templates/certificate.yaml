{{- if ne .Values.mode "shadow" }}
# The replicas keep their certificate authority here.
apiVersion: v1
kind: Secret
metadata:
  name: oncue-authority
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
{{- end }}
{{- if .Values.enableCertManager }}
{{- if not .Values.certManager.issuerRef }}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: oncue-self-signed
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
spec: {selfSigned: {}}
---
# With an authority that outlives them, the replicas may pick up a renewed certificate at different times.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: oncue-issuer
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
spec:
  isCA: true
  commonName: oncue
  duration: 87600h
  secretName: oncue-issuer
  secretTemplate:
    labels: { {{ include "oncue.labels" . }} }
  issuerRef: {kind: Issuer, name: oncue-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
spec: {ca: {secretName: oncue-issuer}}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
spec:
  dnsNames: [oncue.{{ .Release.Namespace }}.svc]
  secretName: oncue-certificate
  secretTemplate:
    labels: { {{ include "oncue.labels" . }} }
  issuerRef: {{ .Values.certManager.issuerRef | default (dict "kind" "Issuer" "name" "oncue") | toJson }}
{{- end }}
