"""Two replicas work off a queue while they, kube-apiserver and etcd are mistreated."""
import http.client
import signal
import threading

from cluster import SHORT_LEASE, TOOLS, ClusterTest, job, queues
from plane import is_true, main, oncue, path, states
from spread import SpreadTest, all_held, seconds_to_admit

QUOTA = 5
JOBS = 120
COMPLETE = {"startTime": "2026-01-01T00:00:00Z", "completionTime": "2026-01-01T00:00:00Z", "succeeded": 1,
            "conditions": [{"type": kind, "status": "True"} for kind in ("SuccessCriteriaMet", "Complete")]}


class Failover(ClusterTest, SpreadTest):
    def follow(self, kind, look):
        """Shows `look` every state that a watch sees, across restarts of the server, until it returns true."""
        while not self.over.is_set():
            try:
                if any(map(look, states(self.cluster.client, kind))):
                    return
            except (OSError, KeyError, ValueError, http.client.HTTPException):
                self.over.wait(0.1)

    def audit(self, workloads):
        self.finished = sum(is_true(each, "Finished") for each in workloads.values())
        self.peak = max(self.peak, sum(is_true(each, "QuotaReserved") for each in workloads.values()) - self.finished)
        self.evicted |= any("schedulingStats" in each.get("status", {}) for each in workloads.values())
        with self.progress:
            self.progress.notify_all()
        return self.finished == JOBS

    def play(self, jobs):
        running = [name for name, each in jobs.items() if not each["spec"]["suspend"] and not is_true(each, "Complete")]
        self.peak = max(self.peak, len(running))
        for name in set(running) - self.completed:
            code, _ = self.cluster.client.call("PATCH", path("Job", "default", name, "status"), {"status": COMPLETE})
            if code != 200:
                raise OSError
            self.completed.add(name)
        return len(self.completed) == JOBS

    def until_more_finish(self, count=12):
        goal = min(self.finished + count, JOBS)
        with self.progress:
            self.assertTrue(self.progress.wait_for(lambda: self.finished >= goal, 120), f"stuck at {self.finished}")

    def test_no_quota_is_exceeded_and_all_work_is_admitted(self):
        rights = self.cluster.apply_manifests()
        options = rights, "--config", self.configuration(SHORT_LEASE)
        first = self.lead(*options)
        second = self.attach(*options)
        second.until_it_says("standing by")
        self.cluster.apply(*queues(QUOTA), *(job(f"job{index}") for index in range(JOBS)))
        self.finished, self.peak, self.evicted, self.completed = 0, 0, False, set()
        self.over, self.progress = threading.Event(), threading.Condition()
        self.addCleanup(self.over.set)
        for kind, look in ("Workload", self.audit), ("Job", self.play):
            threading.Thread(target=self.follow, args=(kind, look), daemon=True).start()

        self.until_more_finish()
        first.stop(signal.SIGKILL)
        second.until_it_says("leading")
        third = self.attach(*options)
        third.until_it_says("standing by")
        self.until_more_finish()

        second.process.send_signal(signal.SIGSTOP)
        third.until_it_says("leading")
        self.until_more_finish()
        self.cluster.compact()
        second.process.send_signal(signal.SIGCONT)
        second.until_it_says("lost the lease")
        self.until_more_finish()

        self.assertEqual(third.stop(), 0)
        second.until_it_says("leading")
        self.until_more_finish()

        self.assertLess(self.finished, JOBS, "the work ran out before the faults did")
        self.cluster.compact()
        self.cluster.kill("kube-apiserver")
        self.cluster.start_api_server()
        self.until_more_finish(JOBS)
        self.assertEqual((self.peak, self.evicted), (QUOTA, False))

    def test_joined_processes_follow_the_leader(self):
        rights = self.cluster.apply_manifests()
        options = rights, "--config", self.configuration(SHORT_LEASE), "--peers", "127.0.0.1:0", "--remote", "scheduler"
        first = self.attach(*options, "--join-file", self.folder / "first")
        first.until_it_says("leading")
        second = self.attach(*options, "--join-file", self.folder / "second")
        second.until_it_says("standing by")
        node = self.join("node", "scheduler", file=self.folder / "second")
        before = all_held(self.cluster.client)
        self.cluster.until_accepted("POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", job("probe"))
        self.cluster.apply(*queues(QUOTA))
        seconds_to_admit(self.cluster.client, "before")
        first.stop(signal.SIGKILL)
        node.until_it_says("lost the hub")
        node.until_it_says("holding scheduler")
        self.cluster.until_accepted("POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", job("probe"))
        seconds_to_admit(self.cluster.client, "after")
        self.assertGreater(all_held(self.cluster.client)["scheduler"]["epoch"], before["scheduler"]["epoch"])
        self.assertRegex(oncue("nodes", "--kubeconfig", self.cluster.kubeconfig), r"scheduler +active +node")


main(needs=TOOLS)
