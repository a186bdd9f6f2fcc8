# A job chooses one with the label kueue.x-k8s.io/priority-class. A job without any class has priority 0.
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: high}
value: 100
description: Work with a deadline. It may preempt the team's other jobs.
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: WorkloadPriorityClass
metadata: {name: low}
value: -100
description: Work that can start again. It is preempted first.
