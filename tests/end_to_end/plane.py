"""Starts the real program for a test."""
import contextlib
import gzip
import http.client
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONFORMANCE = ROOT / "tests" / "conformance"
ONCUE = os.environ.get("ONCUE", str(ROOT / "build" / "oncue"))
SANITIZED = bool(os.environ.get("ONCUE_SANITIZE"))
sys.path.insert(0, str(CONFORMANCE))

from kube import Client, path  # noqa: E402


def states(client, kind):
    """Yields the objects of a kind, by name, as they are and after each change."""
    listing = client.call("GET", path(kind))[1]
    objects = {item["metadata"]["name"]: item for item in listing["items"]}
    yield objects
    for event in client.watch(kind, listing["metadata"]["resourceVersion"]):
        name = event["object"]["metadata"]["name"]
        objects[name] = event["object"]
        if event["type"] == "DELETED":
            del objects[name]
        yield objects


def until(client, kind, wanted):
    # kube-apiserver ends a kind's watches when its definition changes, as it does for a new leader.
    while True:
        for objects in filter(wanted, states(client, kind)):
            return objects


def counts(**wanted):
    """For `until`: the status of the ClusterQueue "main", which comes a moment after what it counts, has these."""
    return lambda queues: all(queues["main"].get("status", {}).get(f"{name}Workloads") == count
                              for name, count in wanted.items())


def is_true(item, condition):
    conditions = item.get("status", {}).get("conditions", [])
    return any(each["type"] == condition and each["status"] == "True" for each in conditions)


def waived():
    return [line.split()[0] for line in (CONFORMANCE / "waivers.txt").read_text().splitlines() if line.strip()]


def oncue(*arguments, code=0):
    """Its output or, if it is meant to fail, its complaint."""
    result = subprocess.run([ONCUE, *arguments], capture_output=True, text=True, timeout=120)
    assert result.returncode == code, result.stdout + result.stderr
    return result.stderr if code == 1 else result.stdout


def kubectl(kubeconfig, *arguments, text=None):
    command = ["kubectl", "--kubeconfig", kubeconfig, "--cache-dir", kubeconfig.with_name("cache"), *arguments]
    result = subprocess.run(command, input=text, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def fetch(url, token, authority):
    host, _, route = url.removeprefix("https://").partition("/")
    tls = ssl.create_default_context(cadata=authority)
    with contextlib.closing(http.client.HTTPSConnection(host, context=tls)) as server:
        server.request("GET", "/" + route, headers={"Authorization": f"Bearer {token}"} if token else {})
        response = server.getresponse()
        return response.status, response.read().decode()


class Process:
    def __init__(self, *command):
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self.log, self._read, self._ended = [], 0, False
        self._news = threading.Condition()
        self._reader = threading.Thread(target=self._follow)
        self._reader.start()

    def _follow(self):
        for line in self.process.stderr:
            with self._news:
                self.log.append(line)
                self._news.notify_all()
        with self._news:
            self._ended = True
            self._news.notify_all()

    def until_it_says(self, words):
        """Returns the next line of the log that has them."""
        with self._news:
            while self._news.wait_for(lambda: self._read < len(self.log) or self._ended, 120):
                if self._read == len(self.log):
                    break
                self._read += 1
                if words in self.log[self._read - 1]:
                    return self.log[self._read - 1]
        raise AssertionError(f"it never said {words!r}:\n{''.join(self.log[-40:])}")

    def memory_mib(self, field="VmRSS"):
        return int(Path(f"/proc/{self.process.pid}/status").read_text().split(field + ":")[1].split()[0]) / 1024

    def cpu_seconds(self):
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9

    def open_files(self):
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        self.process.send_signal(signal.SIGCONT)
        code = self.process.wait()
        self._reader.join()
        self.process.stderr.close()
        reports = [index for index, line in enumerate(self.log) if re.search("Sanitizer:|runtime error:", line)]
        assert not reports, "".join(self.log[reports[0]:][:60])
        return code


class Server(Process):
    def __init__(self, data, *options, inside=()):
        super().__init__(*inside, ONCUE, "serve", "--data", data, *options)
        self.url = re.search(r"https://[^;]*", self.until_it_says("serving https")).group()
        self.kubeconfig = Path(data) / "kubeconfig"
        self.client = Client(self.kubeconfig)

    def stop(self, kill=False):
        return super().stop(signal.SIGKILL if kill else signal.SIGTERM)

    def get(self, route, token=None):
        return fetch(self.url + route, token or self.kubeconfig.with_name("token").read_text(),
                     self.kubeconfig.with_name("ca.pem").read_text())

    def kubectl(self, *arguments, text=None):
        return kubectl(self.kubeconfig, *arguments, text=text)

    def items(self, kind):
        return self.client.call("GET", path(kind))[1]["items"]

    def until(self, kind, wanted):
        return until(self.client, kind, wanted)


class PlaneTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.data = self.folder / "data"

    def serve(self, *options, data=None):
        server = Server(data or self.data, *options)
        self.addCleanup(server.stop)
        return server

    def manifests(self, name, *objects):
        file = self.folder / f"{name}.json"
        file.write_text(json.dumps({"kind": "List", "items": objects}))
        return file

    def scenario_files(self, configuration):
        suffixes = [] if configuration == "default" else [configuration]
        return [file for file in sorted((CONFORMANCE / "scenarios").iterdir())
                if file.name.split(".")[1:-2] == suffixes]

    def scenario_names(self, files):
        return [json.loads(line)["name"] for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]

    def all_but_one_in(self, sampling, files):
        return [name for index, name in enumerate(self.scenario_names(files)) if index % sampling]

    def start_replay(self, server, files, *options, skipping=()):
        replay = subprocess.Popen(
            [sys.executable, "-B", CONFORMANCE / "replay", "--reasons", "--kubeconfig", server.kubeconfig, *files,
             *options, "--timeout", "60", "--skip", *waived(), *skipping],
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        self.addCleanup(replay.kill)
        return replay

    def finish_replay(self, replay):
        output = replay.communicate()[0]
        self.assertEqual(replay.returncode, 0, output)
        print(f"{self._testMethodName}: {output.strip()}")

    def refused(self, *options):
        result = subprocess.run([ONCUE, "serve", *options], capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr


def main(needs=()):
    for tool in needs:
        if not shutil.which(tool):
            print(f"{tool} is missing. With micromamba installed, ./dev test installs all that the tests need.")
            sys.exit(1 if os.environ.get("CI") else 77)
    unittest.main(warnings="ignore")
