"""What a tenant gets from `oncue attach`: explanations, lists and the dashboard, without other teams' jobs."""
import json
import subprocess

import browser
from cluster import TOOLS, ClusterTest, free_port, job, queues
from plane import ONCUE, counts, is_true, main, oncue, path
from spread import workload

API = "/apis/visibility.oncue/v1"
KINDS = {"integrations": {"frameworks": ["batch/job", "pod", "deployment"]}}


def job_of(namespace, name, cores, **labels):
    manifest = job(name, cores)
    manifest["metadata"]["namespace"] = namespace
    manifest["metadata"]["labels"] |= {"kueue.x-k8s.io/max-exec-time-seconds": "3600"} | labels
    return manifest


class Tenants(ClusterTest):
    def setUp(self):
        super().setUp()
        self.rights = self.cluster.apply_manifests("--config", self.configuration(KINDS))
        # Only outside a pod does it need a Service of its own.
        self.cluster.kubectl("create", "role", "outside", "-n", "kueue-system", "--resource=services", "--verb=*")
        self.cluster.kubectl("create", "rolebinding", "outside", "-n", "kueue-system", "--role=outside",
                             "--serviceaccount=kueue-system:oncue")
        self.url, options = self.listening()
        self.leader = self.lead(self.rights, *options)
        flavor, queue, local = queues(4, preemption={"withinClusterQueue": "LowerPriority"})
        self.cluster.apply(
            {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "rival"}}, flavor, queue, local,
            local | {"metadata": {"name": "main", "namespace": "rival"}},
            {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "WorkloadPriorityClass", "metadata": {"name": "high"},
             "value": 9})
        self.cluster.apply(job_of("rival", "secret", 3, **{"kueue.x-k8s.io/priority-class": "high"}))
        self.cluster.until("Workload", lambda found: any(is_true(each, "Admitted") for each in found.values()))
        self.cluster.apply(job_of("default", "mine", 2))
        self.cluster.until("ClusterQueue", counts(pending=1))
        self.token = self.user("member", "oncue-user")

    def listening(self):
        address = f"127.0.0.1:{free_port()}"
        return f"https://{address}", ["--config", self.configuration(KINDS | {"metrics": {"bindAddress": address}})]

    def user(self, name, role=None):
        self.cluster.kubectl("create", "serviceaccount", name)
        if role:
            self.cluster.kubectl("create", "rolebinding", name, f"--clusterrole={role}",
                                 f"--serviceaccount=default:{name}")
        return self.cluster.kubectl("create", "token", name).strip()

    def test_the_commands_answer_a_tenant_in_full_and_without_oncue_claim_nothing(self):
        self.cluster.until_accepted("GET", API + "/jobsummaries/summary")
        member = "--kubeconfig", self.cluster.kubeconfig_for("member", self.token)
        told = oncue("explain", "job/mine", *member)
        self.assertRegex(told, r"^Job default/mine is waiting\n  Why: it needs 2 cpu .*\n  When: expected at ")
        for words in "the quota of 4 in ClusterQueue main", "3 is held in main by 1 job\n", "from 4 to 5":
            self.assertIn(words, told)
        self.assertIn("Job rival/secret", oncue("explain", "job/mine", "--kubeconfig", self.cluster.kubeconfig))
        self.assertRegex(oncue("queue", *member), r"main +1 +Job default/mine .* waiting .* Quota +\d{4}-")
        self.assertRegex(oncue("status", *member), r"main +1 +1 +standard +cpu +4 +3")
        for command in ["explain", "job/mine"], ["queue"], ["status"]:
            self.assertNotRegex(oncue(*command, "-o", "json", *member), "secret|rival")
        for command in ["explain", "job/secret"], ["queue"]:
            self.assertIn("not allowed", oncue(*command, "-n", "rival", *member, code=1))
        small, large = (self.manifests(name, job(name, cores)) for name, cores in [("small", 1), ("large", 2)])
        self.assertIn("would be admitted now", oncue("explain", "--exit-code", "-f", small, *member))
        self.assertIn("would wait", oncue("explain", "--exit-code", "-f", large, *member, code=3))
        # As a manager asks a worker about a Workload.
        copy = workload("copy")
        copy["metadata"]["labels"] = {"kueue.x-k8s.io/multikueue-origin": "multikueue"}
        told = self.cluster.until_accepted("POST", API + "/namespaces/default/explanations", {"items": [copy]})
        self.assertEqual([each["outlook"] for each in told["items"]], ["starts"])

        def raw(verb, route, *options):
            return subprocess.run(["kubectl", *member, verb, "--raw", f"{API}/namespaces/default/{route}", *options],
                                  capture_output=True, text=True)
        for route in "jobsummaries/summary?namespace=rival", "explanations/secret?kind=Job&namespace=rival":
            self.assertNotIn("Job rival", raw("get", route).stdout)
        for item in job_of("rival", "spy", 1), queues(1)[2]:
            self.assertRegex(raw("create", "explanations", "-f", self.manifests("one", item)).stderr,
                             "Forbidden|must all be jobs")

        self.leader.stop()
        told = oncue("explain", "--exit-code", "-f", small, *member, code=5)
        self.assertIn("cannot be judged", told)
        self.assertIn("oncue did not answer", told)
        self.assertIsNone(json.loads(oncue("explain", "-f", small, "-o", "json", *member))["fitsNow"])
        self.assertRegex(oncue("queue", *member), r"Job default/mine .* Quota +unknown")
        self.assertRegex(oncue("queue", "--kubeconfig", self.cluster.kubeconfig), r"1 +Job default/mine .* \d{4}-")
        snapshot = subprocess.run([ONCUE, "snapshot", "--kubeconfig", self.admin()], capture_output=True, text=True)
        self.assertEqual(snapshot.stderr, "")

    def test_a_viewer_is_told_of_a_deployments_pods_and_of_a_dead_node(self):
        self.cluster.start("kube-controller-manager", f"--kubeconfig={self.cluster.kubeconfig}", "--leader-elect=false",
                           "--secure-port=0", "--controllers=job,deployment,replicaset,clusterrole-aggregation")
        viewer = "--kubeconfig", self.cluster.kubeconfig_for("viewer", self.user("viewer", "view"))
        self.cluster.kubectl("wait", "clusterrole/view", "--for=jsonpath={.rules[*].resources[?(@=='jobsummaries')]}")
        self.cluster.until_accepted("GET", API + "/jobsummaries/summary")
        self.cluster.apply(job_of("default", "small", 1))
        pods = self.cluster.until("Pod", lambda found: any("small" in name for name in found))
        pod = next(name for name in pods if "small" in name)
        template = {"metadata": {"labels": {"app": "model"}},
                    "spec": {"containers": job("model")["spec"]["template"]["spec"]["containers"]}}
        self.cluster.apply({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": job("model")["metadata"],
                            "spec": {"replicas": 2, "selector": {"matchLabels": {"app": "model"}},
                                     "template": template}})
        self.cluster.until("ClusterQueue", counts(pending=3))
        self.assertIn("(Deployment default/model has 2 Workloads: 2 waiting)",
                      oncue("explain", "deploy/model", *viewer))

        def set_ready(status, reason):
            self.cluster.client.call("PATCH", path("Pod", "default", pod, "status"), {"status": {
                "phase": "Running", "conditions": [{"type": "Ready", "status": status}]}})
            self.cluster.until("Workload", lambda found: f'"reason": "{reason}"' in json.dumps(found))
        self.cluster.apply({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "dead"}})
        self.cluster.client.call("POST", path("Pod", "default", pod, "binding"),
                                 {"metadata": {"name": pod}, "target": {"kind": "Node", "name": "dead"}})
        set_ready("True", "Started")
        set_ready("False", "WaitForRecovery")
        self.assertRegex(oncue("explain", "pod", pod, *viewer),
                         r"^Job default/small is admitted, but not all its pods are ready any more \(for Pod .*\n"
                         r"  Why: its Node dead is not Ready\n  When: it will be evicted at \S+, in (30m|29m)")

    def admin(self):
        token = self.user("operator")
        self.cluster.kubectl("create", "clusterrolebinding", "operator", "--clusterrole=oncue-admin",
                             "--serviceaccount=default:operator")
        return self.cluster.kubeconfig_for("operator", token)

    def test_the_dashboard_for_a_tenant_for_nobody_and_on_a_replica_that_does_not_lead(self):
        page = browser.Browser()
        self.addCleanup(page.close)
        standby, options = self.listening()
        self.attach(self.rights, *options).until_it_says("standing by")
        for url in self.url, standby:
            page.open_dashboard(url, self.token)
            page.until_it_shows("You see namespace default")
            page.click("Job default/mine")
            page.until_it_shows("3 is held in main by 1 job")
            self.assertEqual("does not lead" in page.text("header"), url == standby)
            self.assertEqual(page.texts("#jobs td a"), ["Job default/mine"])
        self.assertEqual(page.errors(), [])

        def read(route, token):
            headers = json.dumps({"Authorization": f"Bearer {token}"} if token else {})
            return page.value_of(f"fetch('{standby}{route}', {{credentials: 'omit', headers: {headers}}})"
                                 ".then(async answer => [answer.status, await answer.text()])")
        for route in ("status", "tree", "workloads?search=e", "workloads?namespace=rival", "racks", "promises",
                      "budgets", "usage?by=namespace", "use?name=main"):
            code, text = read("/dashboard/" + route, self.token)
            self.assertEqual(code, 200, route)
            self.assertNotRegex(text, "secret|rival")
        self.assertEqual(read("/dashboard/workload?namespace=rival&name=secret&kind=Job", self.token)[0], 404)
        self.assertEqual(read("/metrics", self.token)[0], 403)
        self.assertEqual(read("/dashboard/", self.user("stranger"))[0], 403)
        for route in "/dashboard/", "/dashboard/tree", "/dashboard/dashboard.js":
            self.assertEqual((read(route, None)[0], read(route, "wrong")[0]), (401, 401))

        self.cluster.kubectl("delete", "rolebinding", "member")
        page.until_it_shows("This page is out of date")
        page.until_it_shows("ask for the role oncue-user", "#stale")


main(needs=TOOLS + browser.TOOLS + ["kube-controller-manager"])
