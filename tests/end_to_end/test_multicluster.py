"""A manager and two workers on real API servers, beside Kubernetes' Job controller and garbage collector.

The test plays the kubelets and the JobSet controller. With the variables that kueue.py names, Kueue takes either side.
"""
import base64
import json
import secrets
import tempfile
import threading
import unittest
from pathlib import Path

import kueue
from cluster import TOOLS, job, queues
from kubelet import has_ended
from multicluster import CHECK, Link, Seen, dispatch_objects, manager_queues, members, secret, worker_objects
from plane import ONCUE, Process, is_true, main, oncue, path

KUEUE = kueue.PROGRAM, kueue.MANIFESTS
with_kueue = unittest.skipUnless(all(KUEUE), "ONCUE_KUEUE_PROGRAM and ONCUE_KUEUE_MANIFESTS name no Kueue")
MULTIKUEUE, ORIGIN = "kueue.x-k8s.io/multikueue", "kueue.x-k8s.io/multikueue-origin"
PATIENCE = 120  # seconds for any one wait


def status(item):
    return item.get("status", {})


def is_resumed(item):
    return bool(item) and not item["spec"].get("suspend")


def pods_of(member, name):
    return [pod for pod in member.seen["Pod"].values()
            if pod["metadata"]["labels"]["batch.kubernetes.io/job-name"] == name and not has_ended(pod)]


def set_phase(member, pod, phase):
    conditions = [{"type": "Ready", "status": str(phase == "Running")}]
    member.call("PATCH", path("Pod", "default", pod["metadata"]["name"], "status"),
                {"status": {"phase": phase, "conditions": conditions}})


class Jobs:
    """A Pod that is bound to a Node outlives its deletion, until `stop` ends it."""
    kind, done = "Job", "Complete"

    @staticmethod
    def new(name):
        return job(name)

    @staticmethod
    def is_active(item):
        return status(item).get("ready") == 1

    @staticmethod
    def start(test, worker, name):
        (pod,) = test.until("it has a Pod", lambda: pods_of(worker, name))
        worker.call("POST", path("Pod", "default", pod["metadata"]["name"], "binding"),
                    {"metadata": {"name": pod["metadata"]["name"]}, "target": {"kind": "Node", "name": "node"}})
        set_phase(worker, pod, "Running")

    @staticmethod
    def stop(test, worker, name):
        (pod,) = test.until("its Pod is deleted", lambda: [
            pod for pod in pods_of(worker, name) if "deletionTimestamp" in pod["metadata"]])
        set_phase(worker, pod, "Failed")
        worker.call("DELETE", path("Pod", "default", pod["metadata"]["name"]), {"gracePeriodSeconds": 0}, [404])

    @staticmethod
    def finish(test, worker, name):
        (pod,) = test.until("it has a Pod", lambda: pods_of(worker, name))
        set_phase(worker, pod, "Succeeded")
        worker.call("DELETE", path("Pod", "default", pod["metadata"]["name"]), {"gracePeriodSeconds": 0}, [404])


class JobSets:
    kind, done = "JobSet", "Completed"

    @staticmethod
    def new(name):
        one = job(name)
        return {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": one["metadata"],
                "spec": {"replicatedJobs": [{"name": "main", "replicas": 1, "template": {"spec": one["spec"]}}]}}

    @staticmethod
    def is_active(item):
        return any(each["ready"] for each in status(item).get("replicatedJobsStatus", []))

    @staticmethod
    def report(worker, name, counts, **more):
        jobs = {"name": "main"} | dict.fromkeys(["active", "ready", "succeeded", "failed", "suspended"], 0) | counts
        # Kueue deletes a JobSet that its worker has evicted at once.
        worker.call("PATCH", path("JobSet", "default", name, "status"),
                    {"status": {"replicatedJobsStatus": [jobs], **more}}, [404])

    @classmethod
    def start(cls, _test, worker, name):
        cls.report(worker, name, {"active": 1, "ready": 1})

    @classmethod
    def stop(cls, _test, worker, name):
        cls.report(worker, name, {"suspended": 1})

    @classmethod
    def finish(cls, _test, worker, name):
        completed = {"type": "Completed", "status": "True", "reason": "AllJobsCompleted", "message": "Done",
                     "lastTransitionTime": "2026-01-01T00:00:00Z"}
        cls.report(worker, name, {"succeeded": 1}, conditions=[completed], terminalState="Completed")


