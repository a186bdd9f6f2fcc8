{{- $configuration := include "oncue.configuration" . | fromJson }}
{{- $configured := include "oncue.configured" . }}
{{- $pods := .Values.controllerManager }}
{{- $manager := $pods.manager }}
{{- $port := include "oncue.portName" . }}
{{- $imageName := base $manager.image.repository }}
{{- if and (contains "kueue" $imageName) (not (contains "oncue" $imageName)) }}
  {{- fail (printf "controllerManager.manager.image.repository: %s is Kueue's image; give the repository and tag of oncue's" $manager.image.repository) }}
{{- end }}
{{- if and (eq .Values.mode "shadow") (lookup "v1" "ConfigMap" .Release.Namespace "oncue-takeover") }}
  {{- fail "mode: oncue has taken over, so shadow would leave nothing to enforce quota; run `oncue rollback` first" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: oncue
  namespace: {{ quote .Release.Namespace }}
  labels: { {{ include "oncue.labels" . }} }
spec:
  replicas: {{ eq .Values.mode "shadow" | ternary 1 $pods.replicas }}
  minReadySeconds: 15
  {{- with $pods.strategy }}
  strategy: {{ toJson . }}
  {{- end }}
  selector:
    matchLabels: { {{ include "oncue.labels" . }} }
  template:
    metadata:
      labels: { {{ include "oncue.labels" . }} }
      {{- /* A new Configuration changes the digest, and so restarts the replicas. */}}
      annotations: {{ merge (dict "oncue/configuration" (sha1sum $configuration.text | trunc 5)) $manager.podAnnotations | toJson }}
    spec:
      serviceAccountName: oncue
      terminationGracePeriodSeconds: 300
      securityContext: {{ toJson $manager.podSecurityContext }}
      {{- range $field, $value := pick $pods "hostNetwork" "dnsPolicy" "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- if $value }}
      {{ $field }}: {{ toJson $value }}
      {{- end }}
      {{- end }}
      {{- with $manager.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with $pods.topologySpreadConstraints }}
      topologySpreadConstraints: {{ toJson . }}
      {{- else }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { {{ include "oncue.labels" . }} }
      {{- end }}
      containers:
        - name: oncue
          image: {{ printf "%s:%v" $manager.image.repository ($manager.image.tag | default .Chart.AppVersion) | quote }}
          {{- with $manager.image.pullPolicy }}
          imagePullPolicy: {{ quote . }}
          {{- end }}
          {{- /* So a copy of Kueue's image under another name fails to start. */}}
          command: [/usr/local/bin/oncue]
          args:
            - attach
            {{- if $configured }}
            - --config
            - /etc/oncue/configuration.yaml
            {{- end }}
            - --log-format
            - json
            {{- if eq .Values.mode "shadow" }}
            - --shadow
            {{- else if eq .Values.mode "takeover" }}
            - --take-over
            {{- end }}
            {{- if .Values.ignoreUnsupported }}
            - --ignore-unsupported
            {{- end }}
            {{- if .Values.allowDisruption }}
            - --allow-disruption
            {{- end }}
          ports:
            - {name: {{ $port }}, containerPort: {{ toJson $configuration.port }}}
            - {name: metrics, containerPort: {{ $configuration.metricsPort }}}
          {{- $health := dict "httpGet" (dict "path" "/healthz" "port" $port "scheme" "HTTPS") }}
          {{- $readiness := dict "httpGet" (dict "path" "/readyz" "port" $port "scheme" "HTTPS") }}
          startupProbe: {{ merge (dict "periodSeconds" 2 "failureThreshold" 150) $health | toJson }}
          livenessProbe: {{ merge $health $pods.livenessProbe | toJson }}
          readinessProbe: {{ merge $readiness $pods.readinessProbe | toJson }}
          resources: {{ toJson $manager.resources }}
          securityContext: {{ toJson $manager.containerSecurityContext }}
          volumeMounts:
            {{- if $configured }}
            - {name: configuration, mountPath: /etc/oncue, readOnly: true}
            {{- end }}
            - {name: certificate, mountPath: {{ quote $configuration.certDir }}, readOnly: true}
      volumes:
        {{- if $configured }}
        - {name: configuration, configMap: {name: oncue}}
        {{- end }}
        - {name: certificate, secret: {secretName: oncue-certificate, optional: {{ not .Values.enableCertManager }}}}
