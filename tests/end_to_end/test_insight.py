"""Explanations, status, snapshots, metrics and the visibility API of `oncue serve`."""
import json
import re
import subprocess

from cluster import job, kueue_object, queues
from plane import ONCUE, PlaneTest, counts, is_true, main, oncue, path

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
        self.ask("explain", "job/a-third", "--exit-code", code=3)
        self.assertIn("job/absent was not found in namespace default", self.ask("explain", "job/absent", code=1))
        self.ask("explain", code=2)

    def test_a_promise_and_a_minimum_run_time_show_everywhere(self):
        self.server.kubectl("annotate", "clusterqueue/main", "oncue/backfill=Easy", "oncue/min-run-time=10m")
        self.server.until("Workload", lambda found: "Promised a start by" in json.dumps(found))
        promise = json.loads(self.ask("explain", "job/z-second", "-o", "json"))["promise"]
        self.assertEqual((promise["assured"], promise["waitsFor"][:18]), (True, "default/job-first-"))
        self.assertRegex(self.ask("explain", "job/first"), r"It cannot be preempted before .*, in (10m|9m)")
        rows = json.loads(self.server.get("/dashboard/workloads?queue=main")[1])["rows"]
        self.assertIn("Promised a start by " + promise["time"], rows[0]["reason"])
        self.assertIn("cannot be preempted before", rows[-1]["reason"])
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
