"""Accounting on a real kube-apiserver: a leader that is killed, Jobs that vanish, and what a tenant may do."""
import collections
import json
import signal
import time
from datetime import datetime, timezone

from cluster import SHORT_LEASE, TOOLS, ClusterTest, job, kueue_object, queues
from plane import is_true, kubectl, main, oncue, path

USER = "oncue/user"


def seconds_of(text):
    return int(datetime.fromisoformat(text).timestamp())


def condition_of(item, kind):
    return next(each for each in item["status"]["conditions"] if each["type"] == kind)


def user_on(item):
    return item["metadata"].get("annotations", {}).get(USER)


class UsageOnACluster(ClusterTest):
    def usage(self, kubeconfig, *options):
        report = json.loads(oncue("usage", "--kubeconfig", kubeconfig, "--from", "2020-01", "-o", "json", *options))
        return {tuple(row[key] for key in report["by"]): round(row["hours"] * 3600) for row in report["rows"]}

    def until_workloads(self, count, condition):
        return self.cluster.until(
            "Workload", lambda found: sum(is_true(each, condition) for each in found.values()) == count)

    def complete(self, name):
        """Returns the second that the Job records as its end."""
        now = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        conditions = [{"type": kind, "status": "True", "lastTransitionTime": now}
                      for kind in ("SuccessCriteriaMet", "Complete")]
        self.cluster.until_accepted("PATCH", path("Job", "default", name, "status"), {"status": {
            "startTime": now, "completionTime": now, "succeeded": 1, "conditions": conditions}})
        return seconds_of(now)

    def delete(self, name, workload):
        """As the garbage collector would."""
        for kind, each in ("Job", name), ("Workload", workload):
            self.cluster.client.call("DELETE", path(kind, "default", each) + "?propagationPolicy=Background")

    def test_totals_are_whole_though_the_leader_is_killed_and_finished_jobs_are_deleted_at_once(self):
        options = self.cluster.apply_manifests(), "--config", self.configuration(SHORT_LEASE)
        leader = self.lead(*options)
        cores = {f"job{index}": 1 + index % 3 for index in range(30)}
        self.cluster.apply(*queues(100),
                           *(kueue_object("LocalQueue", name, {"clusterQueue": "main"}) for name in cores))
        jobs = [job(name, count) for name, count in cores.items()]
        for each in jobs:
            each["metadata"]["labels"]["kueue.x-k8s.io/queue-name"] = each["metadata"]["name"]
        self.cluster.apply(*jobs)
        workloads = {each["metadata"]["ownerReferences"][0]["name"]: each
                     for each in self.until_workloads(30, "Admitted").values()}
        self.cluster.until("Job", lambda found: not any(each["spec"]["suspend"] for each in found.values()))
        names, wanted = iter(cores), {}

        def finish(count):
            for _, name in zip(range(count), names):
                start = seconds_of(condition_of(workloads[name], "QuotaReserved")["lastTransitionTime"])
                # Well inside a second, so that the Job and oncue name the same one.
                time.sleep(1.05 - time.time() % 1 if time.time() % 1 > 0.5 else 0)
                wanted[name] = self.complete(name) - start
                self.delete(name, workloads[name]["metadata"]["name"])

        for _ in range(2):
            standby = self.attach(*options)
            standby.until_it_says("standing by")
            finish(7)
            leader.stop(signal.SIGKILL)
            finish(5)
            standby.until_it_says("leading")
            leader = standby
        finish(6)
        self.cluster.until("Workload", lambda found: not found)
        leader.stop(signal.SIGKILL)
        charged = self.usage(self.cluster.kubeconfig, "--by", "localQueue")
        extra = collections.Counter(charged.get((f"default/{name}",), 0) / cores[name] - wanted[name] for name in cores)
        print(f"Jobs by the seconds that they were charged after their recorded ends: {dict(extra)}")
        self.assertLessEqual(set(extra), {0, 1}, "a busy machine may release the quota in the next second")
        self.assertGreater(max(wanted.values()), 5)

    def tenant(self, name, role="oncue-user"):
        self.cluster.kubectl("create", "namespace", name)
        self.cluster.kubectl("create", "serviceaccount", "member", "-n", name)
        self.cluster.kubectl("create", "rolebinding", "member", "-n", name, f"--clusterrole={role}",
                             f"--serviceaccount={name}:member")
        local = queues(0)[2]
        local["metadata"]["namespace"] = name
        self.cluster.apply(local)
        return self.cluster.kubeconfig_for(name, self.cluster.kubectl("create", "token", "member", "-n", name).strip())

    def create(self, kubeconfig, namespace, manifest, *options):
        manifest = manifest | {"metadata": manifest["metadata"] | {"namespace": namespace}}
        return json.loads(kubectl(kubeconfig, "create", "-o", "json", "-f", "-", *options, text=json.dumps(manifest)))

    def test_a_tenant_reads_only_its_namespace_and_cannot_choose_its_user(self):
        rights = self.cluster.apply_manifests()
        self.cluster.kubectl("create", "role", "outside", "-n", "kueue-system", "--resource=services", "--verb=*")
        self.cluster.kubectl("create", "rolebinding", "outside", "-n", "kueue-system", "--role=outside",
                             "--serviceaccount=kueue-system:oncue")
        self.lead(rights)
        flavor, queue, _ = queues(8)
        queue["metadata"]["annotations"] = {"oncue/priority-classes": "low"}
        self.cluster.apply(flavor, queue)
        red, blue = self.tenant("red"), self.tenant("blue", "oncue-admin")
        forged = job("forged")
        forged["metadata"]["annotations"] = {USER: "someone-else"}
        for kubeconfig, name in (red, "red"), (blue, "blue"):
            self.assertEqual(user_on(self.create(kubeconfig, name, forged)), f"system:serviceaccount:{name}:member")
            kubectl(kubeconfig, "annotate", "-n", name, "--overwrite", "job/forged", f"{USER}=other")
        workloads = self.until_workloads(2, "Admitted").values()
        kubectl(blue, "annotate", "-n", "blue", "--overwrite", "workloads", "--all", f"{USER}=other")
        for kind in "jobs", "workloads":
            items = json.loads(self.cluster.kubectl("get", kind, "-A", "-o", "json"))["items"]
            self.assertNotIn("other", map(user_on, items))
        urgent = job("urgent")
        urgent["metadata"]["labels"]["kueue.x-k8s.io/priority-class"] = "high"
        with self.assertRaisesRegex(AssertionError, "allows only the priority classes low"):
            self.create(red, "red", urgent)

        summary = "/apis/visibility.oncue/v1/namespaces/red/usage/summary"
        self.cluster.until_accepted("GET", summary)
        latest = max(seconds_of(condition_of(each, "QuotaReserved")["lastTransitionTime"]) for each in workloads)
        time.sleep(max(latest + 1.1 - time.time(), 0))
        self.assertEqual(list(self.usage(red, "-n", "red", "--by", "namespace,user")),
                         [("red", "system:serviceaccount:red:member")])
        self.assertEqual(list(self.usage(self.cluster.kubeconfig, "--by", "namespace")), [("blue",), ("red",)])
        self.assertIn("not allowed to read the usage of namespace blue",
                      oncue("usage", "--kubeconfig", red, "-n", "blue", code=1))
        self.assertNotIn("blue", kubectl(red, "get", "--raw", summary + "?namespace=blue&by=namespace"))
        with self.assertRaisesRegex(AssertionError, "Forbidden"):
            kubectl(red, "get", "usagerecords")

    def test_what_kubernetes_controllers_create_takes_the_user_of_its_topmost_owner(self):
        settings = self.configuration({"integrations": {"frameworks": ["batch/job", "pod"]}})
        self.lead(self.cluster.apply_manifests("--config", settings), "--config", settings)
        self.cluster.apply(*queues(8))
        self.cluster.kubectl("create", "clusterrolebinding", "all", "--clusterrole=cluster-admin",
                             "--group=system:authenticated")

        def create_as(user, manifest, owner=None):
            if owner:
                manifest["metadata"]["ownerReferences"] = [
                    {"apiVersion": owner["apiVersion"], "kind": owner["kind"], "controller": True,
                     "name": owner["metadata"]["name"], "uid": owner["metadata"]["uid"]}]
            return self.create(self.cluster.kubeconfig, "default", manifest, "--as", user)

        controller = "system:serviceaccount:kube-system:some-controller"
        nightly = create_as("ann", {"apiVersion": "batch/v1", "kind": "CronJob", "metadata": {"name": "nightly"},
                                    "spec": {"schedule": "@daily", "jobTemplate": {"spec": job("any")["spec"]}}})
        create_as(controller, job("tonight"), nightly)
        create_as("eve", job("claims-an-owner"), nightly)
        labels = job("any")["metadata"]["labels"]
        pods = {"metadata": {"labels": labels},
                "spec": job("any")["spec"]["template"]["spec"] | {"restartPolicy": "Always"}}
        owner = None
        for user, kind in ("bob", "Deployment"), (controller, "ReplicaSet"):
            owner = create_as(user, {"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "web"},
                                     "spec": {"selector": {"matchLabels": labels}, "template": pods}}, owner)
        create_as(controller, {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web", "labels": labels},
                               "spec": pods["spec"]}, owner)
        self.assertEqual(collections.Counter(map(user_on, self.until_workloads(3, "Admitted").values())),
                         {"ann": 1, "bob": 1, "eve": 1})


main(needs=TOOLS)
