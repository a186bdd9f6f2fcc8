"""The store on a bad day, its backups, and the stores of earlier releases."""
import contextlib
import gzip
import json
import shutil
import socket
import sqlite3
import subprocess
import threading

from cluster import kueue_object, queues
from plane import ROOT, PlaneTest, is_true, main, oncue, path
from spread import seconds_to_admit, workload

FIXTURES = sorted((ROOT / "tests" / "stores").glob("*.db.gz"))


def contents(folder):
    """Those of the store. SQLite's index of its log holds no data."""
    return {file.name: file.read_bytes() for file in folder.glob("store.*")
            if file.stat().st_size and file.suffix != ".db-shm"}


def unpack(fixture, folder):
    """Lays a stored fixture out, with the files that a kill left beside it."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for file in fixture.parent.glob(fixture.name.split(".")[0] + ".*"):
        (folder / ("store" + file.suffixes[0])).write_bytes(gzip.decompress(file.read_bytes()))


class Store(PlaneTest):
    def filled(self, count):
        server = self.serve("-f", self.manifests("all", *queues(5), *(workload(f"w{n}") for n in range(count))))
        server.until("Workload", lambda found: all("status" in each for each in found.values()))
        return server

    def assert_refused(self, words):
        before = contents(self.data)
        self.assertIn(words, self.refused("--data", self.data))
        self.assertIn(words, oncue("backup", "--data", self.data, "--to", self.folder / "copy", code=1))
        self.assertEqual((contents(self.data), contents(self.folder / "copy")), (before, {}))

    def test_a_full_disk_refuses_writes_in_words_serves_reads_and_recovers(self):
        self.data.mkdir()
        mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", self.data]
        if subprocess.run(mount, capture_output=True).returncode:
            self.skipTest("it may not mount a small file system here")
        self.addCleanup(subprocess.run, ["umount", self.data])
        server = self.filled(1)
        with contextlib.suppress(OSError):
            (self.data / "filler").write_bytes(bytes(2**23))
        answers = {f"n{n}": server.client.call("POST", path("Workload", "default"), workload(f"n{n}"))
                   for n in range(30)}
        self.assertRegex(answers["n29"][1]["message"], "nothing was stored: .*disk is full; make room")
        stored = {"w0", *(name for name, (code, _) in answers.items() if code == 201)}
        self.assertEqual({each["metadata"]["name"] for each in server.items("Workload")}, stored)
        (self.data / "filler").unlink()
        seconds_to_admit(server.client, "after")
        server.until_it_says("writes are stored again")
        server.stop(kill=True)
        self.assertEqual({each["metadata"]["name"] for each in self.serve().items("Workload")}, stored | {"after"})

    def test_a_damaged_or_newer_store_is_refused_and_left_untouched(self):
        self.filled(200).stop()
        whole = (self.data / "store.db").read_bytes()
        middle = len(whole) // 8192 * 4096
        for name, damaged, words in (
                ("emptied", b"", "damaged"), ("cut short", whole[:middle], "damaged"),
                ("another file", b"not a store" * 1000, "damaged"),
                ("a page of zeros", whole[:middle] + bytes(4096) + whole[middle + 4096:], "damaged"),
                ("a garbled object", whole.replace(b'"name":"w7"', b'"name";"w7"'), "w7 cannot be read"),
                ("a changed digit", whole.replace(b'"nominalQuota":5', b'"nominalQuota":9'), "ClusterQueue main"),
                ("a newer format", whole[:60] + (99).to_bytes(4, "big") + whole[64:], "format 99")):
            with self.subTest(name):
                (self.data / "store.db").write_bytes(damaged)
                self.assert_refused(words)

    def test_a_log_that_has_lost_answered_writes_is_refused_until_the_loss_is_accepted(self):
        server = self.filled(1)
        seconds_to_admit(server.client, "answered")
        server.stop(kill=True)
        log = self.data / "store.db-wal"
        log.write_bytes(log.read_bytes().replace(b"answered", b"Answered", 1))
        self.assert_refused("store.db-wal is damaged or missing")
        (self.data / "store.version").unlink()
        self.assertEqual([each["metadata"]["name"] for each in self.serve().items("Workload")], ["w0"])

    def test_a_refused_start_stores_nothing_whatever_the_cause(self):
        drain = self.manifests("drain", *queues(5, stopPolicy="HoldAndDrain"))
        slip = self.manifests("slip", kueue_object("ClusterQueue", "next", {"queueingStrategy": "Fifo"}))
        taken = self.enterContext(socket.create_server(("127.0.0.1", 0))).getsockname()[1]
        # A store that is not yet migrated must stay one that the earlier release can open.
        for fixture in FIXTURES:
            for options, in_the_way, words in (
                    (["-f", slip], None, "queueingStrategy"), (["--peers", f"127.0.0.1:{taken}"], None, "in use"),
                    (["--peers", "nowhere"], None, "--peers"), (["--peers", "127.0.0.1:0"], "peers.pem", "peers.pem"),
                    ([], "token", "token"), ([], "port.new", "port")):
                with self.subTest(fixture.name, cause=words):
                    unpack(fixture, self.data)
                    if in_the_way:
                        (self.data / in_the_way).mkdir()
                    before = contents(self.data)
                    self.assertIn(words, self.refused("--data", self.data, "-f", drain, *options))
                    self.assertEqual(contents(self.data), before)
                    self.assertEqual(list(self.data.glob("kubeconfig*")), [])

    def test_a_refused_store_keeps_its_log_unfolded(self):
        self.filled(1).stop()
        crash = ("import os, sqlite3; store = sqlite3.connect('store.db'); store.execute('PRAGMA user_version = 99');"
                 "os._exit(0)")
        subprocess.run(["python3", "-c", crash], cwd=self.data, check=True)
        before = contents(self.data)
        self.assertIn("store.db-wal", before)
        self.assertIn("format 99", self.refused("--data", self.data))
        self.assertEqual(contents(self.data), before)

    def test_a_backup_under_load_has_all_that_was_acknowledged_and_starts(self):
        server, acknowledged, over = self.filled(50), [], threading.Event()

        def write():
            while not over.is_set():
                server.client.call("POST", path("Workload", "default"), workload(f"n{len(acknowledged)}"))
                acknowledged.append(f"n{len(acknowledged)}")

        writer = threading.Thread(target=write)
        writer.start()
        server.until("Workload", lambda found: len(found) > 100)
        before, copy = set(acknowledged), self.folder / "copy"
        try:
            oncue("backup", "--data", self.data, "--to", copy)
        finally:
            over.set()
            writer.join()
        self.assertEqual((copy / "store.db").stat().st_mode & 0o777, 0o600)
        restored = {each["metadata"]["name"]: each for each in self.serve(data=copy).items("Workload")}
        self.assertLessEqual(before, restored.keys())
        self.assertEqual(sum(is_true(each, "Admitted") for each in restored.values()), 5)
        self.assertIn("it has a store already", oncue("backup", "--data", copy, "--to", self.data, code=1))
        self.assertIn("it has no store", oncue("backup", "--data", self.folder, "--to", self.folder / "new", code=1))

    def test_the_store_of_every_format_opens_whole(self):
        self.assertTrue(FIXTURES)
        for fixture in FIXTURES:
            unpack(fixture, self.data)
            with contextlib.closing(sqlite3.connect(self.data / "store.db")) as store:
                stored = [json.loads(body) for body, in store.execute("SELECT body FROM objects")]
            unpack(fixture, self.data)
            # With no controller to move them on, the objects must come back exactly.
            server = self.serve("--peers", "127.0.0.1:0", "--remote", "scheduler,workloads,jobs,provisioning,flavors")
            kinds = server.kubectl("api-resources", "--verbs=watch", "-o", "name").split()
            listed = server.kubectl("get", ",".join(kinds), "-A", "-o", "json", "--show-managed-fields")
            served = json.loads(listed)["items"]
            self.assertEqual([each for each in stored if each not in served and each["kind"] != "Lease"], [])
            server.stop()
            server = self.serve()
            seconds_to_admit(server.client, "new")
            server.stop()

    def test_no_token_or_key_reaches_a_log_a_report_or_a_snapshot(self):
        server = self.serve("-f", ROOT / "config/demo", "--peers", "127.0.0.1:0", "--play")
        token = (self.data / "token").read_text()
        secrets = [token, *((self.data / name).read_text().split("PRIVATE KEY-----\n")[1][:60]
                            for name in ("ca.pem", "server.pem", "peers.pem"))]
        server.get("/api", token + "x")
        (self.folder / "now.yaml").write_text(oncue("snapshot", "--kubeconfig", server.kubeconfig))
        oncue("simulate", "-f", self.folder / "now.yaml", "--report", self.folder / "report.html")
        said = [(self.folder / name).read_text() for name in ("now.yaml", "report.html")]
        said += [server.get(route)[1] for route in ("/metrics", "/dashboard/")]
        whole = server.kubeconfig.read_text()
        for broken in (whole[:whole.index(token) + len(token)], whole.replace(token, token + '" x'),
                       whole.replace("https://", f"https://me:{token}@"), whole.replace(token, token + "x")):
            (self.folder / "broken").write_text(broken)
            said.append(oncue("status", "--kubeconfig", self.folder / "broken", code=1))
        server.stop()
        self.assertEqual([secret for secret in secrets if secret in "".join(said + server.log)], [])


main(needs=["kubectl"])
