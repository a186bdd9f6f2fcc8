"""One scenario against one API server: carries out its actions and reads back what a user would see."""
import json
import re
import secrets
import time
from decimal import Decimal

from kube import Client, Mirror, path

WATCHED = ("Job", "Workload", "ClusterQueue", "LocalQueue", "ProvisioningRequest")
SUFFIXES = {"n": "1e-9", "u": "1e-6", "m": "1e-3", "": 1, "k": "1e3", "M": "1e6", "G": "1e9", "T": "1e12",
            "P": "1e15", "E": "1e18", "Ki": 2**10, "Mi": 2**20, "Gi": 2**30, "Ti": 2**40, "Pi": 2**50, "Ei": 2**60}


def amount(quantity: object) -> str:
    number, suffix = re.fullmatch(r"([-+]?[\d.]+(?:[eE][-+]?\d+)?)(\w*)", str(quantity)).groups()
    return f"{(Decimal(number) * Decimal(SUFFIXES[suffix])).normalize():f}"


def condition(item: dict, kind: str) -> dict:
    return next((c for c in item.get("status", {}).get("conditions") or [] if c["type"] == kind), {})


def holds(item: dict, kind: str) -> bool:
    return condition(item, kind).get("status") == "True"


def timestamp() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def new_condition(kind: str) -> dict:
    return {"type": kind, "status": "True", "reason": kind, "message": "set by the scenario",
            "lastTransitionTime": timestamp()}


def present(fields: dict) -> dict:
    return {key: value for key, value in fields.items() if value}


def owner(item: dict) -> str:
    meta = item["metadata"]
    return next((ref["name"] for ref in meta.get("ownerReferences") or []), meta["name"])


def pods_per_domain(assignment: dict) -> dict[str, int]:
    def value(level: dict, i: int) -> str:
        if "universal" in level:
            return level["universal"]
        each = level["individual"]
        return each.get("prefix", "") + each["roots"][i] + each.get("suffix", "")

    return {"/".join(value(level, i) for level in part["valuesPerLevel"]):
            part["podCounts"].get("universal") or part["podCounts"]["individual"][i]
            for part in assignment.get("slices") or [] for i in range(part["domainCount"])}


def workload_state(workload: dict) -> str:
    for kind, state in (("Finished", "finished"), ("Admitted", "admitted"), ("QuotaReserved", "reserved")):
        if holds(workload, kind):
            return state
    return "pending" if workload["spec"].get("active", True) else "inactive"


def workload_view(workload: dict) -> dict:
    state, status = workload_state(workload), workload.get("status", {})
    if state == "finished":
        return {"state": state}
    admission = status.get("admission") or {}
    return present({
        "state": state,
        "priority": workload["spec"].get("priority"),
        "clusterQueue": admission.get("clusterQueue"),
        "podSets": {a["name"]: present({
            "count": a.get("count"),
            "flavors": a.get("flavors"),
            "usage": {name: amount(q) for name, q in (a.get("resourceUsage") or {}).items() if amount(q) != "0"},
            "topology": pods_per_domain(a.get("topologyAssignment") or {}),
        }) for a in admission.get("podSetAssignments") or []},
        "checks": admission and {c["name"]: c["state"] for c in status.get("admissionChecks") or []},
        "evictions": sorted({e["reason"] for e in (status.get("schedulingStats") or {}).get("evictions") or []}),
        "preempted": holds(workload, "Preempted") and condition(workload, "Preempted")["reason"],
        "requeues": (status.get("requeueState") or {}).get("count"),
    })


def job_view(job: dict) -> dict:
    pod = job["spec"]["template"]["spec"]
    return present({
        "running": not job["spec"].get("suspend"),
        "parallelism": job["spec"].get("parallelism"),
        "nodeSelector": pod.get("nodeSelector"),
        "tolerations": sorted(t.get("key", "") for t in pod.get("tolerations") or []),
    })


def queue_view(queue: dict) -> dict:
    status = queue.get("status", {})
    return present({
        "active": condition(queue, "Active").get("reason"),
        "pending": status.get("pendingWorkloads"),
        "reserving": status.get("reservingWorkloads"),
        "admitted": status.get("admittedWorkloads"),
        "reserved": {f"{flavor['name']} {r['name']}": present({
            key: amount(r.get(key, 0)) != "0" and amount(r[key]) for key in ("total", "borrowed")})
            for flavor in status.get("flavorsReservation") or [] for r in flavor["resources"]
            if amount(r.get("total", 0)) != "0"},
    })


