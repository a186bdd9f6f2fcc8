# Prometheus rules. They expect the replicas under job="oncue", where the chart's ServiceMonitor puts them.
groups:
  - name: oncue
    rules:
      - alert: OncueDown
        expr: absent(up{job="oncue"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of oncue answers.
          description: Unless oncue runs in shadow mode, no job can be submitted or admitted. Look at its Pods.
      - alert: OncueHasNoLeader
        expr: |
          count(kueue_cluster_queue_info{job="oncue", replica_role="follower"})
          unless count(kueue_cluster_queue_info{job="oncue", replica_role!="follower"})
          unless count(oncue_shadow_takeover_safe{job="oncue"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of oncue holds the Lease.
          description: No job is admitted. The replicas' logs say why.
      - alert: OncueFallsBehind
        expr: max by (actor) (oncue_actor_backlog{job="oncue"}) > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: oncue's actor {{ $labels.actor }} gets messages faster than it handles them.
          description: Admissions are late. Give the replicas more CPU.
      - alert: OncueClusterQueueInactive
        expr: |
          max by (cluster_queue) (kueue_cluster_queue_status{job="oncue", status="pending"}) == 1
          and sum by (cluster_queue) (kueue_pending_workloads{job="oncue"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Workloads wait in the ClusterQueue {{ $labels.cluster_queue }}, which is not active.
          description: It is stopped, or lacks a flavor or an AdmissionCheck. Its condition Active says which.
      - alert: OncueWorkerLost
        expr: |
          max by (cluster) (oncue_worker_workloads{job="oncue"}) > 0
          and max by (cluster) (oncue_worker_active{job="oncue"}) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The worker cluster {{ $labels.cluster }} is not active, and still holds jobs.
          description: They keep their quota. Repair its connection or, once sure that no job runs there, annotate its MultiKueueCluster with oncue/gone=true.
      - alert: OncueTakeoverUnsafe
        expr: min(oncue_shadow_takeover_safe{job="oncue"}) == 0
        for: 15m
        labels: {severity: info}
        annotations:
          summary: Shadow mode finds that a take-over from Kueue is not safe.
          description: oncue's log and its dashboard give the reasons.
      - alert: OncueBudgetNearlyExhausted
        expr: |
          0.8 <= max by (budget, resource) (oncue_budget_spent_seconds{job="oncue"} / oncue_budget_limit_seconds{job="oncue"}) < 1
        labels: {severity: info}
        annotations:
          summary: 80% of the {{ $labels.resource }} hours of the Budget {{ $labels.budget }} are spent.
          description: "`kubectl get budgets` shows what is left, and when it renews."
      - alert: OncueBudgetExhausted
        expr: |
          max by (budget, resource) (oncue_budget_spent_seconds{job="oncue"} >= oncue_budget_limit_seconds{job="oncue"})
        labels: {severity: warning}
        annotations:
          summary: All {{ $labels.resource }} hours of the Budget {{ $labels.budget }} are spent.
          description: Its work waits or is preemptible until the budget renews, or you raise it.
