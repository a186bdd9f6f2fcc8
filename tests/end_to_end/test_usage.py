"""`oncue usage` and the counters under `serve`, and the same figures from `oncue simulate`."""
import collections
import csv
import io
import json
import random
import re
from datetime import datetime

from cluster import job, kueue_object, queues
from plane import PlaneTest, is_true, main, oncue


def seconds_between(start, end):
    return (datetime.fromisoformat(end) - datetime.fromisoformat(start)).total_seconds()


class Usage(PlaneTest):
    def test_the_table_the_files_the_counters_and_the_log_agree(self):
        flavor, *others = queues(4)
        flavor["metadata"]["annotations"] = {"oncue/prices": "cpu=3600"}
        server = self.serve("--play", "-f", self.manifests("queues", flavor, *others))
        brief = job("brief", 3)
        brief["metadata"]["annotations"] = {"play.oncue/run-time": "2s"}
        formula = '=HYPERLINK("x"),ann'
        server.kubectl("--as", formula, "create", "-f", "-", text=json.dumps(brief))
        record = json.loads(server.until_it_says("attempt ended: ").split("attempt ended: ")[1])
        seconds = 3 * seconds_between(record["start"], record["end"])
        self.assertEqual((record["user"], record["seconds"]), (formula, {"standard": {"cpu": seconds}}))
        self.assertGreater(seconds, 0)
        counter = re.search(r'^oncue_usage_seconds_total{cluster_queue="main",.*} (.*)',
                            server.get("/metrics")[1], re.M)
        self.assertEqual(float(counter.group(1)), seconds)

        server.kubectl("delete", "job", "brief")
        server.until("Workload", lambda found: not found)
        server.stop(kill=True)
        server = self.serve()

        def usage(*options, code=0):
            return oncue("usage", "--kubeconfig", server.kubeconfig, "--from", record["start"][:7], *options, code=code)
        self.assertRegex(usage(), rf"QUEUE +RESOURCE +HOURS +BORROWED +LOST +COST\n"
                                  rf"main +cpu +0.00\d+ +0 +0 +{seconds:.2f}\n")
        self.assertEqual(json.loads(usage("--by", "queue,user", "-o", "json"))["rows"], [
            {"queue": "main", "user": formula, "resource": "cpu", "hours": seconds / 3600, "borrowedHours": 0,
             "lostHours": 0, "cost": seconds}])
        row, = csv.DictReader(io.StringIO(usage("--by", "user", "--by", "flavor", "-o", "csv")))
        self.assertEqual((row["user"], row["flavor"], float(row["cost"])), ("'" + formula, "standard", seconds))
        self.assertIn("Nothing was used", usage("-n", "another"))
        self.assertIn("choose from queue, namespace", usage("--by", "team", code=1))
        self.assertIn("write a day such as", usage("--to", "31/01/2030", code=1))

    def test_a_restart_keeps_a_budget_and_kubectl_shows_its_balance(self):
        budget = {"apiVersion": "accounting.oncue/v1", "kind": "Budget", "metadata": {"name": "team"},
                  "spec": {"clusterQueues": ["main"], "from": "2000-01-01", "to": "2200-01-01", "hours": {"cpu": 5000}}}
        first, second = job("first", 2), job("second", 2)
        for each in first, second:
            each["metadata"]["labels"]["kueue.x-k8s.io/max-exec-time-seconds"] = str(2000 * 3600)
        server = self.serve("-f", self.manifests("all", *queues(4), budget, first))
        server.until("Workload", lambda found: any(is_true(each, "Admitted") for each in found.values()))
        server.stop(kill=True)
        server = self.serve("-f", self.manifests("more", second))
        server.until("Workload", lambda found: "Over budget" in json.dumps(found))
        server.kubectl("wait", "budget/team", "--for=jsonpath={.status.remaining}=1000")
        self.assertRegex(server.kubectl("get", "budgets"),
                         r"HOURS +SPENT +COMMITTED +REMAINING.*\nteam .* (4000|3999\.\d+) +1000 ")

    def simulate(self, objects, rows, *options):
        (self.folder / "trace.csv").write_text("name,queue,user,submit,runtime,limit,cpu\n" + "".join(
            ",".join(map(str, row)) + "\n" for row in rows))
        return json.loads(oncue("simulate", "-f", self.manifests("queues", *objects),
                                "--trace", self.folder / "trace.csv", "-o", "json", *options))

    def test_simulate_reports_what_a_recount_of_its_attempts_gives(self):
        flavor, queue, _ = queues(8, cohortName="all", preemption={"reclaimWithinCohort": "Any"})
        teams = [each for name in "ab" for each in (kueue_object("ClusterQueue", name, queue["spec"]),
                                                    kueue_object("LocalQueue", name, {"clusterQueue": name}))]
        dice = random.Random(1)
        rows = [(f"j{index}", dice.choice("ab"), f"u{dice.randrange(9)}", index * 1500, dice.randrange(1, 9000), "",
                 dice.randint(1, 8)) for index in range(5000)]
        result = self.simulate([flavor, *teams], rows, "--by", "queue,user")
        used, lost, steps = collections.Counter(), collections.Counter(), collections.defaultdict(collections.Counter)
        for (_, team, user, _, _, _, cores), played in zip(rows, result["jobs"]):
            for attempt in played["attempts"]:
                used[team, user] += cores * (attempt["end"] - attempt["admitted"])
                lost[team, user] += cores * (attempt["end"] - attempt["admitted"]) * attempt["evicted"]
                steps[team][attempt["admitted"]] += cores
                steps[team][attempt["end"]] -= cores
        reported = result["usage"]["rows"]
        for column, totals in ("hours", used), ("lostHours", lost):
            self.assertEqual({(row["queue"], row["user"]): round(row[column] * 3600) for row in reported}, dict(totals))
        self.assertGreater(lost.total(), 0)
        for team, changes in steps.items():
            held, borrowed, times = 0, 0, sorted(changes)
            for time, later in zip(times, times[1:]):
                held += changes[time]
                borrowed += max(held - 8, 0) * (later - time)
            hours = sum(row["borrowedHours"] for row in reported if row["queue"] == team)
            self.assertAlmostEqual(hours * 3600, borrowed, delta=1)

    def test_simulate_plays_a_budget_until_it_has_renewed(self):
        budget = {"apiVersion": "accounting.oncue/v1", "kind": "Budget", "metadata": {"name": "team"},
                  "spec": {"users": ["ann"], "period": "Month", "hours": {"cpu": 3}}}
        rows = [("a", "main", "ann", 0, 7200, 7200, 1), ("b", "main", "ann", 0, 7200, 7200, 1),
                ("c", "main", "bob", 0, 7200, 7200, 1), ("d", "main", "ann", 0, 7200, 7200, 2)]
        result = self.simulate([budget, *queues(4)], rows)
        self.assertEqual([each["start"] for each in result["jobs"]], [0, 31 * 86400, 0, None])


main(needs=["kubectl"])
