"""What a worker answers its manager, and what the manager's commands and dashboard say of its workers."""
import json

import browser
from cluster import definition, job, kueue_object, queues
from plane import ROOT, PlaneTest, counts, is_true, main, oncue, path
from spread import workload

EXPLANATIONS = "/apis/visibility.oncue/v1/namespaces/default/explanations"
CHECK = kueue_object("AdmissionCheck", "workers", {
    "controllerName": "kueue.x-k8s.io/multikueue",
    "parameters": {"apiGroup": "kueue.x-k8s.io", "kind": "MultiKueueConfig", "name": "all"}})
MANAGER = [*queues(8, admissionChecksStrategy={"admissionChecks": [{"name": "workers"}]}), CHECK]


def lasting(name, cores, seconds=3600):
    manifest = job(name, cores)
    manifest["metadata"]["labels"]["kueue.x-k8s.io/max-exec-time-seconds"] = str(seconds)
    return manifest


def copy_of(name, priority=0):
    manifest = workload(name)
    manifest["metadata"]["labels"] = {"kueue.x-k8s.io/multikueue-origin": "multikueue"}
    manifest["spec"] |= {"priority": priority, "priorityClassRef": {
        "group": "kueue.x-k8s.io", "kind": "WorkloadPriorityClass", "name": "only-on-the-manager"}}
    return manifest


class Worker(PlaneTest):
    def test_it_says_when_a_copy_would_start(self):
        server = self.serve("--play", "-f", self.manifests(
            "queues", *queues(1, preemption={"withinClusterQueue": "LowerPriority"})))

        def ask(copy):
            code, answer = server.client.call("POST", EXPLANATIONS, {"items": [copy]})
            self.assertEqual((code, answer["problems"]), (200, []))
            return answer["items"][0]

        self.assertEqual(ask(copy_of("copy"))["outlook"], "starts")
        server.client.call("POST", path("Job", "default"), lasting("first", 1))
        server.until("ClusterQueue", counts(admitted=1))
        self.assertTrue(ask(copy_of("copy", priority=5))["preempts"])
        server.client.call("POST", path("Workload", "default"), copy_of("copy"))
        server.client.call("POST", path("Job", "default"), lasting("behind", 1))
        server.until("ClusterQueue", counts(pending=2))
        there, new = ask(copy_of("copy")), ask(copy_of("new"))
        self.assertEqual((there["position"], there["lineLength"], new["position"]), (1, 2, 3))
        self.assertRegex(there["start"]["time"], r"^\d{4}-")