class Clusters(unittest.TestCase):
    """The tests of a class share its clusters. Each has names of its own, and leaves the queues open."""
    manager_runs = workers_run = "oncue"

    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.members = cls.enterClassContext(members(folder, cls.manager_runs, cls.workers_run))
        cls.manager, *cls.workers = _, cls.east, cls.west = cls.members
        cls.news = threading.Condition()
        for member in cls.members:
            member.start_controllers()
            member.seen = Seen(member.client, ["Job", "JobSet", "Pod", "Workload", "ClusterQueue", "MultiKueueCluster"],
                               cls.news)
            cls.addClassCleanup(member.seen.close)
        for worker in cls.workers:
            worker.apply(*queues(100))
            worker.link = Link(worker.port)
            cls.addClassCleanup(worker.link.close)
        cls.manager.apply(*manager_queues(100), *dispatch_objects(
            {worker.name: worker.kubeconfig_for_manager(worker.link.port) for worker in cls.workers}))

    def setUp(self):
        self.names = []
        for worker in self.workers:
            worker.link.mend()
            self.until_active(worker.name, "True")
        for member in self.members:
            self.set_policy(member, "None")

    def tearDown(self):
        for member in self.members:
            if member.runs == "oncue":
                self.assertEqual([line for line in member.plane.log if "forbidden" in line], [])
        self.assertEqual(self.manager.seen.history["Pod"], [])

    def until(self, what, wanted):
        with self.news:
            return self.news.wait_for(wanted, PATIENCE) or self.fail(f"waited in vain until {what}\n{self.state()}")

    def state(self):
        lines = []
        for member in self.members:
            for kind, objects in member.seen.latest.items():
                for name, item in objects.items():
                    if kind == "MultiKueueCluster" or any(own in name for own in self.names):
                        shown = item | {"metadata": item["metadata"] | {"managedFields": None}}
                        lines.append(f"{member.name}: {kind} {name}: {json.dumps(shown)}\n")
            lines += [f"{member.name}: {line}" for line in member.plane.log[-15:]]
        return "".join(lines)

    def activity(self, name):
        conditions = status(self.manager.seen["MultiKueueCluster"].get(name, {})).get("conditions", [])
        return next((each for each in conditions if each["type"] == "Active"), {})

    def until_active(self, name, wanted):
        self.until(f"{name} has Active={wanted}", lambda: self.activity(name).get("status") == wanted)

    def set_policy(self, member, policy):
        member.call("PATCH", path("ClusterQueue", name="main"), {"spec": {"stopPolicy": policy}})

        def has_it():
            queue = member.seen["ClusterQueue"].get("main")
            return queue and queue["spec"]["stopPolicy"] == policy and is_true(queue, "Active") == (policy == "None")
        self.until(f"the queue of {member.name} has {policy}", has_it)

    def submit(self, kind, edit=lambda made: None):
        name = f"{kind.kind.lower()}-{secrets.token_hex(4)}"
        self.names.append(name)
        made = kind.new(name)
        edit(made)
        self.assertEqual(self.manager.call("POST", path(kind.kind, "default"), made)["spec"]["managedBy"], MULTIKUEUE)
        return name

    def workloads(self, member, name):
        return [each for own, each in member.seen["Workload"].items() if name in own]

    def original(self, name):
        return next(iter(self.workloads(self.manager, name)), {})

    def other(self, worker):
        return self.west if worker is self.east else self.east

    def until_dispatched(self, kind, name, workers=None):
        """Returns the worker that has resumed the job."""
        (worker,) = self.until("a worker resumes it", lambda: [
            each for each in workers or self.workers if is_resumed(each.seen[kind.kind].get(name))])
        self.until("the manager admits it", lambda: is_true(self.original(name), "Admitted")
                   and status(self.original(name)).get("clusterName") == worker.name
                   and is_resumed(self.manager.seen[kind.kind].get(name)))
        return worker

    def until_it_runs(self, kind, name, workers=None):
        worker = self.until_dispatched(kind, name, workers)
        kind.start(self, worker, name)
        self.until("the manager shows it running", lambda: kind.is_active(self.manager.seen[kind.kind][name]))
        return worker

    def until_removed(self, kind, name, workers):
        self.until("its copies are removed", lambda: not any(
            name in each.seen[kind.kind] or self.workloads(each, name) for each in workers))

    def until_finished(self, kind, name):
        self.until("the manager shows its end", lambda: is_true(self.manager.seen[kind.kind][name], kind.done)
                   and all(is_true(each, "Finished") for each in self.workloads(self.manager, name)))
        self.until_removed(kind, name, self.workers)

    def finish(self, kind, worker, name):
        kind.finish(self, worker, name)
        self.until_finished(kind, name)

    def runs_of(self, kind, name):
        """How many copies of the job each worker has ever resumed."""
        runs = {worker.name: {each["metadata"]["uid"] for each in worker.seen.versions(kind.kind, name)
                              if is_resumed(each)} for worker in self.workers}
        return {worker: len(copies) for worker, copies in runs.items() if copies}

    def dispatch_another(self, worker):
        """By the time that a later job has been dispatched, the manager has had its chance to act."""
        self.until_dispatched(JobSets, self.submit(JobSets), [worker])

    def until_asked_to_stop(self, kind, worker, name):
        self.until("its worker suspends it", lambda: not is_resumed(worker.seen[kind.kind].get(name)))

    def assert_it_is_held(self, kind, worker, name):
        """While the job has not stopped, it keeps its quota and starts nowhere else."""
        with self.news:
            self.assertTrue(is_true(self.original(name), "QuotaReserved"), self.state())
            self.assertEqual(status(self.original(name)).get("clusterName"), worker.name)
            self.assertEqual(self.runs_of(kind, name), {worker.name: 1})


