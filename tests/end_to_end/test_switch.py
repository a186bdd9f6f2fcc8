"""The way onto a cluster and off it again, with a job of every kind running and waiting.

kueue.py says how to run it with the real Kueue. ONCUE_PREVIOUS names an earlier release's program, to upgrade from.
"""
import contextlib
import itertools
import json
import os
import subprocess
import threading
import time
import unittest

import kueue
from cluster import definition, job, kueue_object, queues
from containers import image_of
from history import History
from node import CHART, NodeTest, main
from plane import ONCUE, ROOT, is_true, oncue, path
from pod_audit import Audit

PREVIOUS = os.environ.get("ONCUE_PREVIOUS")
PREFIX, LWS = "kueue.x-k8s.io/", "leaderworkerset.sigs.k8s.io/"
WEBHOOKS = "mutatingwebhookconfigurations,validatingwebhookconfigurations"
EXAMPLES = [file for file in sorted((ROOT / "config" / "examples").iterdir()) if file.stem != "queue"]
CUSTOM_KINDS = {
    "jobset.x-k8s.io/v1alpha2": ["JobSet"], "leaderworkerset.x-k8s.io/v1": ["LeaderWorkerSet"],
    "kubeflow.org/v1": ["JAXJob", "PaddleJob", "PyTorchJob", "TFJob", "XGBoostJob"], "kubeflow.org/v2beta1": ["MPIJob"],
    "ray.io/v1": ["RayCluster", "RayJob", "RayService"], "workload.codeflare.dev/v1beta2": ["AppWrapper"],
    "trainer.kubeflow.org/v1alpha1": ["TrainJob", "TrainingRuntime", "ClusterTrainingRuntime"],
    "sparkoperator.k8s.io/v1beta2": ["SparkApplication"]}
# The defaults of the real CRDs that Kueue relies on.
DEFAULTS = {
    "TrainJob": {"spec": {"runtimeRef": {"apiGroup": "trainer.kubeflow.org", "kind": "ClusterTrainingRuntime"}}},
    "RayJob": {"spec": {"submissionMode": "K8sJobMode"}}}
# Each of these ClusterQueues has a namespace of the same name, with one job of every kind.
EVERY_KIND = {"running": 1000, "waiting": 0, "later": 1000}


def schema_with(defaults):
    if isinstance(defaults, str):
        return {"type": "string", "default": defaults}
    return {"type": "object", "x-kubernetes-preserve-unknown-fields": True,
            "properties": {name: schema_with(value) for name, value in defaults.items()}}


def queue(name, cores, namespace, **more):
    flavor, cluster_queue, _ = queues(cores, **more)
    (group,) = cluster_queue["spec"]["resourceGroups"]
    group["coveredResources"].append("memory")
    group["flavors"][0]["resources"].append({"name": "memory", "nominalQuota": "1Ti"})
    local = kueue_object("LocalQueue", "main", {"clusterQueue": name})
    local["metadata"]["namespace"] = namespace
    return [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}, flavor,
            kueue_object("ClusterQueue", name, cluster_queue["spec"]), local]


