"""The image runs under runc, as the chart, the kustomize base and `oncue manifests` describe it."""
import json
import os
import subprocess
from pathlib import Path

from cluster import definition, job, queues
from containers import image_of
from node import CHART, NodeTest, main
from plane import ONCUE, ROOT, PlaneTest, is_true, oncue, path

RELEASE = "oncue", CHART, "--namespace", "batch"
VISIBILITY = "/apis/visibility.kueue.x-k8s.io/v1beta2/clusterqueues/main/pendingworkloads"


class Installed(NodeTest):
    def running_jobs(self, *names):
        self.cluster.until("Pod", lambda pods: sorted(names) == sorted(
            pod["metadata"]["labels"]["job-name"] for pod in pods.values()
            if "job-name" in pod["metadata"]["labels"] and is_true(pod, "Ready")))

    def webhooks(self):
        kinds = "mutatingwebhookconfigurations,validatingwebhookconfigurations"
        found = self.cluster.kubectl("get", kinds, "-o", "json")
        return [each["webhooks"] for each in json.loads(found)["items"]]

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
    def test_it_runs_confined_and_is_restarted_upgraded_and_removed(self):
        self.cluster.helm("install", *RELEASE, "--create-namespace")
        replicas = self.check_that_it_serves()
        container = replicas[0].container
        process = Path(f"/proc/{container.pid()}")
        self.assertRegex((process / "status").read_text(),
                         r"(?s)Uid:\t65532\t.*CapBnd:\t0+\n.*NoNewPrivs:\t1\nSeccomp:\t2\n")
        self.assertTrue(os.statvfs(process / "root").f_flag & os.ST_RDONLY)
        self.assertEqual(container.memory_limit(), 2 << 30)

        container.signal("KILL")
        self.cluster.until("Pod", lambda pods: any(
            status["restartCount"] == 1 and status["ready"]
            for status in pods[replicas[0].name]["status"]["containerStatuses"]))

        hooks = self.webhooks()
        for _ in range(2):
            self.cluster.helm("upgrade", *RELEASE)
        self.assertEqual(self.webhooks(), hooks)

        text = json.dumps({"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration",
                           "integrations": {"frameworks": ["batch/job", "pod"]},
                           "managedJobsNamespaceSelector": {"matchLabels": {"queued": "true"}}})
        self.cluster.helm("upgrade", *RELEASE, "--values", "-", text=json.dumps({
            "managerConfig": {"controllerManagerConfigYaml": text},
            "controllerManager": {"strategy": {"rollingUpdate": {"maxUnavailable": 2}}}}))
        self.cluster.until("Pod", lambda pods: not any(replica.name in pods for replica in replicas))
        self.assertEqual([replica.exit_codes for replica in replicas], [[137, 0], [0]])
        for replica in self.replicas():
            replica.until_it_says("attached to")
        self.running_jobs("high")
        self.check_that_an_outage_spares_unmanaged_namespaces()

        self.cluster.helm("uninstall", "oncue", "--namespace", "batch")
        self.assertIn("finalizers", self.cluster.kubectl("get", "cq/main", "-o", "json"))
        self.assertIn("from namespace batch", oncue("uninstall", "--kubeconfig", self.cluster.kubeconfig))
        self.assertNotIn("finalizers", self.cluster.kubectl("get", "cq/main", "-o", "json"))
        self.cluster.helm("install", *RELEASE)
        self.until_webhooks_answer()
        self.running_jobs("high")

    def check_that_an_outage_spares_unmanaged_namespaces(self):
        self.cluster.kubectl("label", "namespace/kube-public", "queued=true")
        pod = {"metadata": {"name": "agent"}, "spec": job("any")["spec"]["template"]["spec"]}
        # The webhooks cover Pods only once a new replica leads, and the API server has taken up its change.
        queued = pod | {"metadata": {"name": "probe", "labels": {"kueue.x-k8s.io/queue-name": "any"}}}
        probe = "POST", path("Pod", "kube-public") + "?dryRun=All", queued
        while "schedulingGates" not in self.cluster.until_accepted(*probe)["spec"]:
            pass
        self.cluster.kubectl("scale", "-n", "batch", "deployment/oncue", "--replicas=0")
        self.replicas(0)
        for kind, namespace, body, code in [("Pod", "default", pod, 201), ("Pod", "kube-public", pod, 500),
                                            ("LocalQueue", "default", queues(1)[2], 500)]:
            answer = self.cluster.client.call("POST", path(kind, namespace) + "?dryRun=All", body)
            self.assertEqual(answer[0], code, answer[1])

    def test_every_mode_follows_another_and_leaves_kueues_definitions_alone(self):
        """The replicas are only played here. test_switch.py runs them."""
        del self.pods.images["oncue:latest"]
        kueues = definition("kueue.x-k8s.io/v1beta2", "Workload")
        kueues["metadata"]["annotations"] = {"api-approved.kubernetes.io": "unapproved"}
        self.cluster.kubectl("apply", "--server-side", "--field-manager=helm", "-f", "-", text=json.dumps(kueues))
        for mode, definitions in ("shadow", 1), ("takeover", 3), ("install", 15), ("takeover", 15), ("shadow", 15):
            self.cluster.helm("upgrade", "--install", *RELEASE, "--create-namespace", "--set", f"mode={mode}")
            stored = json.loads(self.cluster.kubectl("get", "crd", "-o", "json"))["items"]
            self.assertEqual(len(stored), definitions)
            versions = {each["spec"]["names"]["kind"]: each["spec"]["versions"] for each in stored}
            self.assertEqual(versions["Workload"], kueues["spec"]["versions"])
            self.assertEqual(len(self.webhooks()), 0 if mode == "shadow" else 2)
        self.cluster.kubectl("create", "-n", "batch", "configmap", "oncue-takeover")
        with self.assertRaisesRegex(AssertionError, "run `oncue rollback` first"):
            self.cluster.helm("upgrade", *RELEASE, "--set", "mode=shadow")


