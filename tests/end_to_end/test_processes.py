"""A hub and its joined processes, as real processes, are killed, frozen, cut off and restarted."""
import json
import os
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import time
from pathlib import Path

from cluster import make_certificate, queues
from plane import counts, is_true, main, oncue, path
from spread import ROLES, SpreadTest, all_held, holders, seconds_to_admit, workload


class Failover(SpreadTest):
    def start(self, cores=100, **options):
        self.server = self.hub("-f", self.manifests("queues", *queues(cores)), **options)
        self.client = self.server.client

    def two_nodes(self, **options):
        first = self.join("first", *ROLES, **options)
        all_held(self.client)
        self.join("second", *ROLES)
        before = holders(self.client, lambda roles: roles["scheduler"]["standbys"] == ["second"])
        seconds_to_admit(self.client, "before")
        return first, before

    def check_takeover(self, fault, before):
        print(f"{fault}: admitting again after {seconds_to_admit(self.client, 'after'):.2f} s")
        for role, entry in all_held(self.client).items():
            self.assertEqual(entry["node"], "second")
            self.assertGreater(entry["epoch"], before[role]["epoch"])

    def check_return(self, first):
        first.until_it_says("lost the hub")
        holders(self.client, lambda roles: roles["scheduler"]["standbys"] == ["first"])
        seconds_to_admit(self.client, "last")
        self.server.until("ClusterQueue", counts(admitted=3))

    def test_work_waits_while_a_role_is_vacant(self):
        self.start(remote=["scheduler"])
        self.assertEqual((self.data / "join").stat().st_mode & 0o777, 0o600)
        self.assertEqual(self.client.call("POST", path("Workload", "default"), workload("early"))[0], 201)
        self.assertEqual(self.server.get("/readyz"), (503, "work waits, because no process holds: scheduler"))
        holders(self.client, lambda roles: True)
        self.assertRegex(oncue("nodes", "--kubeconfig", self.server.kubeconfig), r"scheduler +vacant")
        node = self.join("late", "scheduler")
        self.server.until("Workload", lambda found: is_true(found["early"], "Admitted"))
        self.assertEqual(self.server.get("/readyz"), (200, "ok"))
        self.assertRegex(oncue("nodes", "--kubeconfig", self.server.kubeconfig), r"scheduler +active +late +\d+")
        self.assertEqual(listening_ports(node.process.pid), 0)
        self.assertEqual(listening_ports(self.server.process.pid), 2)
        self.assertEqual(node.stop(), 0)

    def test_a_kill(self):
        self.start()
        first, before = self.two_nodes()
        first.stop(signal.SIGKILL)
        self.check_takeover("kill", before)

    def test_a_freeze_and_a_wake(self):
        self.start()
        first, before = self.two_nodes()
        first.process.send_signal(signal.SIGSTOP)
        self.check_takeover("freeze", before)
        first.process.send_signal(signal.SIGCONT)
        self.check_return(first)

    def test_a_restart_of_the_hub(self):
        early = self.join("early", *ROLES)
        self.start(cores=2)
        before = all_held(self.client)
        seconds_to_admit(self.client, "before")
        self.server.stop(kill=True)
        early.until_it_says("lost the hub")
        self.start(cores=2)
        print(f"restart of the hub: admitting again {seconds_to_admit(self.client, 'after'):.2f} s after it answers")
        self.assertGreater(all_held(self.client)["scheduler"]["epoch"], before["scheduler"]["epoch"])
        self.client.call("POST", path("Workload", "default"), workload("too-many"))
        self.server.until("ClusterQueue", counts(pending=1, admitted=2))

    def test_a_partition_between_network_namespaces(self):
        name = f"oncue{secrets.token_hex(3)}"
        if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", name], capture_output=True).returncode:
            print("The partition is skipped: it needs `ip`, and the right to make a network namespace.")
            self.skipTest("no network namespace")
        self.addCleanup(subprocess.run, ["ip", "netns", "delete", name])
        subnet = f"198.18.{secrets.randbelow(256)}"

        def ip(*commands):
            for command in commands:
                subprocess.run(["ip", *command.split()], check=True)
        ip(f"link add {name} type veth peer name inner netns {name}", f"address add {subnet}.1/30 dev {name}",
           f"link set {name} up", f"-n {name} address add {subnet}.2/30 dev inner", f"-n {name} link set inner up")
        self.start(peers=f"{subnet}.1:0")
        first, before = self.two_nodes(inside=["ip", "netns", "exec", name])
        ip(f"-n {name} link set inner down")
        self.check_takeover("partition", before)
        ip(f"-n {name} link set inner up")
        self.check_return(first)


