"""Starts the real program for a test."""
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CONFORMANCE = ROOT / "tests" / "conformance"
ONCUE = os.environ.get("ONCUE", str(ROOT / "build" / "oncue"))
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
    return next(filter(wanted, states(client, kind)))


def is_true(item, condition):
    conditions = item.get("status", {}).get("conditions", [])
    return any(each["type"] == condition and each["status"] == "True" for each in conditions)


def waived():
    return [line.split()[0] for line in (CONFORMANCE / "waivers.txt").read_text().splitlines() if line.strip()]


class Server:
    def __init__(self, data, *options):
        self.kubeconfig = Path(data) / "kubeconfig"
        self.process = subprocess.Popen([ONCUE, "serve", "--data", data, *options], stderr=subprocess.PIPE, text=True)
        self.log = []
        for line in self.process.stderr:
            self.log.append(line)
            if "serving https" in line:
                break
        else:
            raise RuntimeError("".join(self.log))
        self._reader = threading.Thread(target=lambda: self.log.extend(self.process.stderr))
        self._reader.start()
        self.client = Client(self.kubeconfig)

    def stop(self, kill=False):
        self.process.kill() if kill else self.process.terminate()
        code = self.process.wait()
        self._reader.join()
        self.process.stderr.close()
        return code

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

    def scenario_files(self, configuration):
        suffixes = [] if configuration == "default" else [configuration]
        return [file for file in sorted((CONFORMANCE / "scenarios").iterdir())
                if file.name.split(".")[1:-2] == suffixes]

    def scenario_names(self, files):
        return [json.loads(line)["name"] for file in files for line in gzip.decompress(file.read_bytes()).splitlines()]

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
