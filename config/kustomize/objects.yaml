# Made by `./dev generate` from the output of `oncue manifests`. Do not edit.
---
apiVersion: "v1"
kind: "ServiceAccount"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
  namespace: "kueue-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
rules:
  - apiGroups: [""]
    resources: ["namespaces", "limitranges"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["scheduling.k8s.io"]
    resources: ["priorityclasses"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["node.k8s.io"]
    resources: ["runtimeclasses"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["resource.k8s.io"]
    resources: ["deviceclasses", "resourceclaimtemplates", "resourceslices"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["cohorts", "provisioningrequestconfigs"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["multikueueclusters", "multikueueconfigs"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["config.kaiwo.silogen.ai"]
    resources: ["kaiwoconfigs"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["accounting.oncue"]
    resources: ["budgets"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["batch"]
    resources: ["cronjobs"]
    verbs: ["get"]
  - apiGroups: ["apps"]
    resources: ["deployments", "replicasets", "statefulsets"]
    verbs: ["get"]
  - apiGroups: ["accounting.oncue"]
    resources: ["usagerecords"]
    verbs: ["get", "list", "watch", "create", "patch", "delete"]
  - apiGroups: ["accounting.oncue"]
    resources: ["budgets/status"]
    verbs: ["patch"]
  - apiGroups: [""]
    resources: ["events"]
    verbs: ["create"]
  - apiGroups: [""]
    resources: ["nodes"]
    verbs: ["get", "list", "watch", "patch"]
  - apiGroups: [""]
    resources: ["pods"]
    verbs: ["get", "list", "watch", "patch", "delete"]
  - apiGroups: [""]
    resources: ["podtemplates"]
    verbs: ["get", "list", "watch", "create", "delete"]
  - apiGroups: ["autoscaling.x-k8s.io"]
    resources: ["provisioningrequests"]
    verbs: ["get", "list", "watch", "create", "delete"]
  - apiGroups: ["batch"]
    resources: ["jobs"]
    verbs: ["get", "list", "watch", "patch", "delete"]
  - apiGroups: ["batch"]
    resources: ["jobs/status"]
    verbs: ["patch"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["admissionchecks"]
    verbs: ["get", "list", "watch", "patch"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["localqueues"]
    verbs: ["get", "list", "watch", "create", "delete"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["workloads", "clusterqueues", "resourceflavors", "topologies", "workloadpriorityclasses"]
    verbs: ["get", "list", "watch", "create", "patch", "delete"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["workloads/status", "clusterqueues/status", "localqueues/status", "cohorts/status", "admissionchecks/status"]
    verbs: ["patch"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["multikueueclusters/status"]
    verbs: ["patch"]
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: ["kaiwoqueueconfigs"]
    verbs: ["get", "list", "watch", "create"]
  - apiGroups: ["kaiwo.silogen.ai"]
    resources: ["kaiwoqueueconfigs/status"]
    verbs: ["patch"]
  - apiGroups: ["batch", "kueue.x-k8s.io", "kaiwo.silogen.ai"]
    resources: ["jobs/finalizers", "workloads/finalizers", "clusterqueues/finalizers", "kaiwoqueueconfigs/finalizers"]
    verbs: ["update"]
  - apiGroups: ["apiextensions.k8s.io"]
    resourceNames: ["resourceflavors.kueue.x-k8s.io", "topologies.kueue.x-k8s.io", "clusterqueues.kueue.x-k8s.io", "localqueues.kueue.x-k8s.io", "cohorts.kueue.x-k8s.io", "workloads.kueue.x-k8s.io", "workloadpriorityclasses.kueue.x-k8s.io", "admissionchecks.kueue.x-k8s.io", "provisioningrequestconfigs.kueue.x-k8s.io", "multikueueclusters.kueue.x-k8s.io", "multikueueconfigs.kueue.x-k8s.io", "kaiwoqueueconfigs.kaiwo.silogen.ai", "kaiwoconfigs.config.kaiwo.silogen.ai", "budgets.accounting.oncue", "usagerecords.accounting.oncue"]
    resources: ["customresourcedefinitions"]
    verbs: ["get", "update"]
  - apiGroups: ["admissionregistration.k8s.io"]
    resourceNames: ["oncue"]
    resources: ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"]
    verbs: ["get", "update"]
  - apiGroups: ["admissionregistration.k8s.io"]
    resources: ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"]
    verbs: ["list"]
  - apiGroups: ["admissionregistration.k8s.io"]
    resourceNames: ["kueue-mutating-webhook-configuration", "kueue-validating-webhook-configuration"]
    resources: ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"]
    verbs: ["delete"]
  - apiGroups: ["apiregistration.k8s.io"]
    resourceNames: ["v1beta1.visibility.kueue.x-k8s.io", "v1beta2.visibility.kueue.x-k8s.io", "v1.visibility.oncue"]
    resources: ["apiservices"]
    verbs: ["get", "create", "patch", "delete"]
  - apiGroups: ["apps"]
    resources: ["deployments"]
    verbs: ["list"]
  - apiGroups: [""]
    resourceNames: ["kueue-manager-config"]
    resources: ["configmaps"]
    verbs: ["get"]
  - apiGroups: ["coordination.k8s.io"]
    resourceNames: ["c1f6bfd2.kueue.x-k8s.io"]
    resources: ["leases"]
    verbs: ["get", "update"]
  - apiGroups: ["coordination.k8s.io"]
    resourceNames: ["oncue-roles"]
    resources: ["leases"]
    verbs: ["get", "create", "patch"]
  - apiGroups: ["authentication.k8s.io"]
    resources: ["tokenreviews"]
    verbs: ["create"]
  - apiGroups: ["authorization.k8s.io"]
    resources: ["subjectaccessreviews"]
    verbs: ["create"]
  - apiGroups: [""]
    resourceNames: ["extension-apiserver-authentication"]
    resources: ["configmaps"]
    verbs: ["get"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRoleBinding"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "ClusterRole"
  name: "oncue"
subjects:
  - kind: "ServiceAccount"
    name: "oncue"
    namespace: "kueue-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-lease"
  namespace: "kueue-system"
rules:
  - apiGroups: ["coordination.k8s.io"]
    resources: ["leases"]
    verbs: ["create"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-lease"
  namespace: "kueue-system"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "oncue-lease"
subjects:
  - kind: "ServiceAccount"
    name: "oncue"
    namespace: "kueue-system"
---
apiVersion: "v1"
kind: "Secret"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-authority"
  namespace: "kueue-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-authority"
  namespace: "kueue-system"
rules:
  - apiGroups: [""]
    resourceNames: ["oncue-authority"]
    resources: ["secrets"]
    verbs: ["get", "update"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-authority"
  namespace: "kueue-system"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "oncue-authority"
subjects:
  - kind: "ServiceAccount"
    name: "oncue"
    namespace: "kueue-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "Role"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-takeover"
  namespace: "kueue-system"
rules:
  - apiGroups: [""]
    resourceNames: ["oncue-takeover"]
    resources: ["configmaps"]
    verbs: ["get", "create", "patch"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "RoleBinding"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-takeover"
  namespace: "kueue-system"
roleRef:
  apiGroup: "rbac.authorization.k8s.io"
  kind: "Role"
  name: "oncue-takeover"
subjects:
  - kind: "ServiceAccount"
    name: "oncue"
    namespace: "kueue-system"
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-user"
rules:
  - apiGroups: ["batch"]
    resources: ["jobs"]
    verbs: ["get", "list", "watch", "create", "update", "patch", "delete"]
  - apiGroups: ["kueue.x-k8s.io"]
    resources: ["localqueues", "workloads"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["visibility.kueue.x-k8s.io"]
    resources: ["localqueues/pendingworkloads"]
    verbs: ["get"]
  - apiGroups: ["visibility.oncue"]
    resources: ["explanations", "jobsummaries", "queuesummaries", "usage"]
    verbs: ["get"]
  - apiGroups: ["visibility.oncue"]
    resources: ["explanations"]
    verbs: ["create"]
  - apiGroups: [""]
    resources: ["events"]
    verbs: ["get", "list", "watch"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-admin"
rules:
  - apiGroups: ["kueue.x-k8s.io", "kaiwo.silogen.ai", "config.kaiwo.silogen.ai"]
    resources: ["*"]
    verbs: ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]
  - apiGroups: ["batch"]
    resources: ["jobs"]
    verbs: ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]
  - apiGroups: ["accounting.oncue"]
    resources: ["budgets"]
    verbs: ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]
  - apiGroups: ["accounting.oncue"]
    resources: ["usagerecords"]
    verbs: ["get", "list", "watch"]
  - apiGroups: [""]
    resources: ["events", "namespaces", "limitranges", "nodes", "pods"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["scheduling.k8s.io"]
    resources: ["priorityclasses"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["node.k8s.io"]
    resources: ["runtimeclasses"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["resource.k8s.io"]
    resources: ["deviceclasses", "resourceclaimtemplates", "resourceslices"]
    verbs: ["get", "list", "watch"]
  - apiGroups: ["visibility.kueue.x-k8s.io", "visibility.oncue"]
    resources: ["*"]
    verbs: ["get"]
  - apiGroups: ["visibility.oncue"]
    resources: ["explanations"]
    verbs: ["create"]
  - apiGroups: ["coordination.k8s.io"]
    resourceNames: ["oncue-roles"]
    resources: ["leases"]
    verbs: ["get", "list"]
  - nonResourceURLs: ["/dashboard", "/metrics"]
    verbs: ["get"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.kueue.x-k8s.io/batch-admin: "true"
    rbac.kueue.x-k8s.io/batch-user: "true"
  name: "oncue-viewer"
rules:
  - apiGroups: ["visibility.oncue"]
    resources: ["explanations", "jobsummaries", "queuesummaries"]
    verbs: ["get"]
  - apiGroups: ["visibility.oncue"]
    resources: ["explanations"]
    verbs: ["create"]
---
apiVersion: "rbac.authorization.k8s.io/v1"
kind: "ClusterRole"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue-metrics-reader"
rules:
  - nonResourceURLs: ["/metrics"]
    verbs: ["get"]
---
apiVersion: "v1"
data:
  configuration.yaml: "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n"
kind: "ConfigMap"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
  namespace: "kueue-system"
---
apiVersion: "v1"
kind: "Service"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
  namespace: "kueue-system"
spec:
  ports:
    - name: "https"
      port: 443
      targetPort: "https"
    - name: "metrics"
      port: 8443
      targetPort: "metrics"
  selector:
    app.kubernetes.io/name: "oncue"
---
apiVersion: "apps/v1"
kind: "Deployment"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
  namespace: "kueue-system"
spec:
  minReadySeconds: 15
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: "oncue"
  template:
    metadata:
      annotations:
        oncue/configuration: "72d10"
      labels:
        app.kubernetes.io/name: "oncue"
    spec:
      containers:
        - args: ["attach", "--config", "/etc/oncue/configuration.yaml", "--log-format", "json"]
          command: ["/usr/local/bin/oncue"]
          image: "oncue:latest"
          livenessProbe:
            httpGet:
              path: "/healthz"
              port: "https"
              scheme: "HTTPS"
            timeoutSeconds: 5
          name: "oncue"
          ports:
            - containerPort: 9443
              name: "https"
            - containerPort: 8443
              name: "metrics"
          readinessProbe:
            httpGet:
              path: "/readyz"
              port: "https"
              scheme: "HTTPS"
            timeoutSeconds: 5
          resources:
            limits:
              memory: "2Gi"
            requests:
              cpu: "250m"
              memory: "256Mi"
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: ["ALL"]
            readOnlyRootFilesystem: true
          startupProbe:
            failureThreshold: 150
            httpGet:
              path: "/healthz"
              port: "https"
              scheme: "HTTPS"
            periodSeconds: 2
          volumeMounts:
            - mountPath: "/etc/oncue"
              name: "configuration"
              readOnly: true
            - mountPath: "/tmp/k8s-webhook-server/serving-certs"
              name: "certificate"
              readOnly: true
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: "RuntimeDefault"
      serviceAccountName: "oncue"
      terminationGracePeriodSeconds: 300
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: "oncue"
          maxSkew: 1
          topologyKey: "kubernetes.io/hostname"
          whenUnsatisfiable: "ScheduleAnyway"
      volumes:
        - configMap:
            name: "oncue"
          name: "configuration"
        - name: "certificate"
          secret:
            optional: true
            secretName: "oncue-certificate"
---
apiVersion: "policy/v1"
kind: "PodDisruptionBudget"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
  namespace: "kueue-system"
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: "oncue"
  unhealthyPodEvictionPolicy: "AlwaysAllow"
---
apiVersion: "admissionregistration.k8s.io/v1"
kind: "MutatingWebhookConfiguration"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
webhooks:
  - admissionReviewVersions: ["v1"]
    clientConfig:
      service:
        name: "oncue"
        namespace: "kueue-system"
        path: "/mutate"
        port: 443
      url: ~
    failurePolicy: "Fail"
    name: "mutate.oncue.kueue.x-k8s.io"
    rules:
      - apiGroups: ["batch"]
        apiVersions: ["v1"]
        operations: ["CREATE", "UPDATE"]
        resources: ["jobs"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE"]
        resources: ["workloads"]
        scope: "*"
    sideEffects: "None"
  - admissionReviewVersions: ["v1"]
    clientConfig:
      service:
        name: "oncue"
        namespace: "kueue-system"
        path: "/mutate"
        port: 443
      url: ~
    failurePolicy: "Fail"
    name: "record-user.oncue.kueue.x-k8s.io"
    sideEffects: "None"
---
apiVersion: "admissionregistration.k8s.io/v1"
kind: "ValidatingWebhookConfiguration"
metadata:
  labels:
    app.kubernetes.io/name: "oncue"
  name: "oncue"
webhooks:
  - admissionReviewVersions: ["v1"]
    clientConfig:
      service:
        name: "oncue"
        namespace: "kueue-system"
        path: "/validate"
        port: 443
      url: ~
    failurePolicy: "Fail"
    name: "validate.oncue.kueue.x-k8s.io"
    rules:
      - apiGroups: ["batch"]
        apiVersions: ["v1"]
        operations: ["CREATE", "UPDATE"]
        resources: ["jobs"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["UPDATE"]
        resources: ["workloads/status"]
        scope: "*"
      - apiGroups: [""]
        apiVersions: ["v1"]
        operations: ["UPDATE"]
        resources: ["pods/resize"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["resourceflavors"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["topologies"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["clusterqueues"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["localqueues"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["cohorts"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["workloads"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["workloadpriorityclasses"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["admissionchecks"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["provisioningrequestconfigs"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["multikueueclusters"]
        scope: "*"
      - apiGroups: ["kueue.x-k8s.io"]
        apiVersions: ["v1beta2"]
        operations: ["CREATE", "UPDATE"]
        resources: ["multikueueconfigs"]
        scope: "*"
      - apiGroups: ["kaiwo.silogen.ai"]
        apiVersions: ["v1alpha1"]
        operations: ["CREATE", "UPDATE"]
        resources: ["kaiwoqueueconfigs"]
        scope: "*"
      - apiGroups: ["config.kaiwo.silogen.ai"]
        apiVersions: ["v1alpha1"]
        operations: ["CREATE", "UPDATE"]
        resources: ["kaiwoconfigs"]
        scope: "*"
      - apiGroups: ["accounting.oncue"]
        apiVersions: ["v1"]
        operations: ["CREATE", "UPDATE"]
        resources: ["budgets"]
        scope: "*"
    sideEffects: "None"
  - admissionReviewVersions: ["v1"]
    clientConfig:
      service:
        name: "oncue"
        namespace: "kueue-system"
        path: "/validate"
        port: 443
      url: ~
    failurePolicy: "Fail"
    name: "validate-elsewhere.oncue.kueue.x-k8s.io"
    sideEffects: "None"
  - admissionReviewVersions: ["v1"]
    clientConfig:
      service:
        name: "oncue"
        namespace: "kueue-system"
        path: "/validate-tenant"
        port: 443
      url: ~
    failurePolicy: "Fail"
    name: "validate-tenant.oncue.kueue.x-k8s.io"
    sideEffects: "None"
  - admissionReviewVersions: ["v1"]
    clientConfig:
      service:
        name: "oncue"
        namespace: "kueue-system"
        path: "/validate"
        port: 443
      url: ~
    failurePolicy: "Ignore"
    name: "validate-nodes.oncue.kueue.x-k8s.io"
    sideEffects: "None"