class OnIPv6(Installed):
    ip_version = 6

    def test_the_chart_runs(self):
        self.cluster.helm("install", *RELEASE, "--create-namespace")
        for replica in self.check_that_it_serves():
            self.assertIn(":", replica.address)


class ByKustomize(Installed):
    def test_it_runs_in_another_namespace_and_can_be_applied_again(self):
        (self.folder / "config").symlink_to(ROOT / "config")
        (self.folder / "kustomization.yaml").write_text("namespace: batch\nresources: [config/kustomize]")
        self.cluster.kubectl("create", "namespace", "batch")
        self.cluster.kubectl("apply", "--server-side", "-k", self.folder)
        self.check_that_it_serves()
        hooks = self.webhooks()
        self.cluster.kubectl("apply", "--server-side", "-k", self.folder)
        for _ in range(2):
            self.cluster.kubectl("apply", "--server-side", "-f", "-", text=oncue("manifests", "--namespace", "batch"))
        self.assertEqual(self.webhooks(), hooks)


class TheImage(PlaneTest):
    def test_it_reads_every_encoding_with_what_it_has_of_icus_data(self):
        root = image_of(ONCUE).root
        self.assertLess(sum(file.stat().st_size for file in root.rglob("libicudata*")), 1e6)
        text = "apiVersion: config.kueue.x-k8s.io/v1beta2\nkind: Configuration\n# Zürich, 5 €\n"
        self.addCleanup((root / "saved.yaml").unlink)
        for encoding in "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252":
            with self.subTest(encoding):
                (root / "saved.yaml").write_bytes(text.encode(encoding))
                printed = subprocess.check_output(["chroot", root, "/usr/local/bin/oncue", "manifests", "--shadow",
                                                   "--config", "/saved.yaml", "-o", "json"])
                self.assertIn(json.dumps(text), printed.decode())


main()