class Journey(NodeTest):
    time_limit_seconds = 1200

    def items(self, kind, namespace=""):
        return self.cluster.until_accepted("GET", path(kind, namespace))["items"]

    def until_in(self, namespace, kind, wanted):
        """`until` knows objects by name alone, and these names repeat across namespaces."""
        while True:
            listing = self.cluster.until_accepted("GET", path(kind, namespace))
            if wanted(listing["items"]):
                return listing["items"]
            next(self.cluster.client.watch(kind, listing["metadata"]["resourceVersion"]), None)

    def define_kinds(self):
        for version, kinds in CUSTOM_KINDS.items():
            for kind in kinds:
                custom = definition(version, kind, schema_with(DEFAULTS.get(kind, {})))
                custom["spec"]["scope"] = "Cluster" if kind.startswith("Cluster") else "Namespaced"
                self.cluster.apply(custom)
        self.cluster.kubectl("wait", "--for=condition=Established", "crd", "--all")

    def make_queues(self):
        self.until_webhooks_answer()
        urgent = {"apiVersion": PREFIX + "v1beta2", "kind": "WorkloadPriorityClass", "metadata": {"name": "urgent"},
                  "value": 10}
        self.cluster.apply(*itertools.chain(*(queue(name, cores, name) for name, cores in EVERY_KIND.items())),
                           *queue("small", 1, "small", preemption={"withinClusterQueue": "LowerPriority"}),
                           *queue("busy", 3, "default"), urgent)
        self.cluster.until_accepted("POST", path("Job", "small"), job("low") | {"metadata": {
            "name": "low", "labels": {PREFIX + "queue-name": "main"}}})
        self.only_one_runs("low")

    def submit_every_kind(self, namespace):
        self.cluster.until_accepted("GET", f"/api/v1/namespaces/{namespace}/serviceaccounts/default")
        # The Workloads of a TrainJob and of a Pod group have no prefix, and so would both be named "sample".
        manifests = "---\n".join(file.read_text() for file in EXAMPLES)
        manifests = manifests.replace("group-name: sample", "group-name: group")
        self.cluster.kubectl("apply", "-n", namespace, "-f", "-", text=manifests)
        self.make_leader_worker_pods(namespace)
        runs = EVERY_KIND[namespace] > 0
        # A Deployment has a Workload for each of its three Pods, and a LeaderWorkerSet for each of its two groups.
        self.until_in(namespace, "Workload", lambda all: len(all) == len(EXAMPLES) + 3 and all_of(
            all, lambda each: is_true(each, "Admitted") == runs))
        # The other custom kinds have no controller here, and so no Pods.
        self.until_in(namespace, "Pod", lambda all: len(all) == (19 if runs else 16) and all_of(
            all, lambda pod: is_true(pod, "Ready") == runs))
        while runs and any(state["suspended"] for state in self.jobs_in(namespace).values()):
            pass

    def make_leader_worker_pods(self, namespace):
        """Does the work of the LeaderWorkerSet's controller, with a StatefulSet for each role of each group."""
        owner = json.loads(self.cluster.kubectl("get", "leaderworkerset/sample", "-n", namespace, "-o", "json"))
        reference = {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": "sample", "controller": True,
                     "uid": owner["metadata"]["uid"]}
        for group, (role, count) in itertools.product(range(2), [("leader", 1), ("worker", 2)]):
            template = json.loads(json.dumps(owner["spec"]["leaderWorkerTemplate"][f"{role}Template"]))
            labels = {LWS + "name": "sample", LWS + "group-index": str(group), LWS + "worker-index": str(count - 1)}
            metadata = template.setdefault("metadata", {})
            metadata["labels"] = metadata.get("labels", {}) | labels
            if role == "worker":
                metadata["annotations"] = metadata.get("annotations", {}) | {LWS + "leader-name": f"leader-{group}-0"}
            self.cluster.apply({
                "apiVersion": "apps/v1", "kind": "StatefulSet",
                "metadata": {"name": f"{role}-{group}", "namespace": namespace, "labels": {LWS + "name": "sample"},
                             "ownerReferences": [reference]},
                "spec": {"replicas": count, "podManagementPolicy": "Parallel", "selector": {"matchLabels": labels},
                         "template": template}})

    def jobs_in(self, namespace):
        kinds = ["job"] + [kind for kinds in CUSTOM_KINDS.values() for kind in kinds if "Runtime" not in kind]
        found = json.loads(self.cluster.kubectl("get", ",".join(kinds), "-n", namespace, "-o", "json"))["items"]
        return {f"{each['kind']} {namespace}/{each['metadata']['name']}": {
            "generation": each["metadata"]["generation"], "suspended": '"suspend": true' in json.dumps(each["spec"])}
            for each in found}

    def state_of(self, *namespaces):
        """A stop, even one that was undone, changes a Pod's UID, a job's generation or a Workload's counts."""
        state = {}
        for namespace in namespaces:
            state |= self.jobs_in(namespace)
            for pod in self.items("Pod", namespace):
                state[f"Pod {namespace}/{pod['metadata']['name']}"] = (
                    pod["metadata"]["uid"], pod["status"]["phase"], "deletionTimestamp" in pod["metadata"])
            for workload in self.items("Workload", namespace):
                status = workload.get("status", {})
                state[f"Workload {namespace}/{workload['metadata']['name']}"] = (
                    workload["metadata"]["uid"], status.get("admission"), status.get("schedulingStats"),
                    is_true(workload, "Admitted"), is_true(workload, "Finished"))
        return state

    def only_one_runs(self, name):
        self.until_in("small", "Pod", lambda pods: [
            (pod["metadata"]["labels"]["job-name"], is_true(pod, "Ready")) for pod in pods] == [(name, True)])

    def preempt(self):
        self.cluster.until_accepted("POST", path("Job", "small"), job("high") | {"metadata": {
            "name": "high", "labels": {PREFIX + "queue-name": "main", PREFIX + "priority-class": "urgent"}}})
        self.only_one_runs("high")
        self.cluster.kubectl("delete", "job/high", "-n", "small")
        self.only_one_runs("low")

    @contextlib.contextmanager
    def step(self, name, namespaces=("running", "waiting"), preempts=True):
        before, began = self.state_of(*namespaces), time.monotonic()
        yield
        took = time.monotonic() - began
        if preempts:
            self.preempt()
        after = self.state_of(*namespaces)
        changed = {key: (before.get(key), after.get(key)) for key in before | after
                   if before.get(key) != after.get(key)}
        self.assertFalse(changed, f"{name} disturbed these")
        print(f"{name}: {took:.0f} s, {len(after)} objects unchanged{preempts * ', a preemption works'}", flush=True)

    @contextlib.contextmanager
    def load(self):
        """Jobs come and go in a queue of three cores, and a backlog always waits."""
        history, over = History(self.cluster.client, lambda pod: None), threading.Event()
        refusals, audit = [], Audit({"busy": 3}, set())

        def churn():
            for number in itertools.count():
                if over.wait(0.25):
                    return
                if sum(not is_true(each, "Complete") for each in list(history.latest["Job"].values())) < 8:
                    code, answer = self.cluster.client.call("POST", path("Job", "default"), job(f"load-{number}"))
                    refusals.extend([] if code == 201 else [answer["message"]])
                elif ready := [pod for pod in list(history.latest["Pod"].values()) if is_true(pod, "Ready")]:
                    self.cluster.client.call("PATCH", path("Pod", "default", ready[0]["metadata"]["name"], "status"), {
                        "status": {"phase": "Succeeded", "conditions": [{"type": "Ready", "status": "False"}]}})

        thread = threading.Thread(target=churn)
        thread.start()
        try:
            yield
        finally:
            over.set()
            thread.join()
        for event in history.in_order():
            audit.take(event)
        self.cluster.client.call("DELETE", path("Job", "default"), {"propagationPolicy": "Background"})
        print(f"load: {audit.seen['started']} Jobs started, at most {audit.peak} cores of 3, {len(refusals)} refused")
        self.assertEqual((audit.violations, history.errors, refusals), ([], [], []))
        self.assertEqual((audit.peak, audit.seen["Evicted"]), (3, 0))

    def run_oncue(self, *arguments):
        return oncue(*arguments, "--kubeconfig", self.cluster.kubeconfig)

    def until_rolled_out(self, namespace, image):
        self.cluster.kubectl("rollout", "status", "-n", namespace, "deployment/oncue", "--timeout=5m")
        self.assertEqual({each.pod["spec"]["containers"][0]["image"] for each in self.replicas()}, {image})


