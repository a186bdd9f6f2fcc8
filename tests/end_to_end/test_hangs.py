"""A controller hangs in a process that still answers: it blocks on a log that nobody reads."""
import fcntl
import subprocess

from cluster import queues
from plane import ONCUE, Client, is_true, main, path
from spread import ROLES, SpreadTest, all_held, holders, workload

WORKLOADS = 100


class Hangs(SpreadTest):
    def unheard(self, words, *arguments):
        """Starts the program, and reads its log only as far as these words."""
        process = self.enterContext(subprocess.Popen([ONCUE, *arguments], stderr=subprocess.PIPE, text=True))
        self.addCleanup(process.kill)
        self.assertTrue(any(words in line for line in process.stderr))
        fcntl.fcntl(process.stderr, fcntl.F_SETPIPE_SZ, 4096)
        return process

    def test_the_process_exits_and_a_standby_takes_over(self):
        """A node and a lone server hang side by side, since each takes half a minute."""
        manifests = self.manifests("queues", *queues(WORKLOADS))
        hub = self.hub("-f", manifests)
        node = self.unheard("joined the hub", "join", self.data / "join", "--roles", ",".join(ROLES))
        all_held(hub.client)
        standby = self.join("standby", *ROLES)
        holders(hub.client, lambda roles: roles["workloads"]["standbys"] == ["standby"])
        lone = self.unheard("serving https", "serve", "--data", self.folder / "lone", "-f", manifests)
        for client in hub.client, Client(self.folder / "lone" / "kubeconfig"):
            for number in range(WORKLOADS):
                client.call("POST", path("Workload", "default"), workload(f"w{number}"))
        self.assertEqual([node.wait(120), lone.wait(120)], [1, 1])
        hub.until("Workload", lambda found: all(is_true(each, "Admitted") for each in found.values()))
        self.assertEqual({entry["node"] for entry in all_held(hub.client).values()}, {"standby"})
        self.assertEqual([standby.stop(), hub.stop()], [0, 0])


main()
