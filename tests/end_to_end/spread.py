"""Starts a hub and its joined processes for a test, and keeps them at work."""
import json
import time

from plane import ONCUE, PlaneTest, Process, is_true, path, until

ROLES = ["scheduler", "workloads", "jobs", "provisioning", "flavors", "accounting", "dispatcher"]


def assignments(leases):
    return [json.loads(each["metadata"]["annotations"]["oncue/roster"])
            for name, each in leases.items() if name == "oncue-roles"]


def holders(client, wanted):
    """Waits for an assignment of roles that `wanted` accepts. Returns its entries by role."""
    def by_role(leases):
        return {entry["role"]: entry for record in assignments(leases) for entry in record["roles"]}
    return by_role(until(client, "Lease", lambda leases: by_role(leases) and wanted(by_role(leases))))


def all_held(client):
    return holders(client, lambda roles: all(entry["node"] for entry in roles.values()))


def workload(name):
    container = {"name": "main", "image": "busybox", "resources": {"requests": {"cpu": "1"}}}
    return {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "Workload", "metadata": {"name": name},
            "spec": {"queueName": "main", "podSets": [
                {"name": "main", "count": 1, "template": {"spec": {"containers": [container]}}}]}}


def seconds_to_admit(client, name):
    began = time.monotonic()
    assert client.call("POST", path("Workload", "default"), workload(name))[0] == 201
    until(client, "Workload", lambda found: name in found and is_true(found[name], "Admitted"))
    return time.monotonic() - began


class SpreadTest(PlaneTest):
    def hub(self, *options, remote=ROLES, peers="127.0.0.1:0"):
        return self.serve("--peers", peers, "--remote", ",".join(remote), *options)

    def join(self, name, *roles, file=None, inside=()):
        node = Process(*inside, ONCUE, "join", file or self.data / "join", "--roles", ",".join(roles), "--name", name)
        self.addCleanup(node.stop)
        return node
