"""Judges a history of Pods, Jobs and Workloads, in the order of their resourceVersions."""
import collections
import dataclasses
import datetime
import math

from kubelet import has_ended
from plane import is_true

# `time` is when the watch told of it. That is never early, so a Pod is not counted after its grace period.
Event = collections.namedtuple("Event", "version time kind deleted item")


def cores_of(pod):
    return sum(int(each["resources"]["requests"]["cpu"]) for each in pod["spec"]["containers"])


def owners_of(item):
    return [each["uid"] for each in item["metadata"].get("ownerReferences", [])]


@dataclasses.dataclass
class LivePod:
    name: str
    queue: str
    cores: int
    grace_ends: float = math.inf

    def __str__(self):
        return f"{self.name} ({self.cores} in {self.queue}{', terminating' if self.grace_ends < math.inf else ''})"


class Audit:
    """`limits` has the cores that each ClusterQueue may use and, under None, those of all together."""

    def __init__(self, limits, suspended_by_users):
        self.limits, self.suspended_by_users = limits, suspended_by_users
        self.violations, self.seen, self.peak = [], collections.Counter(), 0
        self.pods, self.jobs, self.conditions, self.exceeded = {}, {}, {}, set()
        # By the UID of a Workload's owner, or by the name of a Pod group.
        self.queues, self.evicted, self.may_be_suspended = {}, set(), set()

    def take(self, event):
        getattr(self, "take_" + event.kind.lower())(event, event.item, event.item["metadata"])

    def take_workload(self, event, workload, metadata):
        holding = {each for each in ("Admitted", "Evicted", "Preempted") if is_true(workload, each)}
        self.seen.update(holding - self.conditions.get(metadata["uid"], set()))
        self.conditions[metadata["uid"]] = holding
        for owner in metadata["name"], *owners_of(workload):
            if "Admitted" in holding:
                self.queues[owner] = workload["status"]["admission"]["clusterQueue"]
            self.evicted.discard(owner)
            if "Evicted" in holding:
                self.evicted.add(owner)
                self.may_be_suspended.add(owner)

    def take_job(self, event, job, metadata):
        uid, spec = metadata["uid"], job["spec"]
        before, self.jobs[uid] = self.jobs.get(uid, spec), spec
        # A Job that its user resizes must queue again.
        resized = spec["parallelism"] != before["parallelism"]
        if before["suspend"] and not spec["suspend"]:
            self.seen["started in part" if resized else "started"] += 1
            if uid not in self.evicted:
                self.may_be_suspended.discard(uid)
        elif not before["suspend"] and spec["suspend"]:
            self.seen["suspended"] += 1
            by_user = resized or event.version in self.suspended_by_users or "deletionTimestamp" in metadata
            if not by_user and uid not in self.may_be_suspended:
                self.violations.append(f"at {event.version} Job {metadata['name']} was suspended without an eviction")
        elif resized:
            self.may_be_suspended.add(uid)

    def take_pod(self, event, pod, metadata):
        uid = metadata["uid"]
        if event.deleted or has_ended(pod) or pod["spec"].get("schedulingGates"):
            self.pods.pop(uid, None)
        else:
            names = uid, *owners_of(pod), metadata.get("labels", {}).get("kueue.x-k8s.io/pod-group-name")
            queue = next(filter(None, map(self.queues.get, names)), None)
            live = self.pods.setdefault(uid, LivePod(metadata["name"], queue, cores_of(pod)))
            self.seen["resized"] += live.cores != cores_of(pod)
            live.cores = cores_of(pod)
            if "deletionTimestamp" in metadata:
                live.grace_ends = datetime.datetime.fromisoformat(metadata["deletionTimestamp"]).timestamp()
        self.check_quota(event)

    def check_quota(self, event):
        for queue, limit in self.limits.items():
            pods = [each for each in self.pods.values() if queue in (None, each.queue) and event.time < each.grace_ends]
            cores = sum(each.cores for each in pods)
            self.peak = max(self.peak, cores)
            if cores <= limit:
                self.exceeded.discard(queue)
            elif queue not in self.exceeded:
                self.exceeded.add(queue)
                self.violations.append(f"at {event.version}, with Pod {event.item['metadata']['name']}, "
                                       f"{queue or 'the cohort'} has {cores} cores of {limit}: "
                                       + ", ".join(map(str, pods)))
