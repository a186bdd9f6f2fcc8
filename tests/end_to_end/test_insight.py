"""Explanations, status, snapshots, metrics and the visibility API of `oncue serve`."""
import json
import re
import subprocess

from cluster import job, kueue_object, queues
from plane import ONCUE, ROOT, PlaneTest, counts, is_true, main, oncue, path

VISIBILITY = "/apis/visibility.kueue.x-k8s.io/v1beta2"


class Insight(PlaneTest):
    def setUp(self):
        super().setUp()
        self.server = self.serve("--play", "-f", self.manifests("queues", *queues(4, cohortName="lab")))
        self.client = self.server.client
        for count, (name, cores) in enumerate([("first", 3), ("z-second", 3), ("a-third", 2)]):
            manifest = job(name, cores)
            manifest["metadata"]["labels"]["kueue.x-k8s.io/max-exec-time-seconds"] = "3600"
            manifest["metadata"]["annotations"] = {"note": "hush"}
            manifest["spec"]["template"]["metadata"] = {"annotations": {"note": "hush"}}
            manifest["spec"]["template"]["spec"]["containers"][0].update(
                command=["hush"], env=[{"name": "KEY", "value": "hush"}])
            self.client.call("POST", path("Job", "default"), manifest)
            self.server.until("Workload", lambda found: sum("status" in each for each in found.values()) > count)
        self.server.until("ClusterQueue", counts(pending=2))
        self.server.until("Workload", lambda found: any(is_true(each, "PodsReady") for each in found.values()))

    def ask(self, *arguments, code=0):
        return oncue(*arguments, "--kubeconfig", self.server.kubeconfig, code=code)

    def test_explain(self):
        text = self.ask("explain", "job/a-third", "-n", "default")
        for words in "number 2 of 2", "1 short", "Cohort lab", "by Job default/first", "from 4 to 5":
            self.assertIn(words, text)
        self.assertRegex(text, r"Start time\n.*, in (2h|1h59m)\n")
        told = json.loads(self.ask("explain", "job", "z-second", "-o", "json"))
        self.assertEqual((told["position"], told["flavors"][0]["resources"][0]["shortfall"]), (1, "2"))
        self.assertIn("is waiting", self.ask("explain", "workload/" + told["workload"].split("/")[1]))
        self.assertIn("is running", self.ask("explain", "job/first", "--exit-code"))
        pod = self.server.items("Pod")[0]["metadata"]["name"]
        self.assertIn(f"Job default/first is running (for Pod default/{pod})", self.ask("explain", f"po/{pod}"))
        self.ask("explain", "job/a-third", "--exit-code", code=3)
        self.assertIn("job/absent was not found in namespace default", self.ask("explain", "job/absent", code=1))
        self.ask("explain", code=2)

    def test_a_promise_and_a_minimum_run_time_show_everywhere(self):
        self.server.kubectl("annotate", "clusterqueue/main", "oncue/backfill=Easy", "oncue/min-run-time=10m")
        self.server.until("Workload", lambda found: "Promised a start by" in json.dumps(found))
        promise = json.loads(self.ask("explain", "job/z-second", "-o", "json"))["promise"]
        self.assertEqual((promise["assured"], promise["waitsFor"][:18]), (True, "default/job-first-"))
        self.assertRegex(self.ask("explain", "job/first"), r"It cannot be preempted before .*, in (10m|9m)")
        rows = json.loads(self.server.get("/dashboard/workloads?queue=main")[1])["items"]
        self.assertEqual((rows[0]["reason"], rows[0]["promisedStart"]), ("Promised", promise["time"]))
        self.assertIn("by " + promise["time"], self.ask("queue"))
        metrics = self.server.get("/metrics")[1]
        self.assertRegex(metrics, r'oncue_promised_start_timestamp_seconds\{assured="true",cluster_queue="main",'
                                  r'waits_for="default/job-first-\w+",workload="default/job-z-second-\w+"\} \d{10}')
        self.assertIn('oncue_protected_workloads{cluster_queue="main"} 1', metrics)

    def test_explaining_a_file_changes_nothing(self):
        self.assertIn("would be admitted now", self.ask("explain", "-f", self.manifests("small", job("small"))))
        self.assertIn("It can never fit", self.ask("explain", "-f", self.manifests("big", job("big", 5))))
        self.ask("explain", "-f", self.folder / "big.json", "--exit-code", code=4)
        self.assertEqual((len(self.server.items("Job")), len(self.server.items("Workload"))), (3, 3))

    def test_status(self):
        self.assertNotIn("inactive", self.ask("status"))
        self.assertRegex(self.ask("status"), r"lab/ +2 +1 +standard +cpu +4 +3 +0\n  main +2 +1")
        self.assertEqual([each["name"] for each in json.loads(self.ask("status", "-o", "json"))["tree"]],
                         ["lab", "main"])

    def test_status_has_filters_and_shows_what_the_nodes_have(self):
        self.client.call("POST", path("ClusterQueue"), queues(1)[1] | {"metadata": {"name": "idle"}})
        for name, spec in ("up", {}), ("down", {"unschedulable": True}):
            self.client.call("POST", path("Node"), {
                "apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "spec": spec,
                "status": {"allocatable": {"cpu": "3"}, "conditions": [{"type": "Ready", "status": "True"}]}})

        def names(*options):
            return [each["name"] for each in json.loads(self.ask("status", "-o", "json", *options))["tree"]]
        self.assertRegex(self.ask("status"), r"standard +cpu +5 +3 +6 +3 +1 of 2 +more quota than is in service")
        self.assertEqual(names("idle"), ["idle"])
        for options in ["lab"], ["--waiting"], ["-n", "default"]:
            self.assertEqual(names(*options), ["lab", "main"])
        self.assertEqual(names("--resource", "gpu"), [])
        self.assertIn("no ClusterQueue or cohort mian", self.ask("status", "mian", code=1))

    def test_queue(self):
        self.assertRegex(self.ask("queue"), r"""QUEUE +PLACE +JOB +USER +SIZE +STATE +AGE +REASON +START
main +1 +Job default/z-second +admin +3 cpu +waiting +\d+s +Quota +\S+Z, in (1h|59m\d*s?)
main +2 +Job default/a-third +admin +2 cpu +waiting +\d+s +Quota +\S+Z, in (2h|1h59m)
main +- +Job default/first +admin +3 cpu +running +\d+s +- +\S+Z, \d+s ago
""")

        def titles(*options):
            return [each["title"][12:] for each in json.loads(self.ask("queue", "-o", "json", *options))["items"]]
        self.assertEqual(titles("--state", "running"), ["first"])
        self.assertEqual(titles("-q", "lab", "--sort", "job"), ["a-third", "first", "z-second"])
        self.assertEqual((titles("THIRD"), titles("-u", "nobody"), titles("-n", "other")), (["a-third"], [], []))
        self.assertIn("LocalQueue mian was found", self.ask("queue", "--queue", "mian", code=1))
        self.assertIn('no state "pending"', self.ask("queue", "--state", "pending", code=1))
        self.assertIn("main,1,Job default/z-second,", self.ask("queue", "-o", "csv"))
        with subprocess.Popen([ONCUE, "queue", "--watch", "--kubeconfig", self.server.kubeconfig],
                              stdout=subprocess.PIPE, text=True) as watch:
            self.addCleanup(watch.kill)
            next(line for line in watch.stdout if "running" in line)
            self.server.kubectl("delete", "job/first")
            self.assertTrue(any(re.search("z-second.*running", line) for line in watch.stdout))
            watch.kill()

    def test_a_snapshot_keeps_no_secrets_and_can_be_played_on(self):
        (self.folder / "now.yaml").write_text(self.ask("snapshot"))
        self.assertNotIn("hush", (self.folder / "now.yaml").read_text())
        jobs = json.loads(oncue("simulate", "-f", self.folder / "now.yaml", "-o", "json"))["jobs"]
        starts = sorted(each["start"] for each in jobs)
        self.assertEqual([start - starts[0] for start in starts], [0, 3600, 7200])

    def test_metrics(self):
        page = self.server.get("/metrics")[1]
        subprocess.run(["promtool", "check", "metrics"], input=page, text=True, check=True)
        own = 'cluster_queue="main",'
        for series in (f'kueue_pending_workloads{{{own}replica_role="standalone",status="inadmissible"}} 2',
                       f'kueue_admitted_workloads_total{{{own}priority_class="",replica_role="standalone"}} 1',
                       f'kueue_cluster_queue_resource_usage{{{own}cohort="lab",flavor="standard",'
                       'replica_role="standalone",resource="cpu"} 3',
                       'oncue_actor_backlog{actor="scheduler"}', 'oncue_actor_decision_seconds_count{actor="hub"}'):
            self.assertIn(series, page)
        self.assertEqual(self.server.get("/metrics", token="wrong")[0], 401)
        self.client.call("DELETE", path("Job", "default") + "?propagationPolicy=Background")
        self.client.call("DELETE", path("LocalQueue", "default", "main"))
        self.client.call("DELETE", path("ClusterQueue", name="main"))
        self.server.until("ClusterQueue", lambda found: not found)
        self.assertNotRegex(self.server.get("/metrics")[1], '"main"|"lab"')

    def test_visibility(self):
        def line(route):
            return [(each["metadata"]["ownerReferences"][0]["name"], each["positionInClusterQueue"],
                     each["positionInLocalQueue"]) for each in self.client.call("GET", VISIBILITY + route)[1]["items"]]
        self.client.call("POST", path("LocalQueue", "default"),
                         kueue_object("LocalQueue", "side", {"clusterQueue": "main"}))
        other = job("other", 4)
        other["metadata"]["labels"]["kueue.x-k8s.io/queue-name"] = "side"
        self.client.call("POST", path("Job", "default"), other)
        self.server.until("Workload", lambda found: len(found) == 4)
        self.assertEqual(line("/clusterqueues/main/pendingworkloads"),
                         [("z-second", 0, 0), ("a-third", 1, 1), ("other", 2, 0)])
        self.assertEqual(line("/clusterqueues/main/pendingworkloads?offset=1&limit=1"), [("a-third", 1, 1)])
        self.assertEqual(line("/namespaces/default/localqueues/side/pendingworkloads"), [("other", 2, 0)])
        for route, code in ("absent/pendingworkloads", 404), ("main/pendingworkloads?limit=-1", 400):
            self.assertEqual(self.client.call("GET", f"{VISIBILITY}/clusterqueues/{route}")[0], code)


