"""Users submit and edit at random, Kubernetes' own controllers make the Pods, and those must stay within quota.

SEED chooses what the users do, and SECONDS_OF_LOAD for how long. The processes' timing is not seeded. HISTORY names a
folder that gets every event, what the users did and oncue's log.
"""
import collections
import contextlib
import itertools
import json
import os
import random
import time
from pathlib import Path

from cluster import TOOLS, ClusterTest, kueue_object, queues
from history import History
from kubelet import Kubelet, has_ended
from plane import main, path
from pod_audit import Audit, cores_of

SEED = int(os.environ.get("SEED", 1))
SECONDS_OF_LOAD = float(os.environ.get("SECONDS_OF_LOAD", 40))
NOMINAL, BORROWED = 8, 4
QUEUES = ["left", "right"]
PRIORITIES = ["low", "middle", "high"]
MOST_SUBMISSIONS = 14
PREFIX = "kueue.x-k8s.io/"


def cohort():
    policies = {"withinClusterQueue": "LowerPriority", "reclaimWithinCohort": "Any"}
    for name in QUEUES:
        flavor, queue, _ = queues(NOMINAL, cohortName="all", preemption=policies)
        queue["spec"]["resourceGroups"][0]["flavors"][0]["resources"][0]["borrowingLimit"] = BORROWED
        yield from (flavor, kueue_object("ClusterQueue", name, queue["spec"]),
                    kueue_object("LocalQueue", name, {"clusterQueue": name}))
    for value, name in enumerate(PRIORITIES):
        yield {"apiVersion": PREFIX + "v1beta2", "kind": "WorkloadPriorityClass", "metadata": {"name": name},
               "value": value}


def url_of(manifest, named=True):
    prefix = "/api/" if manifest["kind"] == "Pod" else "/apis/"
    collection = f"{prefix}{manifest['apiVersion']}/namespaces/default/{manifest['kind'].lower()}s"
    return f"{collection}/{manifest['metadata']['name']}" if named else collection


