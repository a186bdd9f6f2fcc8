# For `promtool test rules`. test_manifests.py puts the rules that the chart renders beside it.
rule_files: [alerts.json]
tests:
  - name: one replica is enough
    interval: 1m
    input_series:
      - {series: 'up{job="oncue", pod="a"}', values: 0x20}
      - {series: 'up{job="oncue", pod="b"}', values: 1x9 0x10}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m}
      - expr: ALERTS
        eval_time: 13m
        exp_samples: [{labels: 'ALERTS{alertname="OncueDown", alertstate="firing", severity="critical"}', value: 1}]
  - name: the leader goes, and no other comes
    interval: 1m
    input_series:
      - &up {series: 'up{job="oncue"}', values: 1x40}
      - &follower {series: 'kueue_cluster_queue_info{job="oncue", replica_role="follower"}', values: 1x40}
      - {series: 'kueue_cluster_queue_info{job="oncue", replica_role="leader"}', values: 1x9 stale}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m}
      - expr: ALERTS
        eval_time: 13m
        exp_samples: [{labels: 'ALERTS{alertname="OncueHasNoLeader", alertstate="firing", severity="critical"}', value: 1}]
  - name: shadow mode needs no leader, and reports an unsafe take-over
    interval: 1m
    input_series: [*up, *follower, {series: 'oncue_shadow_takeover_safe{job="oncue"}', values: 1x9 0x30}]
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m}
      - expr: ALERTS
        eval_time: 30m
        exp_samples: [{labels: 'ALERTS{alertname="OncueTakeoverUnsafe", alertstate="firing", severity="info"}', value: 1}]
  - name: a burst is not a backlog
    interval: 1m
    input_series:
      - *up
      - {series: 'oncue_actor_backlog{job="oncue", actor="jobs"}', values: 0x9 5000x5 0x25}
      - {series: 'oncue_actor_backlog{job="oncue", actor="scheduler"}', values: 5000x40}
    alert_rule_test:
      - alertname: OncueFallsBehind
        eval_time: 14m
        exp_alerts:
          - exp_labels: {severity: warning, actor: scheduler}
            exp_annotations:
              summary: oncue's actor scheduler gets messages faster than it handles them.
              description: Admissions are late. Give the replicas more CPU.
  - name: an inactive queue matters only if something waits in it
    interval: 1m
    input_series:
      - *up
      - {series: 'kueue_cluster_queue_status{job="oncue", cluster_queue="idle", status="pending"}', values: 1x40}
      - {series: 'kueue_pending_workloads{job="oncue", cluster_queue="idle"}', values: 0x40}
      - {series: 'kueue_cluster_queue_status{job="oncue", cluster_queue="busy", status="pending"}', values: 0x40}
      - {series: 'kueue_pending_workloads{job="oncue", cluster_queue="busy"}', values: 3x40}
      - {series: 'kueue_cluster_queue_status{job="oncue", cluster_queue="stuck", status="pending"}', values: 1x40}
      - {series: 'kueue_pending_workloads{job="oncue", cluster_queue="stuck"}', values: 3x40}
    promql_expr_test:
      - expr: ALERTS
        eval_time: 20m
        exp_samples:
          - labels: 'ALERTS{alertname="OncueClusterQueueInactive", alertstate="firing", severity="warning", cluster_queue="stuck"}'
            value: 1
  - name: a lost worker matters only while it holds jobs
    interval: 1m
    input_series:
      - *up
      - {series: 'oncue_worker_active{job="oncue", cluster="idle"}', values: 0x40}
      - {series: 'oncue_worker_workloads{job="oncue", cluster="idle"}', values: 0x40}
      - {series: 'oncue_worker_active{job="oncue", cluster="busy"}', values: 1x40}
      - {series: 'oncue_worker_workloads{job="oncue", cluster="busy"}', values: 3x40}
      - {series: 'oncue_worker_active{job="oncue", cluster="lost"}', values: 1x9 0x30}
      - {series: 'oncue_worker_workloads{job="oncue", cluster="lost"}', values: 3x24 0x15}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m}
      - expr: ALERTS
        eval_time: 20m
        exp_samples: [{labels: 'ALERTS{alertname="OncueWorkerLost", alertstate="firing", severity="warning", cluster="lost"}', value: 1}]
      - {expr: ALERTS, eval_time: 30m}
  - name: a budget passes 80% and 100%, and renews
    interval: 1m
    input_series:
      - *up
      - {series: 'oncue_budget_limit_seconds{job="oncue", budget="research", resource="cpu"}', values: 100x40}
      - {series: 'oncue_budget_spent_seconds{job="oncue", budget="research", resource="cpu"}', values: 79x9 80x9 100x9 0x9}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 9m}
      - expr: ALERTS
        eval_time: 15m
        exp_samples:
          - labels: 'ALERTS{alertname="OncueBudgetNearlyExhausted", alertstate="firing", severity="info", budget="research", resource="cpu"}'
            value: 1
      - expr: ALERTS
        eval_time: 25m
        exp_samples:
          - labels: 'ALERTS{alertname="OncueBudgetExhausted", alertstate="firing", severity="warning", budget="research", resource="cpu"}'
            value: 1
      - {expr: ALERTS, eval_time: 35m}