class Deployments(PlaneTest):
    def test_a_deployment_leads_to_the_pod_that_waits(self):
        def deployment(name, labels):
            template = job(name, 3)["spec"]["template"] | {"metadata": {"labels": {"app": name}}}
            del template["spec"]["restartPolicy"]
            return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "labels": labels},
                    "spec": {"replicas": 2, "selector": {"matchLabels": {"app": name}}, "template": template}}
        queued = {"kueue.x-k8s.io/queue-name": "main"}
        server = self.serve("--play", "--config", ROOT / "config" / "all-kinds.yaml", "-f",
                            self.manifests("all", *queues(4), deployment("model", queued), deployment("free", {})))
        server.until("ClusterQueue", counts(pending=1, admitted=1))
        cluster = "--kubeconfig", server.kubeconfig
        for direct in [], ["--config", ROOT / "config" / "all-kinds.yaml"]:
            self.assertRegex(oncue("explain", "deploy/model", *cluster, *direct),
                             r"^Pod default/model-\S+ is waiting \(Deployment default/model has 2 Workloads: "
                             r"1 waiting and 1 running\)\n  Why: it needs 3 cpu")
            self.assertIn("exists, but has no Workload: it lacks the label",
                          oncue("explain", "deployment", "free", *cluster, *direct, code=1))
        service = {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "next"}}
        self.assertIn("Deployment default/next would wait (0 of its 2 replicas would get quota now",
                      oncue("explain", "-f", self.manifests("next", service, deployment("next", queued)), *cluster))