class Users:
    """An action that finds nothing to act on raises IndexError. A refusal is an answer like any other."""

    def __init__(self, client, history, dice):
        self.client, self.history, self.dice = client, history, dice
        # Oldest first. Each is a list of manifests, as their user last wrote them.
        self.submissions = []
        self.numbers, self.suspensions, self.log, self.done = itertools.count(), set(), [], collections.Counter()
        self.actions = 3 * [self.submit_job] + 2 * [self.submit_partial_job, self.deactivate_or_reactivate] + [
            self.submit_pod, self.submit_group, self.submit_deployment, self.submit_stateful_set, self.edit_priority,
            self.edit_queue, self.edit_parallelism, self.scale, self.apply_again, self.suspend_and_resume,
            self.resize_pod, self.replace_member, self.delete_in_background, self.delete_in_foreground, self.orphan]

    def act_for(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            for action in self.dice.sample(self.actions, len(self.actions)):
                with contextlib.suppress(IndexError):
                    action()
                    self.done[action.__name__] += 1
                time.sleep(self.dice.uniform(0, 0.5))

    def call(self, method, url, body):
        code, answer = self.client.call(method, url, body)
        version = answer.get("metadata", {}).get("resourceVersion", "")
        self.log.append(f"{version} {method} {url} {json.dumps(body)}: {code} {answer.get('message', '')}\n")
        assert code < 500 and (method != "POST" or code == 201), self.log[-1]
        if code == 200 and method == "PATCH" and "kind" not in body and body.get("spec", {}).get("suspend"):
            self.suspensions.add(int(version))
        return code < 300

    def metadata(self, kind, **annotations):
        labels = {PREFIX + "queue-name": self.dice.choice(QUEUES),
                  PREFIX + "priority-class": self.dice.choice(PRIORITIES)}
        return {"name": f"{kind}-{next(self.numbers)}", "labels": labels, "annotations": annotations}

    def pod_spec(self, restart="Never"):
        container = {"name": "main", "image": "busybox",
                     "resources": {"requests": {"cpu": self.dice.choice("112")}}}
        return {"restartPolicy": restart, "terminationGracePeriodSeconds": self.dice.randint(2, 6),
                "containers": [container]}

    def submit(self, *manifests):
        if len(self.submissions) >= MOST_SUBMISSIONS:
            self.delete(self.submissions[0], "Background")
        for manifest in manifests:
            self.call("POST", url_of(manifest, named=False), manifest)
        self.submissions.append(list(manifests))

    def submit_job(self, least=1, most=4, **annotations):
        size = self.dice.randint(least, most)
        spec = {"parallelism": size, "completions": size + self.dice.choice([0, 0, 2]),
                "template": {"spec": self.pod_spec()}} | self.dice.choice([{}, {}, {"suspend": True}])
        self.submit({"apiVersion": "batch/v1", "kind": "Job", "metadata": self.metadata("job", **annotations),
                     "spec": spec})

    def submit_partial_job(self):
        self.submit_job(5, 9, **{PREFIX + "job-min-parallelism": "1"})

    def submit_pod(self):
        self.submit({"apiVersion": "v1", "kind": "Pod", "metadata": self.metadata("pod"), "spec": self.pod_spec()})

    def submit_group(self):
        size, spec = self.dice.randint(2, 3), self.pod_spec()
        shared = self.metadata("group", **{PREFIX + "pod-group-total-count": str(size)})
        shared["labels"][PREFIX + "pod-group-name"] = shared["name"]
        self.submit(*({"apiVersion": "v1", "kind": "Pod", "metadata": shared | {"name": f"{shared['name']}-{index}"},
                       "spec": spec} for index in range(size)))

    def submit_set(self, kind, **more):
        metadata = self.metadata(kind.lower())
        labels = {"app": metadata["name"]}
        self.submit({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": more | {
            "replicas": self.dice.randint(1, 2), "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": self.pod_spec("Always")}}})

    def submit_deployment(self):
        self.submit_set("Deployment")

    def submit_stateful_set(self):
        self.submit_set("StatefulSet", podManagementPolicy="Parallel")

    def pick(self, *prefixes):
        return self.dice.choice([each for each in self.submissions if each[0]["metadata"]["name"].startswith(prefixes)])

    def pick_running_job(self):
        running = {name for name, job in self.history.latest["Job"].copy().items()
                   if not job["spec"]["suspend"] and job["status"].get("active")}
        return self.dice.choice([each for each in self.submissions if each[0]["metadata"]["name"] in running])

    def edit_label(self, label, values):
        (job,), change = self.pick("job"), {PREFIX + label: self.dice.choice(values)}
        if self.call("PATCH", url_of(job), {"metadata": {"labels": change}}):
            job["metadata"]["labels"] |= change

    def edit_priority(self):
        self.edit_label("priority-class", PRIORITIES)

    def edit_queue(self):
        self.edit_label("queue-name", QUEUES)

    def edit_parallelism(self):
        (job,), change = self.pick("job"), {"parallelism": self.dice.randint(2, 6)}
        if self.call("PATCH", url_of(job), {"spec": change}):
            job["spec"] |= change

    def scale(self):
        (owner,) = self.pick("deployment", "statefulset")
        self.call("PATCH", url_of(owner) + "/scale", {"spec": {"replicas": self.dice.randint(0, 3)}})

    def apply_again(self):
        (job,) = self.pick_running_job()
        self.call("PATCH", url_of(job) + "?fieldManager=kubectl-client-side-apply", job)

    def suspend_and_resume(self):
        """At its full size, though it may have been admitted in part."""
        (job,) = self.pick_running_job()
        self.call("PATCH", url_of(job), {"spec": {"suspend": True}})
        self.call("PATCH", url_of(job), {"spec": {"suspend": False, "parallelism": job["spec"]["parallelism"]}})

    def deactivate_or_reactivate(self):
        workloads = sorted(self.history.latest["Workload"].copy().items())
        inactive = [name for name, each in workloads if not each["spec"].get("active", True)]
        name = self.dice.choice(inactive or [name for name, each in workloads if "admission" in each.get("status", {})])
        self.call("PATCH", path("Workload", "default", name), {"spec": {"active": bool(inactive)}})

    def resize_pod(self):
        name, pod = self.dice.choice([
            (name, pod) for name, pod in sorted(self.history.latest["Pod"].copy().items())
            if "nodeName" in pod["spec"] and not has_ended(pod) and "deletionTimestamp" not in pod["metadata"]])
        container = pod["spec"]["containers"][0] | {"resources": {"requests": {"cpu": str(cores_of(pod) + 2)}}}
        self.call("PATCH", path("Pod", "default", name, "resize"), {"spec": {"containers": [container]}})

    def replace_member(self):
        group = self.pick("group")
        member = group.pop(0)
        self.call("DELETE", url_of(member), {})
        name = f"{member['metadata']['labels'][PREFIX + 'pod-group-name']}-again-{next(self.numbers)}"
        group.append(member | {"metadata": member["metadata"] | {"name": name}})
        self.call("POST", url_of(member, named=False), group[-1])

    def delete(self, submission, policy):
        self.submissions.remove(submission)
        for manifest in submission:
            self.call("DELETE", url_of(manifest), {"propagationPolicy": policy})

    def delete_in_background(self):
        self.delete(self.pick(""), "Background")

    def delete_in_foreground(self):
        self.delete(self.pick("job", "deployment", "statefulset"), "Foreground")

    def orphan(self):
        self.delete(self.pick_running_job(), "Orphan")


