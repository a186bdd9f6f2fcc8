# oncue's own kinds, for budgets and usage. README.md in this folder explains the notation.
types:
  Budget:
    metadata: {type: ObjectMeta}
    spec: {type: BudgetSpec, required: true, about: "Whose work is limited, and to what."}
    status: {type: BudgetStatus, about: "What is spent in the current period."}
  BudgetSpec:
    clusterQueues: {list: string, set: true, format: subdomain, most: 1000, about: "Work in any of these counts."}
    cohorts: {list: string, set: true, format: subdomain, most: 1000, about: "So does work in any ClusterQueue below these."}
    localQueues: {list: string, set: true, most: 1000, about: "So does work in these, each written NAMESPACE/NAME."}
    users: {list: string, set: true, most: 5000, about: "Only these users' work counts. They share the budget."}
    flavors: {list: string, set: true, format: subdomain, most: 64, about: "Only work in these ResourceFlavors counts."}
    period: {type: string, enum: [Day, Week, Month, Quarter], about: "How often it renews, at midnight UTC. A week begins on Monday."}
    from: {type: string, about: "In place of a period: the first day, such as 2030-01-01."}
    to: {type: string, about: "With from: the last day."}
    hours: {map: quantity, required: true, fewest: 1, most: 16, about: "For each resource, the amount times the hours for which it may be held."}
    whenExhausted: {type: string, enum: [Wait, Stop, Preemptible], default: Wait, about: "Wait holds back new work. Stop also evicts what runs. Preemptible lets new work run, as the first to be preempted."}
  BudgetStatus:
    observedGeneration: {type: int64, about: "The generation of the spec that was counted."}
    periodStart: {type: time, about: "When the period began."}
    periodEnd: {type: time, about: "When it ends."}
    countedUntil: {type: time, about: "The instant that these figures are for."}
    resources: {list: BudgetBalance, keys: [name], about: "The exact figures."}
    limit: {type: string, about: "The hours of the spec, in brief."}
    spent: {type: string, about: "The hours used in this period."}
    committed: {type: string, about: "The hours that running work may still use, by its time limits."}
    remaining: {type: string, about: "The hours that are left for further work."}
    conditions: {list: Condition, keys: [type], about: "NearlyExhausted is true once 80% is spent, and Exhausted at 100%."}
  BudgetBalance:
    name: {type: string, required: true, about: "The resource."}
    spentSeconds: {type: string, about: "Resource-seconds used."}
    committedSeconds: {type: string, about: "Resource-seconds that running work may still use."}

  UsageRecord:
    metadata: {type: ObjectMeta}
    spec: {type: UsageRecordSpec, about: "The totals."}
  UsageRecordSpec:
    countedUntil: {type: time, about: "The totals have all that Workloads had recorded by then."}
    alsoCounted: {list: string, about: "The attempts that ended later, and are in the totals whole."}
    consumers: {list: ConsumerTotals, about: "Who used what."}
  ConsumerTotals:
    consumer: {type: Consumer, about: "Whom it is charged to."}
    totals: {list: DailyTotals, about: "One for each flavor and resource."}
  Consumer:
    namespace: {type: string, about: "The jobs' namespace."}
    localQueue: {type: string, about: "Their LocalQueue."}
    clusterQueue: {type: string, about: "The ClusterQueue in which they held quota."}
    user: {type: string, about: "Who created them."}
    cluster: {type: string, about: "The worker cluster that had them, if they were dispatched to one."}
  DailyTotals:
    flavor: {type: string, about: "The ResourceFlavor."}
    resource: {type: string, about: "The resource."}
    used: {type: string, about: "Resource-seconds for each day from the first of the month, with spaces between them."}
    borrowed: {type: string, about: "The part of that which was above the ClusterQueue's nominal quota."}
    lost: {type: string, about: "The part of that which ended in an eviction."}