class Scenarios:
    """Each runs for a Job and for a JobSet."""

    def runs_to_its_end(self, kind):
        name = self.submit(kind)
        worker = self.until_it_runs(kind, name)
        self.until_removed(kind, name, [self.other(worker)])
        copy = worker.seen[kind.kind][name]
        self.assertEqual(copy["metadata"]["labels"][ORIGIN], "multikueue")
        self.assertNotIn("managedBy", copy["spec"])
        self.assertEqual([(each["name"], each["state"]) for each in status(self.original(name))["admissionChecks"]],
                         [(CHECK, "Ready")])
        self.finish(kind, worker, name)
        self.assertEqual(self.runs_of(kind, name), {worker.name: 1})

    def is_evicted_from_the_manager(self, kind):
        name = self.submit(kind)
        worker = self.until_it_runs(kind, name)
        self.set_policy(self.manager, "HoldAndDrain")
        self.until_asked_to_stop(kind, worker, name)
        if self.manager.runs == "oncue":
            self.assert_it_is_held(kind, worker, name)
        kind.stop(self, worker, name)
        self.until("its quota is released", lambda: not is_true(self.original(name), "QuotaReserved")
                   and not kind.is_active(self.manager.seen[kind.kind][name]))
        self.until_removed(kind, name, self.workers)
        self.set_policy(self.manager, "None")
        self.finish(kind, self.until_it_runs(kind, name), name)
        self.assertEqual(sum(self.runs_of(kind, name).values()), 2)

    def is_evicted_from_its_worker(self, kind):
        name = self.submit(kind)
        worker = self.until_it_runs(kind, name)
        self.set_policy(worker, "HoldAndDrain")
        self.until_asked_to_stop(kind, worker, name)
        if self.manager.runs == "oncue":
            self.dispatch_another(self.other(worker))
            self.assert_it_is_held(kind, worker, name)
        kind.stop(self, worker, name)
        self.finish(kind, self.until_it_runs(kind, name, [self.other(worker)]), name)
        self.assertEqual(self.runs_of(kind, name), {"east": 1, "west": 1})

    def survives_an_outage_of_its_worker(self, kind):
        self.set_policy(self.west, "Hold")
        ending, lasting = self.submit(kind), self.submit(kind)
        for name in ending, lasting:
            self.until_it_runs(kind, name, [self.east])
            self.until_removed(kind, name, [self.west])
        self.set_policy(self.west, "None")
        self.east.link.cut()
        self.until_active("east", "False")
        kind.finish(self, self.east, ending)
        self.dispatch_another(self.west)
        self.assert_it_is_held(kind, self.east, lasting)
        self.east.link.mend()
        self.until_finished(kind, ending)
        self.finish(kind, self.east, lasting)
        for name in ending, lasting:
            self.assertEqual(self.runs_of(kind, name), {"east": 1})

    def test_an_elastic_job_grows_and_shrinks_on_its_worker(self):
        def elastic(made):
            made["metadata"]["annotations"] = {"kueue.x-k8s.io/elastic-job": "true"}
            made["spec"] |= {"parallelism": 1, "completions": 10}
        name = self.submit(Jobs, elastic)
        worker = self.until_dispatched(Jobs, name)

        def has_size(size):
            def live(member):
                return [(each["spec"]["podSets"][0]["count"], is_true(each, "Admitted"))
                        for each in self.workloads(member, name) if not is_true(each, "Finished")]
            gates = [pod["spec"].get("schedulingGates") for pod in pods_of(worker, name)]
            return live(self.manager) == live(worker) == [(size, True)] and gates == size * [None]
        for size in 1, 3, 2:
            self.manager.call("PATCH", path("Job", "default", name), {"spec": {"parallelism": size}})
            self.until(f"it has {size} Pods", lambda: has_size(size))
        self.assertEqual(self.runs_of(Jobs, name), {worker.name: 1})
        resumed = [is_resumed(each) for each in worker.seen.versions("Job", name)]
        self.assertEqual(resumed, sorted(resumed), "it was suspended after it had started")
        self.manager.kubectl("delete", "job", name)
        self.until_removed(Jobs, name, self.workers)


