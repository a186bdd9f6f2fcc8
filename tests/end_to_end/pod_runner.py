"""A scheduler and kubelet for one Node. It runs the Pods whose images it has, and plays the others as running."""
import base64
import contextlib
import http.client
import ssl
import threading
import time
import traceback

from containers import Container
from plane import path

NODE = "node"


def now():
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


class PodWorker:
    """Sees one Pod through its life, on a thread of its own."""

    def __init__(self, runner, pod):
        self.runner, self.client, self.pod = runner, runner.client, pod
        self.namespace, self.name, self.uid = (pod["metadata"][key] for key in ("namespace", "name", "uid"))
        self.folder = runner.folder / self.uid
        self.container, self.address, self.exit_codes = None, None, []
        self.log, self.news = [], threading.Condition()
        # Set when the Pod is to stop within `grace` seconds.
        self.ending, self.grace = threading.Event(), 0
        self.thread = threading.Thread(target=self.work)
        self.thread.start()

    def end(self, grace):
        self.grace = grace
        self.ending.set()
        if self.container and not grace:
            self.container.signal("KILL")

    def until_it_says(self, words):
        """Returns the first line of the log that has them."""
        with self.news:
            line = self.news.wait_for(lambda: next((line for line in self.log if words in line), None), 120)
        assert line, f"{self.name} never said {words!r}:\n{''.join(self.log[-40:])}"
        return line

    def call(self, method, subresource, body):
        """Tries until the API server and its webhooks take the request, or the Pod is gone."""
        while not self.runner.over.is_set():
            with contextlib.suppress(OSError, http.client.HTTPException):
                if self.client.call(method, path("Pod", self.namespace, self.name, subresource), body)[0] < 429:
                    return
            self.runner.over.wait(0.2)

    def report(self, phase, ready, state):
        status = {"phase": phase, "conditions": [
            {"type": name, "status": str(value), "lastTransitionTime": now()}
            for name, value in {"PodScheduled": True, "ContainersReady": ready, "Ready": ready}.items()]}
        status["containerStatuses"] = [
            {"name": each["name"], "image": each["image"], "imageID": "", "ready": ready, "state": state,
             "restartCount": len(self.exit_codes) - ("terminated" in state and bool(self.exit_codes))}
            for each in self.pod["spec"]["containers"]]
        if self.address:
            status |= {"podIP": self.address, "podIPs": [{"ip": self.address}]}
        self.call("PATCH", "status", {"metadata": {"uid": self.uid}, "status": status})

    def work(self):
        try:
            if "nodeName" not in self.pod["spec"]:
                self.call("POST", "binding", {"metadata": {"name": self.name, "uid": self.uid},
                                              "target": {"kind": "Node", "name": NODE}})
            if image := self.runner.images.get(self.pod["spec"]["containers"][0]["image"]):
                self.run(image)
            else:
                self.report("Running", True, {"running": {}})
                self.ending.wait()
            code = self.exit_codes[-1] if self.exit_codes else 143
            self.report("Failed" if code else "Succeeded", False, {"terminated": {"exitCode": code}})
            self.ending.wait()
            self.call("DELETE", "", {"gracePeriodSeconds": 0, "preconditions": {"uid": self.uid}})
        except Exception:
            self.runner.failures.append(traceback.format_exc())
            raise

    def run(self, image):
        with self.runner.network.pod() as (namespace, self.address):
            while not self.ending.is_set():
                if (volumes := self.volumes()) is not None:
                    self.run_once(image, volumes, namespace)
                    policy = self.pod["spec"]["restartPolicy"]
                    if policy == "Never" or (policy == "OnFailure" and self.exit_codes[-1] == 0):
                        return
                    self.report("Running", False, {"waiting": {}})
                self.ending.wait(1)

    def run_once(self, image, volumes, namespace):
        (wanted,) = self.pod["spec"]["containers"]
        variables = {"HOSTNAME": self.name, "KUBERNETES_SERVICE_HOST": self.runner.network.api_service,
                     "KUBERNETES_SERVICE_PORT": "443"}
        for each in wanted.get("env", []):
            variables[each["name"]] = self.field(each["valueFrom"]) if "valueFrom" in each else each.get("value", "")
        self.container = Container(self.folder / "bundle", image, self.pod, variables, volumes, namespace)
        reader = threading.Thread(target=self.read_log)
        reader.start()
        try:
            self.report("Running", False, {"running": {}})
            self.probe_until_it_must_stop(wanted)
        finally:
            grace = self.grace if self.ending.is_set() else self.pod["spec"]["terminationGracePeriodSeconds"]
            self.exit_codes.append(self.container.stop(grace))
            reader.join()

    def read_log(self):
        with self.container.process.stdout as output:
            for line in output:
                with self.news:
                    self.log.append(line)
                    self.news.notify_all()

    def probe_until_it_must_stop(self, wanted):
        probes = {name: wanted[f"{name}Probe"] for name in ("startup", "liveness", "readiness")
                  if f"{name}Probe" in wanted}
        due = {name: time.monotonic() + probe.get("initialDelaySeconds", 0) for name, probe in probes.items()}
        failures, ready, reported = dict.fromkeys(probes, 0), "readiness" not in probes, False
        while not self.ending.wait(0.05) and self.container.process.poll() is None:
            for name in ["startup"] if "startup" in probes else list(probes):
                if time.monotonic() < due[name]:
                    continue
                due[name] = time.monotonic() + probes[name]["periodSeconds"]
                failures[name] = 0 if self.answers(probes[name], wanted) else failures[name] + 1
                has_failed = failures[name] >= probes[name]["failureThreshold"]
                if name == "readiness":
                    ready = not failures[name] or (ready and not has_failed)
                elif has_failed:
                    return
                elif name == "startup" and not failures[name]:
                    del probes[name]
            if "startup" not in probes and ready != reported:
                self.report("Running", reported := ready, {"running": {}})

    def answers(self, probe, wanted):
        get, timeout = probe["httpGet"], probe["timeoutSeconds"]
        named = {each.get("name"): each["containerPort"] for each in wanted.get("ports", [])}
        port = named.get(get["port"], get["port"])
        if get["scheme"] == "HTTPS":
            server = http.client.HTTPSConnection(self.address, port, timeout=timeout,
                                                 context=ssl._create_unverified_context())
        else:
            server = http.client.HTTPConnection(self.address, port, timeout=timeout)
        with contextlib.suppress(OSError, http.client.HTTPException), contextlib.closing(server):
            server.request("GET", get["path"])
            return server.getresponse().status < 400
        return False

    def field(self, source):
        return self.pod["metadata"][source["fieldRef"]["fieldPath"].removeprefix("metadata.")]

    def volumes(self):
        """Writes each volume into a folder, anew for each start. None while one lacks its ConfigMap or Secret."""
        folders = {}
        for volume in self.pod["spec"].get("volumes", []):
            folder = folders[volume["name"]] = self.folder / "volumes" / volume["name"]
            folder.mkdir(parents=True, exist_ok=True)
            folder.chmod(0o777 if "emptyDir" in volume else 0o755)
            for source in volume["projected"]["sources"] if "projected" in volume else [volume]:
                if (files := self.files(source)) is None:
                    return None
                for name, content in files.items():
                    (folder / name).write_bytes(content)
                    (folder / name).chmod(0o644)
        return folders

    def files(self, source):
        home = f"/api/v1/namespaces/{self.namespace}"
        if "emptyDir" in source:
            return {}
        if "downwardAPI" in source:
            return {item["path"]: self.field(item).encode() for item in source["downwardAPI"]["items"]}
        if token := source.get("serviceAccountToken"):
            code, answer = self.client.call(
                "POST", f"{home}/serviceaccounts/{self.pod['spec']['serviceAccountName']}/token",
                {"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": self.name, "uid": self.uid}}})
            return {token["path"]: answer["status"]["token"].encode()} if code == 201 else None
        kind, decode = ("configMap", str.encode) if "configMap" in source else ("secret", base64.b64decode)
        wanted = source[kind]
        code, stored = self.client.call("GET", f"{home}/{kind.lower()}s/{wanted.get('name') or wanted['secretName']}")
        if code != 200:
            return {} if wanted.get("optional") else None
        data = stored.get("data", {})
        items = wanted.get("items") or [{"key": key, "path": key} for key in data]
        return {item["path"]: decode(data[item["key"]]) for item in items}


