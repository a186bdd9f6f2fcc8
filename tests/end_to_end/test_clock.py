"""The wall clock jumps under running processes."""
import os
import signal
import time
from pathlib import Path

from cluster import SHORT_LEASE, TOOLS, ClusterTest, job, queues
from plane import ONCUE, Process, Server, counts, is_true, main, path
from spread import all_held, seconds_to_admit

YEAR_2000 = 946_684_800
JUMPS = -7200, 7200, -3600


def hours_in(log):
    """The log's lines are stamped by the wall clock."""
    return len({line[:13] for line in log})


class Clock(ClusterTest):
    def jump_to(self, seconds):
        """The file appears with its time set, or a process could read a jump of decades."""
        draft = self.folder / "next-clock"
        draft.touch()
        os.utime(draft, (YEAR_2000 + seconds,) * 2)
        draft.replace(self.folder / "clock")

    def jumping(self):
        return ("env", f"LD_PRELOAD={Path(ONCUE).with_name('oncue_jumping_clock.so')}",
                f"ONCUE_TEST_CLOCK={self.folder / 'clock'}", "ASAN_OPTIONS=verify_asan_link_order=0")

    def test_timers_ring_and_roles_stay_where_they_are(self):
        server = Server(self.data, "--play", "-f", self.manifests("queues", *queues(1)), "--peers", "127.0.0.1:0",
                        "--remote", "scheduler", inside=self.jumping())
        self.addCleanup(server.stop)
        self.addCleanup(Process(*self.jumping(), ONCUE, "join", self.data / "join", "--roles", "scheduler").stop)
        roles = all_held(server.client)
        for number, seconds in enumerate(JUMPS):
            for name in f"before{number}", f"after{number}":
                body = job(name)
                body["metadata"]["annotations"] = {"play.oncue/run-time": "2s"}
                server.client.call("POST", path("Job", "default"), body)
            server.until("Job", lambda jobs: jobs[f"before{number}"].get("status", {}).get("ready"))
            self.jump_to(seconds)
            server.until("Job", lambda jobs: all(is_true(each, "Complete") for each in jobs.values()))
            server.until("ClusterQueue", counts(admitted=0))
        self.assertGreaterEqual(hours_in(server.log), len(JUMPS), "the process never saw a jump")
        self.assertEqual(all_held(server.client), roles)

    def test_a_jump_ahead_ends_no_timer_early_nor_does_a_restart_after_it(self):
        def start():
            server = Server(self.data, "--play", "-f", self.manifests("queues", *queues(9)), inside=self.jumping())
            self.addCleanup(server.stop)
            return server

        limited, unready, brief = job("limited"), job("unready"), job("brief")
        limited["metadata"]["labels"]["kueue.x-k8s.io/max-exec-time-seconds"] = "600"
        unready["metadata"]["annotations"] = {"play.oncue/start-time": "100h"}
        brief["metadata"]["labels"]["kueue.x-k8s.io/max-exec-time-seconds"] = "4"
        server, began = start(), time.monotonic()
        for body in limited, unready, brief:
            server.client.call("POST", path("Job", "default"), body)
        server.until("ClusterQueue", counts(admitted=3))
        self.jump_to(7200)
        seconds_to_admit(server.client, "after-the-jump")
        server.stop(kill=True)
        self.assertGreater(hours_in(server.log), 1, "the process never saw the jump")
        server = start()
        server.until("Workload", lambda found: any(is_true(each, "Evicted") for each in found.values()))
        self.assertGreater(time.monotonic() - began, 3, "timestamps are cut to whole seconds, and no more")
        seconds_to_admit(server.client, "last")
        self.assertEqual([each["metadata"]["ownerReferences"][0]["name"] for each in server.items("Workload")
                          if "schedulingStats" in each["status"]], ["brief"])

    def test_the_lease_neither_moves_nor_sticks(self):
        command = (*self.jumping(), ONCUE, "attach", "--kubeconfig", self.cluster.apply_manifests(), "--config",
                   self.configuration(SHORT_LEASE))
        replicas = []
        for words in "leading", "standing by":
            replicas.append(Process(*command))
            self.addCleanup(replicas[-1].stop)
            replicas[-1].until_it_says(words)
        self.cluster.until_accepted("POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", job("probe"))
        self.cluster.apply(*queues(10))

        def renewed(leases):
            renewals.update((each["spec"]["renewTime"], each["spec"]["holderIdentity"]) for each in leases.values()
                            if {"leaseTransitions", "renewTime"} <= each.get("spec", {}).keys())
            return len(renewals) > 15 * (number + 1)

        renewals = set()
        for number, seconds in enumerate(JUMPS):
            self.jump_to(seconds)
            self.cluster.until("Lease", renewed)
            seconds_to_admit(self.cluster.client, f"w{number}")
        self.assertEqual(len({holder for _, holder in renewals}), 1)
        self.assertGreaterEqual(len({stamp[:13] for stamp, _ in renewals}), len(JUMPS))
        replicas[0].stop(signal.SIGKILL)
        replicas[1].until_it_says("leading")


main(needs=TOOLS)
