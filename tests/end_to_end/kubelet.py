"""Plays the scheduler and the kubelets for the Pods of a real kube-apiserver."""
import collections
import heapq
import itertools
import threading
import time

from plane import path


def has_ended(pod):
    return pod["status"].get("phase") in ("Succeeded", "Failed")


class Kubelet:
    """Pods start late, run for some seconds, and take a part of their grace period to stop. Some never do."""

    def __init__(self, client, dice):
        self.client, self.dice = client, dice
        self.stages, self.ended, self.seen = {}, set(), collections.Counter()
        self.due, self.order, self.news, self.over = [], itertools.count(), threading.Condition(), False
        self.thread = threading.Thread(target=self.work)
        self.thread.start()

    def stop(self):
        with self.news:
            self.over = True
            self.news.notify()
        self.thread.join()

    def observe(self, pod):
        uid, spec = pod["metadata"]["uid"], pod["spec"]
        if "deletionTimestamp" in pod["metadata"]:
            stage = "terminating" if "nodeName" in spec and not has_ended(pod) else None
        elif spec.get("schedulingGates") or has_ended(pod):
            stage = None
        else:
            stage = pod["status"]["phase"] if "nodeName" in spec else "unbound"
        if self.stages.get(uid) == stage:
            return
        self.stages[uid] = stage
        self.seen[stage] += bool(stage)
        if stage == "unbound":
            self.after(self.dice.uniform(0, 0.3), self.bind, pod)
        elif stage == "Pending":
            self.after(self.dice.uniform(0, 1), self.set_phase, pod, "Running")
        elif stage == "Running" and spec["restartPolicy"] == "Never":
            phase = "Failed" if self.dice.random() < 0.05 else "Succeeded"
            self.after(self.dice.uniform(2, 10), self.set_phase, pod, phase)
        elif stage == "terminating" and self.seen[stage] % 20 == 5:
            self.seen["never removed"] += 1
        elif stage == "terminating":
            self.after(self.dice.random() * spec["terminationGracePeriodSeconds"], self.remove, pod)

    def after(self, seconds, action, pod, *arguments):
        with self.news:
            stage = self.stages[pod["metadata"]["uid"]]
            heapq.heappush(self.due, (time.monotonic() + seconds, next(self.order), stage, action, pod, arguments))
            self.news.notify()

    def work(self):
        while True:
            with self.news:
                while not self.over and not (self.due and self.due[0][0] <= time.monotonic()):
                    self.news.wait(self.due[0][0] - time.monotonic() if self.due else None)
                if self.over:
                    return
                _, _, stage, action, pod, arguments = heapq.heappop(self.due)
            if self.stages[pod["metadata"]["uid"]] == stage:
                action(pod, *arguments)

    def call(self, method, pod, subresource, body):
        """The UID in each body keeps it from a later Pod of the same name."""
        self.client.call(method, path("Pod", "default", pod["metadata"]["name"], subresource), body)

    def bind(self, pod):
        identity = {key: pod["metadata"][key] for key in ("name", "uid")}
        self.call("POST", pod, "binding", {"metadata": identity, "target": {"kind": "Node", "name": "node"}})

    def set_phase(self, pod, phase):
        uid = pod["metadata"]["uid"]
        if uid in self.ended:
            return
        if phase != "Running":
            self.ended.add(uid)
        ready = {"type": "Ready", "status": str(phase == "Running")}
        self.call("PATCH", pod, "status", {"metadata": {"uid": uid}, "status": {"phase": phase, "conditions": [ready]}})

    def remove(self, pod):
        self.set_phase(pod, "Failed")
        self.call("DELETE", pod, "", {"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}})