class PodRunner:
    """`images` maps an image's name to an Image. Add to it before a Pod of that image appears."""

    def __init__(self, client, network, folder):
        self.client, self.network, self.folder = client, network, folder
        self.images, self.workers, self.failures = {}, {}, []
        self.over, self.lock = threading.Event(), threading.Lock()
        threading.Thread(target=self.follow, daemon=True).start()

    def worker(self, pod):
        """It outlives its Pod, and has the `log`, the `exit_codes` and the current `container`."""
        return self.workers[pod["metadata"]["uid"]]

    def logs(self):
        return "".join(f"== {each.namespace}/{each.name}, exit codes {each.exit_codes}\n{''.join(each.log[-40:])}"
                       for each in list(self.workers.values()) if each.container)

    def stop(self):
        with self.lock:
            self.over.set()
        for worker in self.workers.values():
            worker.end(0)
        for worker in self.workers.values():
            worker.thread.join()
        assert not self.failures, self.failures[0]

    def follow(self):
        while not self.over.wait(0.1):
            with contextlib.suppress(OSError, http.client.HTTPException):
                code, listing = self.client.call("GET", path("Pod"))
                if code != 200:
                    continue
                for uid in self.workers.keys() - {pod["metadata"]["uid"] for pod in listing["items"]}:
                    self.workers[uid].end(0)
                for pod in listing["items"]:
                    self.observe(pod, False)
                for event in self.client.watch("Pod", listing["metadata"]["resourceVersion"]):
                    if event["type"] != "ERROR":
                        self.observe(event["object"], event["type"] == "DELETED")

    def observe(self, pod, is_gone):
        metadata = pod["metadata"]
        is_ending = is_gone or "deletionTimestamp" in metadata
        may_start = "nodeName" in pod["spec"] or not (is_ending or pod["spec"].get("schedulingGates"))
        with self.lock:
            if may_start and metadata["uid"] not in self.workers and not self.over.is_set():
                self.workers[metadata["uid"]] = PodWorker(self, pod)
        if is_ending and metadata["uid"] in self.workers:
            self.worker(pod).end(0 if is_gone else metadata["deletionGracePeriodSeconds"])
