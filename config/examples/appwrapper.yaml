apiVersion: workload.codeflare.dev/v1beta2
kind: AppWrapper
metadata:
  name: sample
  labels: {kueue.x-k8s.io/queue-name: main}
  annotations: {play.oncue/run-time: 10m}
spec:
  components:
    - template: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
    - template:
        apiVersion: batch/v1
        kind: Job
        metadata: {name: train}
        spec:
          parallelism: 2
          template:
            spec:
              restartPolicy: Never
              containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]
    - podSets: [{path: "template.spec.servers[0]", replicas: 1}]
      template:
        apiVersion: example.com/v1
        kind: Monitor
        metadata: {name: watch}
        spec:
          servers:
            - spec: {containers: [{name: main, image: busybox, resources: {requests: {cpu: 1}}}]}
