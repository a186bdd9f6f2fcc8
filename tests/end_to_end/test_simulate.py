"""`oncue simulate`, as a user runs it."""
import csv
import gzip
import json
import os
import pty
import subprocess

from cluster import job, kueue_object, queues
from plane import ONCUE, ROOT, PlaneTest, is_true, main, oncue, path, states

# Four cores. At 20 `urgent` evicts `long`, which starts again at 50, with `tiny` beside it. `huge` never fits.
TRACE = [("long", 0, 100, 3, 0), ("short", 10, 10, 2, 0), ("urgent", 20, 30, 4, 9), ("huge", 30, 10, 5, 0),
         ("tiny", 40, 20, 1, 0)]
ON_PAPER = {"long": (50, 150, 1), "short": (150, 160, 0), "urgent": (20, 50, 0), "huge": (None, None, 0),
            "tiny": (50, 70, 0)}


class Simulate(PlaneTest):
    def setUp(self):
        super().setUp()
        self.queues = self.manifests("queues", *queues(4, preemption={"withinClusterQueue": "LowerPriority"}))
        self.trace = self.folder / "trace.csv"
        self.trace.write_text("name,queue,submit,runtime,cpu,priority\n"
                              + "".join(f"{name},main,{','.join(map(str, rest))}\n" for name, *rest in TRACE))

    def simulate(self, *options):
        return oncue("simulate", "-f", self.queues, "--trace", self.trace, *options)

    def fates(self, *options):
        return {each["name"]: (each["start"], each["finish"], each["evictions"])
                for each in json.loads(self.simulate("-o", "json", *options))["jobs"]}

    def test_a_trace_that_was_worked_out_on_paper(self):
        self.assertEqual(self.fates(), ON_PAPER)
        result = json.loads(self.simulate("-o", "json"))
        self.assertEqual(result, json.loads(self.simulate("-o", "json")))
        used = 3 * 20 + 4 * 30 + 3 * 100 + 1 * 20 + 2 * 10
        self.assertEqual(result["queues"], [{
            "name": "main", "jobs": 5, "unfinished": 1, "neverStarted": 1, "timedOut": 0, "evictions": 1,
            "workLost": 20, "use": {"cpu": used / 4 / 160}, "wait": {"median": 30, "p95": 140, "longest": 140}}])
        self.assertRegex(self.simulate(),
                         r"main +5 +4 +30s +over 2m20s +over 2m20s +1 +20s[\s\S]*huge never ran: .*maximum capacity")
        self.assertAlmostEqual(result["summary"]["lostHours"], 3 * 20 / 3600)
        self.assertEqual([(each["upTo"], each["jobs"]) for each in result["sizes"]], [(1, 1), (4, 3), (16, 1)])

    def test_starting_and_stopping_can_take_time(self):
        fates = self.fates("--start-time", "2s", "--stop-time", "5")
        self.assertEqual((fates["urgent"], fates["long"]), ((27, 57, 0), (59, 159, 1)))

    def annotate(self, annotations, **spec):
        flavor, queue, local = queues(4, **spec)
        queue["metadata"]["annotations"] = annotations
        self.queues = self.manifests("queues", flavor, queue, local)

    def test_limits_in_every_format_plain_or_gzip(self):
        self.annotate({"oncue/backfill": "Easy"})
        # Submit time, run time, limit and cores. 1 ends exactly at its limit, 3 may not pass 2, and 4 runs out of time.
        jobs = [(0, 120, 120, 3), (1, 60, 60, 4), (2, 30, 180, 1), (3, 90, 60, 1)]
        forms = {
            "csv": "name,queue,submit,runtime,Time limit,cpu\n" + "".join(
                f"{name},main,{submit},{run},{limit // 60}m,{cores}\n"
                for name, (submit, run, limit, cores) in enumerate(jobs, 1)),
            "sacct": "JobID|Submit|ElapsedRaw|Timelimit|NCPUS\n" + "".join(
                f"{name}|{submit}|{run}|00:0{limit // 60}:00|{cores}\n"
                for name, (submit, run, limit, cores) in enumerate(jobs, 1)),
            "swf": "".join(f"{name} {submit} 0 {run} {cores} -1 -1 {cores} {limit}{' -1' * 9}\n"
                           for name, (submit, run, limit, cores) in enumerate(jobs, 1))}
        for form, text in forms.items():
            for content in text.encode(), gzip.compress(text.encode()):
                self.trace.write_bytes(content)
                self.assertEqual(self.fates(), {"1": (0, 120, 0), "2": (120, 180, 0), "3": (180, 210, 0),
                                                "4": (3, 63, 0)}, form)
        self.assertRegex(self.simulate(), r"3 of 4 jobs finished[\s\S]*lost to time limits +0.01")
        self.trace.write_bytes(content[:-10])
        self.assertIn("cut short", oncue("simulate", "-f", self.queues, "--trace", self.trace, code=1))

    def test_a_default_limit_a_minimum_run_time_and_a_notice(self):
        self.annotate({"oncue/min-run-time": "40s", "oncue/preemption-notice": "10s", "oncue/default-time-limit": "2m"},
                      preemption={"withinClusterQueue": "LowerPriority"})
        fates = self.fates()
        self.assertEqual((fates["urgent"], fates["long"]), ((50, 80, 0), (80, 150, 1)))

    def test_two_policies_side_by_side(self):
        result = json.loads(self.simulate("--against", self.manifests("calm", *queues(4)), "-o", "json"))
        self.assertEqual([run["queues"][0]["evictions"] for run in (result, result["against"])], [1, 0])

    def test_a_policy_that_never_starts_the_large_jobs_does_not_look_the_better(self):
        self.trace.write_text("name,queue,submit,runtime,cpu\n" + "".join(
            f"j{index},main,0,100,{1 if index < 40 else 50}\n" for index in range(100)))
        self.queues = self.manifests("small", *queues(40))
        against = "--against", self.manifests("large", *queues(100))
        result = json.loads(self.simulate(*against, "-o", "json"))
        small, large = result["summary"], result["against"]["summary"]
        self.assertEqual((small["neverStarted"], large["neverStarted"], small["period"]), (60, 0, large["period"]))
        self.assertGreater(small["wait"]["median"], large["wait"]["median"])
        self.assertAlmostEqual(small["use"], 40 * 100 / 40 / 3100)
        self.assertRegex(self.simulate(*against),
                         r"Finished +40 of 100 +100 of 100\nNever started +60 +0\nMedian wait +over 51m40s +8m20s")

    def test_quota_that_a_cohort_holds_counts_and_fairness_tells_queues_apart(self):
        flavor, queue, local = queues(0, cohortName="lab")
        cohort = kueue_object("Cohort", "lab", {"resourceGroups": queues(4)[1]["spec"]["resourceGroups"]})
        self.queues = self.manifests("queues", flavor, cohort, queue, local, queue | {"metadata": {"name": "late"}},
                                     kueue_object("LocalQueue", "late", {"clusterQueue": "late"}))
        self.trace.write_text("name,queue,submit,runtime,cpu\na,main,0,100,4\nb,late,0,100,2\n")
        result = json.loads(self.simulate("-o", "json"))
        self.assertEqual([each["use"]["cpu"] for each in result["queues"] + result["cohorts"]], [0.25, 0.5, 0.75])
        self.assertAlmostEqual(result["summary"]["fairness"], 1.5 ** 2 / (2 * 1.25))

    def test_a_job_that_had_not_ended_runs_on_and_reaches_its_limit_only_if_others_wait(self):
        running = "JobID|Submit|Elapsed|Timelimit|NCPUS|State\n1|0|00:10:00|02:00:00|3|RUNNING\n"
        self.trace.write_text(running + "2|5|00:01:00||1|COMPLETED\n")
        result = json.loads(self.simulate("-o", "json"))
        self.assertEqual(([each["finish"] for each in result["jobs"]], result["summary"]["period"]), ([None, 65], 600))
        self.assertIn("1 jobs had not ended", result["warnings"][0])
        self.trace.write_text(running + "2|5|00:01:00||2|COMPLETED\n")
        self.assertEqual(self.fates()["2"], (7200, 7260, 0))

    def test_the_report_does_not_overwrite_an_input(self):
        self.assertIn("one of the inputs",
                      oncue("simulate", "-f", self.queues, "--trace", self.trace, "--report", self.trace, code=1))
        self.assertEqual(self.fates(), ON_PAPER)

    def test_the_report_is_written_though_nobody_reads_the_output(self):
        report = self.folder / "report.html"
        command = [ONCUE, "simulate", "-f", self.queues, "--trace", self.trace, "--report", report]
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for how in {"stdout": writer}, {"preexec_fn": lambda: os.close(1)}:
            report.unlink(missing_ok=True)
            subprocess.run(command, stderr=subprocess.DEVNULL, **how)
            self.assertTrue(report.read_text().endswith("</html>\n"))

    def test_a_job_is_played_beside_its_service_but_a_slip_in_a_kind_is_not_passed_over(self):
        timed = job("timed")
        timed["spec"]["activeDeadlineSeconds"] = 60
        others = [{"apiVersion": version, "kind": kind, "metadata": {"name": "x"}} for version, kind in [
            ("v1", "Service"), ("v1", "ConfigMap"), ("monitoring.coreos.com/v1", "PodMonitor")]]
        result = oncue("simulate", "-f", self.queues, "-f", self.manifests("job", *others, timed), "-o", "json")
        self.assertEqual(json.loads(result)["jobs"][0]["finish"], 60)
        slip = self.manifests("slip", {"apiVersion": "v1", "kind": "Nodes", "metadata": {"name": "x"}})
        self.assertIn('did you mean "Node"', oncue("simulate", "-f", self.queues, "-f", slip, code=1))

    def test_a_trace_with_its_own_column_names_a_class_and_a_topology(self):
        example = ROOT / "config" / "gpu-cluster"
        self.trace.write_text("id,at,secs,gpus,pods,qos,where\nrack,0,60,8,4,high,rack\nfree,0,60,8,4,low,\n")
        result = oncue("simulate", "-f", example / "queues", "-f", example / "nodes.yaml", "--trace", self.trace,
                       "--queue", "vision/gpus", "--column", "name=id,submit=at,runtime=secs",
                       "--column", "priorityClass=qos", "--column", "topology=where", "-o", "json")
        self.assertEqual([(each["namespace"], each["start"]) for each in json.loads(result)["jobs"]],
                         [("vision", None), ("vision", 0)], "no rack has four Nodes")
        self.assertIn("room for only 3 of its 4 pods in one example.com/rack", json.loads(result)["jobs"][0]["reason"])

    def test_serve_starts_the_jobs_in_the_same_order(self):
        server = self.serve("--play", "-f", self.queues, "-f", self.manifests("classes", *(
            {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "WorkloadPriorityClass", "metadata": {"name": f"p{value}"},
             "value": value} for value in (0, 9))))
        changes = states(server.client, "Job")
        next(changes)
        for name, _, runtime, cores, priority in TRACE:
            manifest = job(name, cores)
            manifest["metadata"]["labels"]["kueue.x-k8s.io/priority-class"] = f"p{priority}"
            manifest["metadata"]["annotations"] = {"play.oncue/run-time": f"{runtime * 50}ms"}
            server.client.call("POST", path("Job", "default"), manifest)
            server.until("Workload", lambda found: any(
                key.startswith(f"job-{name}-") and "status" in each for key, each in found.items()))
        starts, running = [], set()
        for jobs in changes:
            now = {name for name, each in jobs.items() if not each["spec"]["suspend"]}
            starts, running = starts + sorted(now - running), now
            if sum(is_true(each, "Complete") for each in jobs.values()) == 4:
                break
        simulated = {name: start for name, (start, _, _) in self.fates().items() if start is not None}
        self.assertEqual([simulated[name] for name in starts[1:]], sorted(simulated.values()))

    def test_a_spreadsheet_runs_nothing(self):
        self.trace.write_text('name,queue,submit,runtime\n"=HYPERLINK(""x"",1)",main,0,1\n@a,main,0,1\n')
        rows = list(csv.DictReader(self.simulate("-o", "csv").splitlines()))
        self.assertEqual([(row["name"], row["finish"]) for row in rows], [("'=HYPERLINK(\"x\",1)", "1"), ("'@a", "1")])

    def test_a_wrong_queue_is_named_with_its_line(self):
        self.trace.write_text("name,queue,submit,runtime\na,main,0,1\nb,mian,0,1\n")
        self.assertRegex(oncue("simulate", "-f", self.queues, "--trace", self.trace, code=1),
                         "trace.csv: line 3: there is no LocalQueue mian .* default/main")

    def test_a_terminal_gets_a_progress_bar(self):
        outside, inside = pty.openpty()
        subprocess.run([ONCUE, "simulate", "-f", self.queues, "--trace", self.trace], stdout=subprocess.PIPE,
                       stderr=inside, check=True)
        self.assertIn(b"80% of 5 jobs", os.read(outside, 4096))

    def test_the_examples(self):
        demo, topology = ROOT / "config" / "demo", ROOT / "config" / "topology"
        self.assertIn("5 of 6 jobs finished",
                      oncue("simulate", "-f", demo / "queues.yaml", "--trace", demo / "trace.csv"))
        result = json.loads(oncue("simulate", "-f", topology, "-o", "json"))
        self.assertEqual([each["start"] for each in result["jobs"]], [0], "its queue is declared, and its pods placed")


main()