class Run:
    """Names in a scenario start with '@', which stands for this run's id, so that runs share a server."""

    def __init__(self, client: Client, mirror: Mirror):
        self.client, self.mirror = client, mirror
        self.id = "s" + secrets.token_hex(4)
        self.namespace = f"{self.id}-ns"
        self._created: list[tuple[str, str]] = []

    def _all(self, kind: str) -> list[dict]:
        return self.mirror.objects(self.id, kind)

    def view(self) -> dict:
        workloads = self._all("Workload")  # once: another may arrive meanwhile
        seen = {f"workload {owner(w)}": workload_view(w) for w in workloads}
        jobs = {job["metadata"]["name"]: job for job in self._all("Job")}
        for workload in workloads:
            key, job = f"workload {owner(workload)}", jobs.get(owner(workload))
            if workload["metadata"].get("ownerReferences") and not job:
                seen.pop(key, None)  # only the garbage collector removes it, and that may not be running
            elif job and seen[key]["state"] != "finished":
                seen[key] |= job_view(job)
                if seen[key]["state"] == "reserved":
                    seen[key] |= present({"openRequests": sum(
                        not r.get("status", {}).get("conditions") for r in self._requests(workload))})
        seen |= {f"clusterqueue {q['metadata']['name']}": queue_view(q) for q in self._all("ClusterQueue")}
        seen |= {f"localqueue {q['metadata']['name']}": present({"active": condition(q, "Active").get("reason")})
                 for q in self._all("LocalQueue")}
        return json.loads(json.dumps(seen).replace(f"{self.id}-", "@"))

    def unexplained(self) -> list[str]:
        """Pending workloads that say nothing of why they wait."""
        jobs = {job["metadata"]["name"] for job in self._all("Job")}
        return [owner(w) for w in self._all("Workload")
                if workload_state(w) == "pending" and not condition(w, "QuotaReserved").get("message")
                and (owner(w) in jobs or not w["metadata"].get("ownerReferences"))]

    def incoherent(self) -> list[str]:
        """Ways in which Jobs, Workloads and ClusterQueues do not yet agree with each other."""
        seen = self.view()
        workloads = {key: value for key, value in seen.items() if key.startswith("workload ")}
        jobs = (job["metadata"]["name"].replace(f"{self.id}-", "@") for job in self._all("Job"))
        found = [f"{job} has no Workload" for job in jobs if f"workload {job}" not in workloads]
        found += [f"{key} is {value['state']}, and its Job disagrees" for key, value in workloads.items()
                  if "parallelism" in value and (value["state"] == "admitted") != value.get("running", False)]
        for key, queue in seen.items():
            if key.startswith("clusterqueue "):
                holders = sum(w.get("clusterQueue") == key.split()[1] for w in workloads.values())
                if not queue or queue.get("reserving", 0) != holders:
                    found.append(f"{key} miscounts its workloads")
        return found

    def quiet_for(self) -> float:
        """Seconds since one of this run's objects last changed."""
        return time.monotonic() - self.mirror.changed_at[self.id]

    def act(self, action: dict) -> tuple[int, dict]:
        action = json.loads(json.dumps(action).replace("@", f"{self.id}-"))
        for _ in range(20):
            status, reply = getattr(self, "_" + action["do"])(action)
            if status != 409 or action["do"] == "create":
                break
            time.sleep(0.1)
        return status, reply

    def clean_up(self) -> None:
        for kind, name in reversed(self._created):
            if kind in ("Job", "Workload", "Node", "LocalQueue", "ClusterQueue", "Cohort", "ResourceFlavor"):
                self._delete({"kind": kind, "name": name})

    def _workload(self, name: str) -> dict:
        return next(w for w in self._all("Workload") if owner(w) == name)

    def _requests(self, workload: dict) -> list[dict]:
        return [r for r in self._all("ProvisioningRequest") if owner(r) == workload["metadata"]["name"]]

    def _set_status(self, kind: str, item: dict, status: dict) -> tuple[int, dict]:
        meta = item["metadata"]
        return self.client.call("PATCH", path(kind, self.namespace, meta["name"], "status"),
                                {"metadata": {"resourceVersion": meta["resourceVersion"]}, "status": status})

    def _add_condition(self, kind: str, item: dict, name: str) -> tuple[int, dict]:
        conditions = item.get("status", {}).get("conditions") or []
        return self._set_status(kind, item, {"conditions": [*conditions, new_condition(name)]})

    def _create(self, action: dict) -> tuple[int, dict]:
        item = action["object"]
        self._created.append((item["kind"], item["metadata"]["name"]))
        status, reply = self.client.call("POST", path(item["kind"], self.namespace), item)
        return (200 if status == 409 and action.get("mayExist") else status), reply

    def _patch(self, action: dict) -> tuple[int, dict]:
        kind, name = action["kind"], action["name"]
        if kind == "Workload":
            name = self._workload(name)["metadata"]["name"]
        return self.client.call("PATCH", path(kind, self.namespace, name, action.get("subresource", "")),
                                action["with"])

    def _delete(self, action: dict) -> tuple[int, dict]:
        kind, name = action["kind"], action["name"]
        result = self.client.call("DELETE", path(kind, self.namespace, name), {"propagationPolicy": "Background"})
        if kind == "Job":  # stand in for the garbage collector
            for workload in (w for w in self._all("Workload") if owner(w) == name):
                self.client.call("DELETE", path("Workload", self.namespace, workload["metadata"]["name"]))
        return result

    def _finish(self, action: dict) -> tuple[int, dict]:
        job = next((j for j in self._all("Job") if j["metadata"]["name"] == action["name"]), None)
        if not job:
            return self._add_condition("Workload", self._workload(action["name"]), "Finished")
        done = [new_condition("SuccessCriteriaMet"), new_condition("Complete")]
        now = done[0]["lastTransitionTime"]
        return self._set_status("Job", job, {
            "conditions": done, "startTime": job.get("status", {}).get("startTime", now), "completionTime": now,
            "active": 0, "ready": 0, "succeeded": job["spec"].get("completions") or 1})

    def _check(self, action: dict) -> tuple[int, dict]:
        workload = self._workload(action["name"])
        verdict = action["with"] | {"lastTransitionTime": timestamp()}
        return self._set_status("Workload", workload, {"admissionChecks": [
            c | verdict if c["name"] == action["check"] else c for c in workload["status"]["admissionChecks"]]})

    def _provision(self, action: dict) -> tuple[int, dict]:
        requests = self._requests(self._workload(action["name"]))
        newest = max(requests, key=lambda r: (r["metadata"]["creationTimestamp"], r["metadata"]["name"]))
        return self._add_condition("ProvisioningRequest", newest, action["condition"])
