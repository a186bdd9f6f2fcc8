# For --config. The ClusterQueues of this example cover only GPUs. Without this setting, a job that also requests CPU
# or memory would never be admitted.
apiVersion: config.kueue.x-k8s.io/v1beta2
kind: Configuration
resources: {quotaCheckStrategy: IgnoreUndeclared}
