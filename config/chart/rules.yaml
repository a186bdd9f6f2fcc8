# Made by `./dev generate` from the output of `oncue manifests`. Do not edit.
namespaced:
  oncue-lease:
    - {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["create"]}
  oncue-authority:
    - {"apiGroups": [""], "resourceNames": ["oncue-authority"], "resources": ["secrets"], "verbs": ["get", "update"]}
  oncue-takeover:
    - {"apiGroups": [""], "resourceNames": ["oncue-takeover"], "resources": ["configmaps"], "verbs": ["get", "create", "patch"]}
always:
  oncue:
    - {"apiGroups": [""], "resources": ["namespaces", "limitranges"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["scheduling.k8s.io"], "resources": ["priorityclasses"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["node.k8s.io"], "resources": ["runtimeclasses"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["resource.k8s.io"], "resources": ["deviceclasses", "resourceclaimtemplates", "resourceslices"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["cohorts", "provisioningrequestconfigs"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["multikueueclusters", "multikueueconfigs"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["config.kaiwo.silogen.ai"], "resources": ["kaiwoconfigs"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["accounting.oncue"], "resources": ["budgets"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["batch"], "resources": ["cronjobs"], "verbs": ["get"]}
    - {"apiGroups": ["apps"], "resources": ["deployments", "replicasets", "statefulsets"], "verbs": ["get"]}
    - {"apiGroups": ["accounting.oncue"], "resources": ["usagerecords"], "verbs": ["get", "list", "watch", "create", "patch", "delete"]}
    - {"apiGroups": ["accounting.oncue"], "resources": ["budgets/status"], "verbs": ["patch"]}
    - {"apiGroups": [""], "resources": ["events"], "verbs": ["create"]}
    - {"apiGroups": [""], "resources": ["nodes"], "verbs": ["get", "list", "watch", "patch"]}
    - {"apiGroups": [""], "resources": ["pods"], "verbs": ["get", "list", "watch", "patch", "delete"]}
    - {"apiGroups": [""], "resources": ["podtemplates"], "verbs": ["get", "list", "watch", "create", "delete"]}
    - {"apiGroups": ["autoscaling.x-k8s.io"], "resources": ["provisioningrequests"], "verbs": ["get", "list", "watch", "create", "delete"]}
    - {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
    - {"apiGroups": ["batch"], "resources": ["jobs/status"], "verbs": ["patch"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["admissionchecks"], "verbs": ["get", "list", "watch", "patch"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["localqueues"], "verbs": ["get", "list", "watch", "create", "delete"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["workloads", "clusterqueues", "resourceflavors", "topologies", "workloadpriorityclasses"], "verbs": ["get", "list", "watch", "create", "patch", "delete"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["workloads/status", "clusterqueues/status", "localqueues/status", "cohorts/status", "admissionchecks/status"], "verbs": ["patch"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["multikueueclusters/status"], "verbs": ["patch"]}
    - {"apiGroups": ["kaiwo.silogen.ai"], "resources": ["kaiwoqueueconfigs"], "verbs": ["get", "list", "watch", "create"]}
    - {"apiGroups": ["kaiwo.silogen.ai"], "resources": ["kaiwoqueueconfigs/status"], "verbs": ["patch"]}
    - {"apiGroups": ["batch", "kueue.x-k8s.io", "kaiwo.silogen.ai"], "resources": ["jobs/finalizers", "workloads/finalizers", "clusterqueues/finalizers", "kaiwoqueueconfigs/finalizers"], "verbs": ["update"]}
    - {"apiGroups": ["apiextensions.k8s.io"], "resourceNames": ["resourceflavors.kueue.x-k8s.io", "topologies.kueue.x-k8s.io", "clusterqueues.kueue.x-k8s.io", "localqueues.kueue.x-k8s.io", "cohorts.kueue.x-k8s.io", "workloads.kueue.x-k8s.io", "workloadpriorityclasses.kueue.x-k8s.io", "admissionchecks.kueue.x-k8s.io", "provisioningrequestconfigs.kueue.x-k8s.io", "multikueueclusters.kueue.x-k8s.io", "multikueueconfigs.kueue.x-k8s.io", "kaiwoqueueconfigs.kaiwo.silogen.ai", "kaiwoconfigs.config.kaiwo.silogen.ai", "budgets.accounting.oncue", "usagerecords.accounting.oncue"], "resources": ["customresourcedefinitions"], "verbs": ["get", "update"]}
    - {"apiGroups": ["admissionregistration.k8s.io"], "resourceNames": ["oncue"], "resources": ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"], "verbs": ["get", "update"]}
    - {"apiGroups": ["admissionregistration.k8s.io"], "resources": ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"], "verbs": ["list"]}
    - {"apiGroups": ["apiregistration.k8s.io"], "resourceNames": ["v1beta1.visibility.kueue.x-k8s.io", "v1beta2.visibility.kueue.x-k8s.io", "v1.visibility.oncue"], "resources": ["apiservices"], "verbs": ["get", "create", "patch", "delete"]}
    - {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["list"]}
    - {"apiGroups": ["coordination.k8s.io"], "resourceNames": ["oncue-roles"], "resources": ["leases"], "verbs": ["get", "create", "patch"]}
    - {"apiGroups": ["authentication.k8s.io"], "resources": ["tokenreviews"], "verbs": ["create"]}
    - {"apiGroups": ["authorization.k8s.io"], "resources": ["subjectaccessreviews"], "verbs": ["create"]}
    - {"apiGroups": [""], "resourceNames": ["extension-apiserver-authentication"], "resources": ["configmaps"], "verbs": ["get"]}
  oncue-user:
    - {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    - {"apiGroups": ["kueue.x-k8s.io"], "resources": ["localqueues", "workloads"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["visibility.kueue.x-k8s.io"], "resources": ["localqueues/pendingworkloads"], "verbs": ["get"]}
    - {"apiGroups": ["visibility.oncue"], "resources": ["explanations", "jobsummaries", "queuesummaries", "usage"], "verbs": ["get"]}
    - {"apiGroups": ["visibility.oncue"], "resources": ["explanations"], "verbs": ["create"]}
    - {"apiGroups": [""], "resources": ["events"], "verbs": ["get", "list", "watch"]}
  oncue-admin:
    - {"apiGroups": ["kueue.x-k8s.io", "kaiwo.silogen.ai", "config.kaiwo.silogen.ai"], "resources": ["*"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]}
    - {"apiGroups": ["batch"], "resources": ["jobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]}
    - {"apiGroups": ["accounting.oncue"], "resources": ["budgets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"]}
    - {"apiGroups": ["accounting.oncue"], "resources": ["usagerecords"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": [""], "resources": ["events", "namespaces", "limitranges", "nodes", "pods"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["scheduling.k8s.io"], "resources": ["priorityclasses"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["node.k8s.io"], "resources": ["runtimeclasses"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["resource.k8s.io"], "resources": ["deviceclasses", "resourceclaimtemplates", "resourceslices"], "verbs": ["get", "list", "watch"]}
    - {"apiGroups": ["visibility.kueue.x-k8s.io", "visibility.oncue"], "resources": ["*"], "verbs": ["get"]}
    - {"apiGroups": ["visibility.oncue"], "resources": ["explanations"], "verbs": ["create"]}
    - {"apiGroups": ["coordination.k8s.io"], "resourceNames": ["oncue-roles"], "resources": ["leases"], "verbs": ["get", "list"]}
    - {"nonResourceURLs": ["/dashboard", "/metrics"], "verbs": ["get"]}
  oncue-viewer:
    - {"apiGroups": ["visibility.oncue"], "resources": ["explanations", "jobsummaries", "queuesummaries"], "verbs": ["get"]}
    - {"apiGroups": ["visibility.oncue"], "resources": ["explanations"], "verbs": ["create"]}
  oncue-metrics-reader:
    - {"nonResourceURLs": ["/metrics"], "verbs": ["get"]}
frameworks:
  jobset.x-k8s.io/jobset:
    oncue:
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  ray.io/rayjob:
    oncue:
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayjobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayjobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayjobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["ray.io"], "resources": ["rayjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["ray.io"], "resources": ["rayjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  ray.io/raycluster:
    oncue:
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  ray.io/rayservice:
    oncue:
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["delete"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayservices"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayservices/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayservices/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["ray.io"], "resources": ["rayservices"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["ray.io"], "resources": ["rayservices"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  kubeflow.org/pytorchjob:
    oncue:
      - {"apiGroups": ["kubeflow.org"], "resources": ["pytorchjobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["pytorchjobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["pytorchjobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["kubeflow.org"], "resources": ["pytorchjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["kubeflow.org"], "resources": ["pytorchjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  kubeflow.org/tfjob:
    oncue:
      - {"apiGroups": ["kubeflow.org"], "resources": ["tfjobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["tfjobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["tfjobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["kubeflow.org"], "resources": ["tfjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["kubeflow.org"], "resources": ["tfjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  kubeflow.org/xgboostjob:
    oncue:
      - {"apiGroups": ["kubeflow.org"], "resources": ["xgboostjobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["xgboostjobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["xgboostjobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["kubeflow.org"], "resources": ["xgboostjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["kubeflow.org"], "resources": ["xgboostjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  kubeflow.org/paddlejob:
    oncue:
      - {"apiGroups": ["kubeflow.org"], "resources": ["paddlejobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["paddlejobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["paddlejobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["kubeflow.org"], "resources": ["paddlejobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["kubeflow.org"], "resources": ["paddlejobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  kubeflow.org/jaxjob:
    oncue:
      - {"apiGroups": ["kubeflow.org"], "resources": ["jaxjobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["jaxjobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["jaxjobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["kubeflow.org"], "resources": ["jaxjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["kubeflow.org"], "resources": ["jaxjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  kubeflow.org/mpijob:
    oncue:
      - {"apiGroups": ["kubeflow.org"], "resources": ["mpijobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["mpijobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["mpijobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["kubeflow.org"], "resources": ["mpijobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["kubeflow.org"], "resources": ["mpijobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  trainer.kubeflow.org/trainjob:
    oncue:
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["trainingruntimes"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["clustertrainingruntimes"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["trainjobs"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["trainjobs/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["trainjobs/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["trainjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["trainer.kubeflow.org"], "resources": ["trainjobs"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  workload.codeflare.dev/appwrapper:
    oncue:
      - {"apiGroups": ["jobset.x-k8s.io"], "resources": ["jobsets"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayjobs"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["ray.io"], "resources": ["rayclusters"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["kubeflow.org"], "resources": ["mpijobs"], "verbs": ["get", "list", "watch"]}
      - {"apiGroups": ["workload.codeflare.dev"], "resources": ["appwrappers"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["workload.codeflare.dev"], "resources": ["appwrappers/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["workload.codeflare.dev"], "resources": ["appwrappers/status"], "verbs": ["patch"]}
    oncue-user:
      - {"apiGroups": ["workload.codeflare.dev"], "resources": ["appwrappers"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["workload.codeflare.dev"], "resources": ["appwrappers"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  sparkoperator.k8s.io/sparkapplication:
    oncue:
      - {"apiGroups": ["sparkoperator.k8s.io"], "resources": ["sparkapplications"], "verbs": ["get", "list", "watch", "patch", "delete"]}
      - {"apiGroups": ["sparkoperator.k8s.io"], "resources": ["sparkapplications/finalizers"], "verbs": ["update"]}
    oncue-user:
      - {"apiGroups": ["sparkoperator.k8s.io"], "resources": ["sparkapplications"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["sparkoperator.k8s.io"], "resources": ["sparkapplications"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  pod:
    oncue:
      - {"apiGroups": [""], "resources": ["pods/status"], "verbs": ["patch"]}
      - {"apiGroups": [""], "resources": ["pods/finalizers"], "verbs": ["update"]}
  deployment:
    oncue:
      - {"apiGroups": [""], "resources": ["pods/status"], "verbs": ["patch"]}
      - {"apiGroups": [""], "resources": ["pods/finalizers"], "verbs": ["update"]}
    oncue-user:
      - {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["apps"], "resources": ["deployments"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  statefulset:
    oncue:
      - {"apiGroups": [""], "resources": ["pods/status"], "verbs": ["patch"]}
      - {"apiGroups": [""], "resources": ["pods/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["apps"], "resources": ["statefulsets"], "verbs": ["get", "list", "watch"]}
    oncue-user:
      - {"apiGroups": ["apps"], "resources": ["statefulsets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["apps"], "resources": ["statefulsets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
  leaderworkerset.x-k8s.io/leaderworkerset:
    oncue:
      - {"apiGroups": [""], "resources": ["pods/status"], "verbs": ["patch"]}
      - {"apiGroups": [""], "resources": ["pods/finalizers"], "verbs": ["update"]}
      - {"apiGroups": ["leaderworkerset.x-k8s.io"], "resources": ["leaderworkersets"], "verbs": ["get", "list", "watch"]}
    oncue-user:
      - {"apiGroups": ["leaderworkerset.x-k8s.io"], "resources": ["leaderworkersets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
    oncue-admin:
      - {"apiGroups": ["leaderworkerset.x-k8s.io"], "resources": ["leaderworkersets"], "verbs": ["get", "list", "watch", "create", "update", "patch", "delete"]}