for scenario in (Scenarios.runs_to_its_end, Scenarios.is_evicted_from_the_manager,
                 Scenarios.is_evicted_from_its_worker, Scenarios.survives_an_outage_of_its_worker):
    for each in Jobs, JobSets:
        setattr(Scenarios, f"test_a_{each.kind.lower()}_{scenario.__name__}",
                lambda self, run=scenario, kind=each: run(self, kind))


class OncueOverOncue(Scenarios, Clusters):
    def assert_it_is_kept_secret(self, kubeconfig):
        token = json.loads(kubeconfig)["users"][0]["user"]["token"]
        shown = ("".join(self.manager.plane.log) + oncue("snapshot", "--kubeconfig", self.manager.kubeconfig)
                 + self.manager.kubectl("get", "multikueueclusters,admissionchecks,events", "-A", "-o", "json"))
        for text in token, base64.b64encode(kubeconfig.encode()).decode():
            self.assertNotIn(text, shown)

    def test_a_changed_kubeconfig_is_read_again(self):
        self.set_policy(self.west, "Hold")
        name = self.submit(JobSets)
        self.until_it_runs(JobSets, name, [self.east])
        old, type(self).east.link = self.east.link, Link(self.east.port)
        self.addClassCleanup(self.east.link.close)
        kubeconfig = self.east.kubeconfig_for_manager(self.east.link.port)
        self.manager.apply(secret("east", kubeconfig))
        old.cut()
        self.finish(JobSets, self.east, name)
        self.assertEqual(self.runs_of(JobSets, name), {"east": 1})
        self.assert_it_is_kept_secret(kubeconfig)

    def test_a_kubeconfig_with_an_exec_plugin_is_refused(self):
        trace = self.manager.folder / "plugin-ran"
        plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "touch", "args": [str(trace)],
                  "interactiveMode": "Never"}
        kubeconfig = self.east.kubeconfig_for_manager(self.east.port, {"token": secrets.token_hex(16), "exec": plugin})
        self.manager.apply(*worker_objects("plugin", kubeconfig))
        self.addCleanup(self.manager.kubectl, "delete", "multikueuecluster/plugin")
        self.until("it is refused", lambda: self.activity("plugin").get("reason") == "BadKubeConfig")
        self.assertIn("exec", self.activity("plugin")["message"])
        self.assertFalse(trace.exists())
        self.assert_it_is_kept_secret(kubeconfig)


@with_kueue
class OncueOverKueue(Scenarios, Clusters):
    workers_run = KUEUE


@with_kueue
class KueueOverOncue(Scenarios, Clusters):
    manager_runs = KUEUE


@with_kueue
class TakeOver(Clusters):
    manager_runs = workers_run = KUEUE

    def take_over(self):
        manager = self.manager
        rights = manager.apply_manifests("--take-over", "--multikueue", "--no-definitions", "--config", manager.file)
        kueues, manager.plane, manager.runs = manager.plane, Process(
            ONCUE, "attach", "--kubeconfig", rights, "--take-over"), "oncue"
        try:
            manager.plane.until_it_says("scaled Kueue's Deployment")
        finally:
            kueues.stop()
        manager.plane.until_it_says("deleted validatingwebhookconfigurations kueue-validating")
        manager.until_accepted("POST", path("Job", "default") + "?dryRun=All", job("probe"))

    def test_it_disturbs_neither_a_running_job_nor_a_waiting_one(self):
        running = self.submit(Jobs)
        worker = self.until_it_runs(Jobs, running)
        self.until_removed(Jobs, running, [self.other(worker)])
        # No worker has as much as the manager has left.
        for each in self.workers:
            each.apply(*queues(10))
        waiting = self.submit(Jobs, lambda made: made["spec"].update(job("large", 50)["spec"]))
        self.until("both workers have a copy", lambda: all(self.workloads(each, waiting) for each in self.workers))

        def identities():
            with self.news:
                return {(member.name, kind, name): (item["metadata"]["uid"], item["metadata"]["generation"])
                        for member in self.members for kind in ("Job", "Workload", "Pod")
                        for name, item in member.seen[kind].items() if running in name or waiting in name}
        before = identities()
        self.take_over()
        self.until_dispatched(JobSets, self.submit(JobSets))
        self.assertEqual(identities(), before)
        self.assertFalse([item for member in self.members for _, item in member.seen.history["Workload"]
                          if is_true(item, "Evicted")])
        self.finish(Jobs, worker, running)
        self.west.apply(*queues(100))
        self.finish(Jobs, self.until_it_runs(Jobs, waiting, [self.west]), waiting)
        self.assertEqual([self.runs_of(Jobs, running), self.runs_of(Jobs, waiting)], [{worker.name: 1}, {"west": 1}])


main(needs=TOOLS + ["kube-controller-manager"])
