"""Follows the Pods, Jobs and Workloads of the namespace "default"."""
import http.client
import threading
import time

from plane import path
from pod_audit import Event


class History:
    """Every change of the Pods, Jobs and Workloads, and the latest state of each."""

    def __init__(self, client, on_pod):
        self.client, self.on_pod, self.events = client, on_pod, []
        self.latest = {kind: {} for kind in ("Pod", "Job", "Workload")}
        self.versions = {kind: int(client.call("GET", path(kind))[1]["metadata"]["resourceVersion"])
                         for kind in self.latest}
        self.errors = []
        for kind in self.latest:
            threading.Thread(target=self.follow, args=(kind,), daemon=True).start()

    def follow(self, kind):
        try:
            while True:
                for change in self.client.watch(kind, self.versions[kind]):
                    self.take(kind, change["object"], change["type"] == "DELETED")
        except (OSError, KeyError, ValueError, http.client.HTTPException) as error:
            self.errors.append(f"the watch of {kind} broke: {error!r}")

    def take(self, kind, item, deleted):
        version, name = int(item["metadata"]["resourceVersion"]), item["metadata"]["name"]
        if item["metadata"]["namespace"] != "default":
            return
        self.events.append(Event(version, time.time(), kind, deleted, item))
        self.versions[kind] = version
        self.latest[kind][name] = item
        if deleted:
            del self.latest[kind][name]
        elif kind == "Pod":
            self.on_pod(item)

    def in_order(self):
        """The kinds share one etcd, and so one order. It is known as far as every watch has come."""
        known = min(self.versions.values())
        return sorted((each for each in list(self.events) if each.version <= known), key=lambda each: each.version)