class Manager(PlaneTest):
    def manager(self, *options):
        clusters = [kueue_object("MultiKueueCluster", name, {"clusterSource": {"kubeConfig": {
            "locationType": "Path", "location": str(self.folder / name / "kubeconfig")}}}) for name in ("east", "west")]
        return self.serve(*options, "-f", self.manifests(
            "manager", *MANAGER, *clusters, kueue_object("MultiKueueConfig", "all", {"clusters": ["east", "west"]})))

    def test_check_and_simulate_need_no_workers(self):
        files = self.manifests("manager", *MANAGER, lasting("train", 1))
        self.assertIn("spec.parameters: MultiKueueConfig all is not in these files", oncue("check", "-f", files))
        told = json.loads(oncue("simulate", "-f", files, "-o", "json"))
        self.assertIn("worker clusters are not seen", json.dumps(told))

    def test_a_job_of_any_kind_that_is_left_to_multikueue_needs_its_check(self):
        settings = ROOT / "config/all-kinds.yaml"
        server = self.serve("--config", settings, "-f", self.manifests("queues", *queues(8)))
        server.kubectl("create", "-f", "-", text=json.dumps(definition("jobset.x-k8s.io/v1alpha2", "JobSet")))
        jobset = {"apiVersion": "jobset.x-k8s.io/v1alpha2", "kind": "JobSet", "metadata": job("set")["metadata"],
                  "spec": {"managedBy": "kueue.x-k8s.io/multikueue",
                           "replicatedJobs": [{"name": "main", "template": {"spec": job("set")["spec"]}}]}}
        file = self.manifests("set", jobset)
        self.assertIn("would never run", oncue("explain", "-f", file, "--kubeconfig", server.kubeconfig))
        server.kubectl("create", "-f", "-", text=json.dumps(jobset))
        server.until("ClusterQueue", counts(admitted=1))
        self.assertIn("will never run", oncue("explain", "jobset/set", "--kubeconfig", server.kubeconfig))

    def test_it_offers_a_job_where_it_would_start_first(self):
        for name, seconds in ("east", 3600), ("west", 600):
            worker = self.serve("--play", "-f", self.manifests(name, *queues(1), lasting("busy", 1, seconds)),
                                data=self.folder / name)
            worker.until("ClusterQueue", counts(admitted=1))
        manager = self.manager("--config", self.manifests("settings", {
            "apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration",
            "integrations": {"frameworks": ["batch/job"]}, "multiKueue": {"dispatcherName": "oncue/earliest-start"}}))
        manager.kubectl("wait", "multikueuecluster", "--all", "--for=condition=Active", "--timeout=60s")
        manager.client.call("POST", path("Job", "default"), job("train"))
        manager.until("Workload", lambda found: "no sooner" in json.dumps(found))
        told = oncue("explain", "job/train", "--kubeconfig", manager.kubeconfig)
        self.assertIn("it is offered to west,", told)
        self.assertIn("east: it would start no sooner there: it needs 1 cpu in flavor standard", told)

    def test_it_says_where_each_job_is(self):
        east = self.serve("--play", "-f", self.manifests("east", *queues(2)), data=self.folder / "east")
        manager = self.manager()

        def ask(*arguments):
            return oncue(*arguments, "--kubeconfig", manager.kubeconfig)

        manager.client.call("POST", path("Job", "default"), lasting("train", 2))
        manager.until("Workload", lambda found: any(is_true(each, "Admitted") for each in found.values()))
        manager.client.call("POST", path("Job", "default"), lasting("next", 2))
        manager.until("Workload", lambda found: "insufficient unused quota" in json.dumps(found))
        self.assertRegex(ask("explain", "job/train"), r"^Job default/train is \w+ on worker east")
        self.assertRegex(ask("explain", "job/next"), r"taken it\n(.*\n)?  east: .*insufficient unused quota")
        self.assertIn("It is a manager's copy", oncue("explain", "job/train", "--kubeconfig", east.kubeconfig))
        self.assertRegex(ask("queue"), r"STATE +CLUSTER .*\n.*/next .* reserved +- .* Workers .*\n.* running +east ")
        self.assertRegex(ask("queue", "east", "-o", "csv"), r",cluster\n.*/train,.*,east\n$")
        self.assertNotIn("CLUSTER", oncue("queue", "--kubeconfig", east.kubeconfig))
        self.assertRegex(ask("status"), r"east +active +\S+ +1 +1\nwest +unreachable \(BadKubeConfig\)")

        east.stop()
        manager.kubectl("wait", "multikueuecluster/east", "--for=condition=Active=false", "--timeout=60s")
        self.assertIn("was last seen on worker east", ask("explain", "job/train"))
        self.assertIn("kubectl annotate multikueuecluster east oncue/gone=true", ask("status"))
        self.assertRegex(ask("usage"), r"QUEUE +CLUSTER +RESOURCE(.*\n)+main +east +cpu")
        self.assertNotIn("CLUSTER", ask("usage", "--by", "queue"))
        self.assertRegex(manager.get("/metrics")[1], r'oncue_usage_seconds_total\{cluster="east",')
        for shown in ask("snapshot"), ask("status", "-o", "json"), manager.get("/dashboard/tree")[1]:
            self.assertNotIn("kubeconfig", shown.lower().replace("badkubeconfig", ""))

        page = browser.Browser()
        self.addCleanup(page.close)
        page.open_dashboard(manager.url, (self.data / "token").read_text())
        page.until_it_shows("kubectl annotate multikueuecluster east", "#workers")
        page.click("east", "#workers")
        page.until_it_shows("Jobs that match")
        page.click("Job default/train")
        page.until_it_shows("was last seen on worker east", "#explanation")
        page.until_it_shows("east\trunning WorkerUnreachable", "#jobs")
        self.assertEqual(page.errors(), [])


main(needs=browser.TOOLS)