class RealControllers(ClusterTest):
    def start(self):
        frameworks = ["batch/job", "pod", "deployment", "statefulset"]
        configuration = self.configuration({"integrations": {"frameworks": frameworks}})
        self.replica = self.lead(self.cluster.apply_manifests("--config", configuration), "--config", configuration)
        self.cluster.start("kube-controller-manager", f"--kubeconfig={self.cluster.kubeconfig}", "--leader-elect=false",
                           "--secure-port=0", "--kube-api-qps=200", "--kube-api-burst=200",
                           "--controllers=job,deployment,replicaset,statefulset,garbagecollector")
        self.cluster.apply(*cohort())

    def keep(self, events, users):
        if folder := os.environ.get("HISTORY"):
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, "events.jsonl").write_text("".join(json.dumps(each._asdict()) + "\n" for each in events))
            Path(folder, "users.log").write_text("".join(users.log))
            Path(folder, "oncue.log").write_text("".join(self.replica.log))

    def test_pods_stay_within_quota_and_no_job_is_suspended_without_an_eviction(self):
        self.start()
        kubelet = Kubelet(self.cluster.client, random.Random(f"kubelet {SEED}"))
        self.addCleanup(kubelet.stop)
        history = History(self.cluster.client, kubelet.observe)
        users = Users(self.cluster.client, history, random.Random(SEED))
        limits = {name: NOMINAL + BORROWED for name in QUEUES} | {None: NOMINAL * len(QUEUES)}
        least = {"Preempted": 3, "suspended": 3, "started in part": 1, "Running": 20, "terminating": 10,
                 "never removed": 1} | {action.__name__: 1 for action in users.actions}
        # What the users' actions lead to depends on the controllers' timing, so they go on until enough has happened.
        seconds = 0
        for more in [SECONDS_OF_LOAD] + 12 * [10]:
            users.act_for(more)
            seconds += more
            audit, events = Audit(limits, users.suspensions), history.in_order()
            for event in events:
                audit.take(event)
            seen = audit.seen + kubelet.seen + users.done
            lacking = {name: seen[name] for name in least if seen[name] < least[name]}
            if audit.violations or not lacking:
                break
        self.keep(events, users)
        print(f"seed {SEED}, {seconds:.0f} s, {len(events)} events, at most {audit.peak} cores: {dict(seen)}")
        if audit.violations:
            self.fail(f"{len(audit.violations)} violations:\n" + "\n".join(audit.violations[:10]))
        self.assertEqual(history.errors + [line for line in self.replica.log if "forbidden" in line], [])
        self.assertTrue(kubelet.thread.is_alive())
        self.assertGreater(audit.peak, NOMINAL, "hardly any quota was used")
        self.assertEqual(lacking, {}, "too little happened")


main(needs=TOOLS + ["kube-controller-manager"])
