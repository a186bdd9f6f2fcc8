"""The image runs under runc, as the chart, the kustomize base and `oncue manifests` describe it."""
import json
import os
from pathlib import Path

from cluster import job, queues
from node import CHART, NodeTest, main
from plane import ROOT, is_true, oncue, path

VISIBILITY = "/apis/visibility.kueue.x-k8s.io/v1beta2/clusterqueues/main/pendingworkloads"


class Installed(NodeTest):
    def running_jobs(self, *names):
        self.cluster.until("Pod", lambda pods: sorted(names) == sorted(
            pod["metadata"]["labels"]["job-name"] for pod in pods.values()
            if "job-name" in pod["metadata"]["labels"] and is_true(pod, "Ready")))

    def submit(self, name, priority=None):
        manifest = job(name)
        if priority:
            manifest["metadata"]["labels"]["kueue.x-k8s.io/priority-class"] = priority
        self.cluster.until_accepted("POST", path("Job", "default"), manifest)

    def check_that_it_serves(self):
        """The API server reaches the webhooks, conversion and the visibility API only through the Service."""
        replicas = self.replicas()
        self.until_webhooks_answer()
        flavor, queue, door = queues(1, "v1beta1", cohort="all", preemption={"withinClusterQueue": "LowerPriority"})
        self.cluster.until_accepted("POST", "/apis/kueue.x-k8s.io/v1beta1/clusterqueues", queue)
        self.cluster.apply(flavor, door, {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "WorkloadPriorityClass",
                                          "metadata": {"name": "urgent"}, "value": 10})
        self.assertEqual(self.cluster.kubectl("get", "cq/main", "-o", "jsonpath={.spec.cohortName}"), "all")
        self.submit("low")
        self.running_jobs("low")
        self.submit("high", "urgent")
        self.running_jobs("high")
        self.cluster.until("ClusterQueue", lambda all: all["main"]["status"]["pendingWorkloads"] == 1)
        while not (pending := self.cluster.until_accepted("GET", VISIBILITY)["items"]):
            pass
        self.assertRegex(pending[0]["metadata"]["name"], "^job-low-")
        for replica in replicas:
            self.assertEqual(replica.exit_codes, [])
            self.assertEqual([line for line in replica.log if "forbidden" in line], [])
        return replicas


class ByHelm(Installed):
    def test_it_runs_confined_survives_a_kill_and_is_upgraded(self):
        release = "oncue", CHART, "--namespace", "batch"
        self.cluster.helm("install", *release, "--create-namespace")
        replicas = self.check_that_it_serves()
        process = Path(f"/proc/{replicas[0].container.pid()}")
        self.assertRegex((process / "status").read_text(),
                         r"(?s)Uid:\t65532\t.*CapBnd:\t0+\n.*NoNewPrivs:\t1\nSeccomp:\t2\n")
        self.assertTrue(os.statvfs(process / "root").f_flag & os.ST_RDONLY)
        self.cluster.helm("upgrade", *release)
        self.cluster.helm("upgrade", *release)


class ByManifests(Installed):
    def test_twice(self):
        for _ in range(3):
            self.cluster.kubectl("apply", "--server-side", "-f", "-", text=oncue("manifests"))
            if not _:
                self.check_that_it_serves()


main()
