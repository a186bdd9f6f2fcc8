"""Starts the real program for a test."""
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
        """Returns the objects of a kind, by name, once `wanted` holds of them."""
        listing = self.client.call("GET", path(kind))[1]
        objects = {item["metadata"]["name"]: item for item in listing["items"]}
        events = self.client.watch(kind, listing["metadata"]["resourceVersion"])
        while not wanted(objects):
            item = next(events)["object"]
            objects[item["metadata"]["name"]] = item
        return objects


class PlaneTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.data = self.folder / "data"

    def serve(self, *options, data=None):
        server = Server(data or self.data, *options)
        self.addCleanup(server.stop)
        return server

    def refused(self, *options):
        result = subprocess.run([ONCUE, "serve", *options], capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, 1, result.stderr)
        return result.stderr


def main(needs=()):
    for tool in needs:
        if not shutil.which(tool):
            print(f"{tool} is missing. Install micromamba, and ./dev test will fetch it from conda-forge.")
            sys.exit(1 if os.environ.get("CI") else 77)
    unittest.main(warnings="ignore")