def listening_ports(pid):
    sockets = {os.readlink(each) for each in Path(f"/proc/{pid}/fd").iterdir()}
    rows = [line.split() for table in ("tcp", "tcp6") if Path(f"/proc/net/{table}").exists()
            for line in Path(f"/proc/net/{table}").read_text().splitlines()[1:]]
    return sum(row[3] == "0A" and f"socket:[{row[9]}]" in sockets for row in rows)


def usage(pid):
    """Seconds of CPU, and MiB resident."""
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return ((int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"),
            int(fields[21]) * os.sysconf("SC_PAGE_SIZE") / 2 ** 20)


class Door(SpreadTest):
    def setUp(self):
        super().setUp()
        self.server = self.hub()
        self.file = json.loads((self.data / "join").read_text())
        self.address = "127.0.0.1", int(self.file["addresses"][0].split(":")[1])

    def knock(self, certificate=None, hello=b'{"version": "none"}\n'):
        """All that the hub says before it hangs up."""
        tls = ssl.create_default_context(cadata=self.file["authority"])
        if certificate:
            tls.load_cert_chain(*certificate)
        with tls.wrap_socket(socket.create_connection(self.address, 30), server_hostname="localhost") as connection:
            connection.sendall(hello)
            return connection.recv(4096)

    def refusal_of(self, content):
        (self.folder / "other").write_text(content if isinstance(content, str) else json.dumps(content))
        return oncue("join", self.folder / "other", "--roles", "jobs", code=1)

    def test_strangers_are_turned_away_at_no_cost(self):
        foreign = make_certificate(self.folder / "foreign")
        cpu, memory = usage(self.server.process.pid)
        began = time.monotonic()
        silent = [self.enterContext(socket.create_connection(self.address, 30)) for _ in range(100)]
        for certificate in None, foreign:
            self.assertRaises((ssl.SSLError, ConnectionError), self.knock, certificate)
        # The second is the header of a CAF message that claims 256 MiB.
        for garbage in b"GET / HTTP/1.1\r\n\r\n", bytes([0, 0, 0, 0, 16]) + bytes(27), bytes(range(256)) * 16:
            with socket.create_connection(self.address, 30) as connection:
                connection.sendall(garbage)
                try:
                    self.assertIn(connection.recv(4096)[:1], (b"", b"\x15"), "only a TLS alert may come back")
                except ConnectionError:
                    pass
        self.join("real", *ROLES).until_it_says("joined the hub")
        self.assertEqual({each.recv(1) for each in silent}, {b""})
        cpu_after, memory_after = usage(self.server.process.pid)
        print(f"strangers: {cpu_after - cpu:.2f} s of CPU in {time.monotonic() - began:.1f} s, "
              f"{memory_after - memory:.1f} MiB")
        self.assertLess(cpu_after - cpu, 1, "a spin would take all of the 2.5 s")
        self.assertLess(memory_after - memory, 32)

    def test_another_version_is_refused_in_words(self):
        (self.folder / "node.pem").write_text(self.file["certificate"] + self.file["key"])
        answer = json.loads(self.knock([self.folder / "node.pem"]))
        self.assertEqual(answer["answer"], "refused")
        self.assertRegex(answer["message"], "the hub speaks protocol .* and the joining process none; run the same")

    def test_bad_credentials_stop_the_start(self):
        certificate, key = (each.read_text() for each in make_certificate(self.folder / "foreign"))
        self.assertIn("other: not a join file", self.refusal_of("garbage"))
        self.assertIn("the certificate is missing", self.refusal_of(self.file | {"certificate": ""}))
        self.assertIn("the key cannot be used", self.refusal_of(self.file | {"key": "garbage"}))
        self.assertIn("do not match", self.refusal_of(self.file | {"certificate": certificate, "key": key}))
        self.assertIn("do not match", self.refusal_of(self.file | {"authority": certificate}))

    def test_replaced_credentials_shut_the_old_file_out_and_need_no_restart_of_a_node(self):
        node = self.join("node", *ROLES)
        node.until_it_says("joined the hub")
        self.server.stop()
        (self.data / "peers.pem").unlink()
        self.hub()
        node.until_it_says("joined the hub")
        self.assertIn("do not match", self.refusal_of(self.file))


main(needs=["openssl"])