class Checks(PlaneTest):
    def warnings(self, *objects):
        found = json.loads(oncue("check", "-f", self.manifests("all", *objects), "-o", "json"))["problems"]
        return [f"{each['object']} {each['message']}" for each in found]

    def test_it_compares_quotas_and_flavors_with_the_nodes(self):
        node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "one"}, "status": {"allocatable": {"cpu": 8}}}
        self.assertEqual(self.warnings(*queues(80)) + self.warnings(*queues(10), node), [])
        quota, flavor = sorted(self.warnings(
            *queues(80), node, kueue_object("ResourceFlavor", "spot", {"nodeLabels": {"pool": "spot"}})))
        self.assertRegex(quota, '^ClusterQueue "main" .* add up to 80, but its Nodes in these files have only 8')
        self.assertRegex(flavor, '^ResourceFlavor "spot" no Node')
        gpus = json.loads(json.dumps(queues(8)).replace('"cpu"', '"nvidia.com/gpu"'))
        self.assertIn("have only 0", self.warnings(*gpus, node)[0])

    def test_it_finds_a_cohort_name_that_is_nearly_anothers(self):
        def in_cohorts(*names):
            return self.warnings(queues(1)[0], *(queues(1, cohortName=name)[1] | {"metadata": {"name": f"q{index}"}}
                                                 for index, name in enumerate(names)))
        self.assertEqual(in_cohorts("research", "reserach", "research"), [
            'ClusterQueue "q1" cohort "reserach" shares no quota with cohort "research"; did you mean that one?'])
        self.assertEqual(len(in_cohorts("gpu-pool", "gpupool")), 1)
        self.assertEqual(in_cohorts("team-a", "team-b", "rack1", "rack2", "cpu-pool", "gpu-pool", "gpu-a100",
                                    "gpu-h100", "train-east", "train-west", "research-eu", "research-us"), [])

    def test_it_is_silent_on_oncues_own_manifests(self):
        for options in [], ["--shadow"], ["--config", ROOT / "config" / "all-kinds.yaml"]:
            (self.folder / "own.yaml").write_text(oncue("manifests", *options))
            self.assertIn(" 0 errors, 0 warnings", oncue("check", "--strict", "-f", self.folder / "own.yaml"))
        self.assertIn("does not serve the kind", self.warnings(job("a") | {"apiVersion": "x.io/v1", "kind": "Run"})[0])


class CommandLine(PlaneTest):
    def complete(self, *words):
        script = (f'source <({ONCUE} completion bash); COMP_WORDS=(oncue "$@"); COMP_CWORD=$#; _oncue; '
                  'echo "${COMPREPLY[@]}"')
        return subprocess.run(["bash", "-c", script, "-", *words], capture_output=True, text=True).stdout.split()

    def test_every_command_has_an_example_and_is_completed(self):
        commands = re.findall(r"^  ([a-z]+) ", oncue("--help"), re.MULTILINE)
        self.assertEqual(self.complete(""), commands)
        for command in commands:
            self.assertRegex(oncue(command, "--help"), f"Example:\n.*oncue {command}")
        self.assertEqual(self.complete("explain", "--f"), ["--filename"])
        self.assertEqual(self.complete("simulate", "-o", ""), ["json", "csv"])


main(needs=["promtool"])