def all_of(items, wanted):
    return all(map(wanted, items))


class FromKueueAndBack(Journey):
    def helm(self, mode, tag="latest"):
        self.cluster.helm("upgrade", "--install", "oncue", CHART, "--namespace", "batch", "--create-namespace",
                          "--set", f"mode={mode}", "--set", f"controllerManager.manager.image.tag={tag}")

    def kueues_objects(self):
        found = json.loads(self.cluster.kubectl("get", f"{WEBHOOKS},apiservices,crd", "-o", "json"))["items"]
        return {each["metadata"]["name"]: each.get("webhooks") or each["spec"].get("conversion") or each["spec"]
                for each in found if "kueue" in each["metadata"]["name"]}

    def start_with_kueue(self):
        """Without Kueue's program, an oncue starts the jobs, and leaves them to Kueue's idle objects."""
        if kueue.PROGRAM:
            kueue.install(self.cluster, self.pods)
        else:
            first = self.attach(self.cluster.kubeconfig, "--install", "--config", kueue.ALL_KINDS)
        self.make_queues()
        for namespace in "running", "waiting":
            self.submit_every_kind(namespace)
        if not kueue.PROGRAM:
            first.stop()
            for kind in "workloads", "clusterqueues", "localqueues", "cohorts", "multikueueclusters":
                self.cluster.kubectl("patch", f"crd/{kind}.kueue.x-k8s.io", "--type=merge", "-p",
                                     '{"spec": {"conversion": {"strategy": "None", "webhook": null}}}')
            self.cluster.apply(*kueue.idle_objects())
            self.assertIn("left alone", self.run_oncue("uninstall"))

    def until_taken_over(self):
        self.cluster.kubectl("wait", "--for=delete", "--timeout=5m",
                             "validatingwebhookconfiguration/kueue-validating-webhook-configuration")
        self.until_in(kueue.NAMESPACE, "Pod", lambda pods: not pods)
        self.until_webhooks_answer()

    def test_shadow_take_over_upgrade_roll_back_and_uninstall(self):
        real = bool(kueue.PROGRAM)
        self.pods.images["oncue:next"] = self.pods.images["oncue:latest"]
        self.define_kinds()
        self.start_with_kueue()
        with self.step("Kueue", preempts=real):
            original = self.kueues_objects()

        with self.step("shadow", preempts=real):
            self.helm("shadow")
            (shadow,) = self.replicas(1)
            shadow.until_it_says("using Kueue's Configuration, from ConfigMap kueue-system/kueue-manager-config")
            shadow.until_it_says("A take-over is safe")
        self.assertEqual(self.kueues_objects(), original)

        with self.step("take-over"):
            self.helm("takeover")
            self.until_taken_over()
        self.submit_every_kind("later")
        self.cluster.kubectl("scale", "-n", "later", "statefulset/sample", "--replicas=2")
        self.until_in("later", "Workload", lambda all: any("reclaimablePods" in each["status"] for each in all))
        self.until_in("later", "Pod", lambda all: len(all) == 18)
        everywhere = tuple(EVERY_KIND)
        self.until_rolled_out("batch", "oncue:latest")
        self.assertRegex(shadow.log[-1], "0 lasting differences")

        with self.step("upgrade", everywhere), self.load():
            self.helm("takeover", "next")
            self.until_rolled_out("batch", "oncue:next")

        with self.step("rollback", everywhere, preempts=real):
            self.assertIn("Kueue manages the cluster again", self.run_oncue("rollback"))
        self.assertEqual(self.kueues_objects(), original)
        self.assertNotIn("reclaimablePods", str([each["status"] for each in self.items("Workload", "later")]))
        self.assertEqual(self.cluster.kubectl("get", "-n", kueue.NAMESPACE, kueue.DEPLOYMENT, "-o",
                                              "jsonpath={.spec.replicas}"), "1" if real else "2")
        if real:
            self.drain("later")

        with self.step("oncue again"):
            self.helm("takeover")
            self.until_taken_over()
        if not real:
            self.drain("later")
        for worker in self.pods.workers.values():
            if worker.namespace == "batch":
                self.assertEqual([line for line in worker.log if "forbidden" in line], [])

        with self.step("uninstall", ["running"], preempts=False):
            said = self.run_oncue("uninstall")
        self.check_what_is_left(said)

    def drain(self, name):
        self.cluster.kubectl("patch", f"cq/{name}", "--type=merge", "-p", '{"spec": {"stopPolicy": "HoldAndDrain"}}')
        self.until_in(name, "Workload", lambda all: all_of(all, lambda each: not is_true(each, "QuotaReserved")))
        self.until_in(name, "Pod", lambda all: all_of(all, lambda pod: not is_true(pod, "Ready")))
        print(f"every job that oncue started in {name} could be evicted")

    def check_what_is_left(self, said):
        self.assertRegex(said, r"(?s)stay suspended.*JobSet waiting/sample.*start at once.*Pod waiting/driver")
        self.until_in("waiting", "Pod", lambda pods: all_of(pods, lambda pod: is_true(pod, "Ready")))
        self.assertTrue(self.jobs_in("waiting")["Job waiting/sample"]["suspended"])
        rest = json.loads(self.cluster.kubectl(
            "get", "pods,workloads,clusterqueues,resourceflavors", "--all-namespaces", "-o", "json"))["items"]
        self.assertNotIn(PREFIX, str([(each["metadata"].get("finalizers"), each["spec"].get("schedulingGates"))
                                      for each in rest]))
        self.assertEqual(len(self.items("ClusterQueue")), len(EVERY_KIND) + 2)
        names = self.cluster.kubectl(
            "get", "all,secrets,configmaps,serviceaccounts,leases,pdb,roles,rolebindings,clusterroles,"
            f"clusterrolebindings,{WEBHOOKS}", "--all-namespaces", "-o", "name")
        self.assertEqual([name for name in names.split() if "oncue" in name], [])
        self.assertNotIn("oncue", json.dumps(self.kueues_objects()))
        self.cluster.kubectl("get", "-n", kueue.NAMESPACE, kueue.DEPLOYMENT)
        self.cluster.kubectl("delete", "namespace", "later", "--timeout=2m")


@unittest.skipUnless(PREVIOUS, "ONCUE_PREVIOUS is not set")
class FromTheLastRelease(Journey):
    def apply_manifests(self, program, image):
        manifests = subprocess.check_output([program, "manifests", "--image", image, "--config", kueue.ALL_KINDS])
        self.cluster.kubectl("apply", "--server-side", "-f", "-", text=manifests.decode())

    def test_a_rolling_upgrade_under_load(self):
        self.pods.images["oncue:previous"] = image_of(PREVIOUS)
        self.define_kinds()
        self.apply_manifests(PREVIOUS, "oncue:previous")
        self.until_rolled_out("kueue-system", "oncue:previous")
        self.make_queues()
        for namespace in "running", "waiting":
            self.submit_every_kind(namespace)
        with self.step("upgrade"), self.load():
            self.apply_manifests(ONCUE, "oncue:latest")
            self.until_rolled_out("kueue-system", "oncue:latest")
        with self.step("the same manifests again"):
            self.apply_manifests(ONCUE, "oncue:latest")


main()
