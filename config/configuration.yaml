# An example for `oncue serve --config`. It is Kueue's own Configuration file, and every part is optional.
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
waitForPodsReady:
  timeout: 10m
  requeuingStrategy: {backoffLimitCount: 5}
fairSharing:
  preemptionStrategies: [LessThanOrEqualToFinalShare, LessThanInitialShare]
objectRetentionPolicies:
  workloads: {afterFinished: 24h}
