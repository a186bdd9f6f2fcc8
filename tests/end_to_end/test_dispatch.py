"""A manager and two workers under `serve --play`, with the dispatcher in a joined process. And the demo of three."""
import json
import subprocess
import threading

from cluster import job, queues
from multicluster import SETTINGS, Link, Seen, dispatch_objects, manager_queues
from plane import ROOT, is_true, main, path
from spread import SpreadTest, all_held

LEASE = "oncue/lease-expires"
HIGH = {"apiVersion": "kueue.x-k8s.io/v1beta2", "kind": "WorkloadPriorityClass", "metadata": {"name": "high"},
        "value": 100}


def runs(name):
    return lambda jobs: jobs.get(name, {}).get("status", {}).get("ready") == 1


def only(workloads):
    (workload,) = workloads.values()
    return workload


class Dispatch(SpreadTest):
    def start(self, settings, **queue):
        """Each worker has one CPU."""
        self.links, self.seen, kubeconfigs, workers = {}, {}, {}, []
        for name in "east", "west":
            workers.append(worker := self.serve("--play", "-f", self.manifests(name, *queues(1, **queue), HIGH),
                                                data=self.folder / name))
            port = int(worker.url.rpartition(":")[2])
            self.links[name] = link = Link(port)
            self.addCleanup(link.close)
            kubeconfigs[name] = worker.kubeconfig.read_text().replace(f"1:{port}", f"1:{link.port}")
            self.seen[name] = Seen(worker.client, ["Job", "Workload"], threading.Condition())
            self.addCleanup(self.seen[name].close)
        self.east, self.west = workers
        (self.folder / "settings.json").write_text(json.dumps(SETTINGS | {"multiKueue": settings}))
        self.manager = self.hub(
            "--play", "--config", self.folder / "settings.json", "-f",
            self.manifests("manager", *manager_queues(2), *dispatch_objects(kubeconfigs), HIGH),
            remote=["dispatcher"])
        self.dispatcher = self.join("first", "dispatcher")
        all_held(self.manager.client)
        self.manager.until("MultiKueueCluster", lambda found: all(is_true(each, "Active") for each in found.values()))

    def submit(self, server, name, **labels):
        made = job(name)
        made["metadata"]["labels"] |= {f"kueue.x-k8s.io/{key.replace('_', '-')}": labels[key] for key in labels}
        made["spec"]["template"]["spec"]["terminationGracePeriodSeconds"] = 0
        self.assertEqual(server.client.call("POST", path("Job", "default"), made)[0], 201)

    def occupy(self, worker, **labels):
        self.submit(worker, "local", **labels)
        worker.until("Job", runs("local"))

    def copies_on(self, worker):
        return [each for _, each in self.seen[worker].history["Workload"] if "train" in each["metadata"]["name"]]

    def test_a_worker_that_is_cut_off_stops_its_job_before_another_starts_it(self):
        self.start({"workerLostTimeout": "15s"})
        self.occupy(self.west)
        self.submit(self.manager, "train")
        self.manager.until("Workload", lambda found: found and is_true(only(found), "Fenced"))
        self.manager.until("Job", runs("train"))
        self.west.client.call("DELETE", path("Job", "default", "local"), {"propagationPolicy": "Background"})

        self.join("second", "dispatcher")
        self.dispatcher.stop()
        lease = self.east.items("Workload")[0]["metadata"]["annotations"][LEASE]
        self.east.until("Workload", lambda found: only(found)["metadata"]["annotations"][LEASE] > lease)
        self.assertFalse(any(is_true(each, "Evicted") for each in self.copies_on("east")))

        self.links["east"].cut()
        self.west.until("Job", lambda jobs: "train" in jobs)
        self.assertEqual(self.east.items("Pod"), [])
        self.assertIn("LeaseExpired", json.dumps(self.east.items("Workload")[0]["status"]))
        self.manager.until("Workload", lambda found: only(found)["status"].get("clusterName") == "west")
        self.links["east"].mend()
        for kind in "Job", "Workload":
            self.east.until(kind, lambda found: not found)
        self.manager.until("Job", runs("train"))

    def test_earliest_start_waits_only_where_the_job_would_start_first(self):
        self.start({"dispatcherName": "oncue/earliest-start"})
        self.occupy(self.east, max_exec_time_seconds="7200")
        self.occupy(self.west, max_exec_time_seconds="600")
        self.submit(self.manager, "train")
        nominated = only(self.manager.until("Workload", lambda found: found and only(found).get("status", {}).get(
            "nominatedClusterNames")))["status"]["nominatedClusterNames"]
        self.assertEqual(nominated, ["west"])
        self.west.client.call("DELETE", path("Job", "default", "local"), {"propagationPolicy": "Background"})
        self.manager.until("Job", runs("train"))
        self.assertEqual(self.copies_on("east"), [])

    def test_earliest_start_preempts_nothing_while_another_worker_has_room(self):
        self.start({"dispatcherName": "oncue/earliest-start"}, preemption={"withinClusterQueue": "LowerPriority"})
        self.occupy(self.east)
        self.submit(self.manager, "train", priority_class="high")
        self.manager.until("Job", runs("train"))
        self.assertEqual(self.manager.items("Workload")[0]["status"]["clusterName"], "west")
        self.assertEqual(self.copies_on("east"), [])

    def test_the_demo_shows_jobs_starting_on_both_workers(self):
        output = subprocess.run([ROOT / "config" / "clusters" / "run"], capture_output=True, text=True, check=True,
                                timeout=120).stdout
        for phrase in r"east +Job train-.: Started", r"west +Job train-.: Started", "All 3 jobs have finished":
            self.assertRegex(output, phrase)


main()
