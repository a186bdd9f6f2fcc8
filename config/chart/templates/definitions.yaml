{{- /*
Helm 4 applies a chart's crds/ folder over existing CRDs, which would replace Kueue's even in shadow mode. So the CRDs
are templates, and one that exists is rendered only if this release made it. Helm never deletes them, because that
would delete every queue.
*/}}
{{- if ne .Values.mode "shadow" }}
{{- range rest (splitList "\n---\n" (.Files.Get "definitions/definitions.yaml")) }}
  {{- $definition := fromYaml . }}
  {{- $stored := lookup $definition.apiVersion $definition.kind "" $definition.metadata.name }}
  {{- $owner := ($stored.metadata).annotations | default dict }}
  {{- $isOurs := and (eq (get $owner "meta.helm.sh/release-name") $.Release.Name)
                     (eq (get $owner "meta.helm.sh/release-namespace") $.Release.Namespace) (hasKey $owner "oncue/chart") }}
  {{- $isNeeded := or (eq $.Values.mode "install") (eq $definition.spec.group "accounting.oncue") }}
  {{- if and $isNeeded (or (not $stored) $isOurs) }}
    {{- $_ := set $definition.metadata "annotations" (dict "helm.sh/resource-policy" "keep" "oncue/chart" $.Chart.Version) }}
    {{- with $definition.spec.conversion }}
      {{- $_ := set .webhook.clientConfig.service "namespace" $.Release.Namespace }}
    {{- end }}
---
{{ toYaml $definition }}
  {{- end }}
{{- end }}
{{- end }}
