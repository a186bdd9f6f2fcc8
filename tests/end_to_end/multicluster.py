"""A manager and its workers for a test, each on etcd and kube-apiserver, and each with oncue or Kueue."""
import base64
import contextlib
import http.client
import json
import signal
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import kueue
from cluster import Cluster, definition, job, kueue_object, queues
from plane import ONCUE, Process, oncue, path

SETTINGS = {"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration",
            "integrations": {"frameworks": ["batch/job", "jobset.x-k8s.io/jobset"]}}
CHECK = "workers"


def secret(name, kubeconfig):
    return {"apiVersion": "v1", "kind": "Secret", "metadata": {"name": name, "namespace": "kueue-system"},
            "data": {"kubeconfig": base64.b64encode(kubeconfig.encode()).decode()}}


def worker_objects(name, kubeconfig):
    source = {"kubeConfig": {"locationType": "Secret", "location": name}}
    return [secret(name, kubeconfig), kueue_object("MultiKueueCluster", name, {"clusterSource": source})]


def dispatch_objects(kubeconfigs):
    """All that a manager needs but queues. Takes the text of each worker's kubeconfig, by its name."""
    parameters = {"apiGroup": "kueue.x-k8s.io", "kind": "MultiKueueConfig", "name": CHECK}
    return [{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "kueue-system"}},
            *(each for name, text in kubeconfigs.items() for each in worker_objects(name, text)),
            kueue_object("MultiKueueConfig", CHECK, {"clusters": list(kubeconfigs)}),
            kueue_object("AdmissionCheck", CHECK,
                         {"controllerName": "kueue.x-k8s.io/multikueue", "parameters": parameters})]


def manager_queues(cores):
    return queues(cores, admissionChecksStrategy={"admissionChecks": [{"name": CHECK}]})


class Link:
    """Passes TCP connections on to a port of this machine, unless it is cut."""

    def __init__(self, target):
        self.target, self.is_cut, self.open, self.lock = target, False, set(), threading.Lock()
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with contextlib.suppress(OSError):
            while True:
                near = self.listener.accept()[0]
                with self.lock:
                    if self.is_cut:
                        near.close()
                        continue
                    far = socket.create_connection(("127.0.0.1", self.target))
                    self.open |= {near, far}
                for ends in (near, far), (far, near):
                    threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, sink):
        with source, contextlib.suppress(OSError):
            sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(2**16):
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        with self.lock:
            self.is_cut = True
            while self.open:
                with contextlib.suppress(OSError):
                    self.open.pop().shutdown(socket.SHUT_RDWR)

    def mend(self):
        self.is_cut = False

    def close(self):
        self.cut()
        self.listener.shutdown(socket.SHUT_RDWR)
        self.listener.close()


class Seen:
    """The objects of some kinds on one cluster. Several share `news`, so that one wait can look at them all."""

    def __init__(self, client, kinds, news):
        self.client, self.news, self.over = client, news, False
        self.latest = {kind: {} for kind in kinds}
        # Each is (time.monotonic(), object).
        self.history = {kind: [] for kind in kinds}
        for kind in kinds:
            threading.Thread(target=self.follow, args=[kind, self.list(kind)], daemon=True).start()

    def __getitem__(self, kind):
        return self.latest[kind]

    def close(self):
        self.over = True

    def versions(self, kind, name):
        with self.news:
            return [item for _, item in self.history[kind] if item["metadata"]["name"] == name]

    def list(self, kind):
        listing = self.client.call("GET", path(kind))[1]
        with self.news:
            self.latest[kind].clear()
            for item in listing["items"]:
                self.take(kind, item)
            self.news.notify_all()
        return listing["metadata"]["resourceVersion"]

    def take(self, kind, item, deleted=False):
        with self.news:
            self.history[kind].append((time.monotonic(), item))
            self.latest[kind][item["metadata"]["name"]] = item
            if deleted:
                del self.latest[kind][item["metadata"]["name"]]
            self.news.notify_all()

    def follow(self, kind, version):
        """kube-apiserver ends a kind's watches when its definition changes, as it does in a take-over."""
        while not self.over:
            try:
                for event in self.client.watch(kind, version or self.list(kind)):
                    if event["type"] == "ERROR":
                        break
                    self.take(kind, event["object"], event["type"] == "DELETED")
            except (OSError, KeyError, ValueError, http.client.HTTPException):
                time.sleep(0.1)
            version = None


class Member(Cluster):
    """`runs` is "oncue", or Kueue's program and manifests."""

    def __init__(self, folder, runs, settings):
        super().__init__(folder)
        self.name, self.runs, self.settings = folder.name, runs, SETTINGS | settings
        self.file = folder / "settings.json"
        self.file.write_text(json.dumps(self.settings))
        self.plane = None

    def api_server_options(self):
        """With WatchList, a watch that names no resourceVersion, as Kueue's do, needs a later etcd than Debian's."""
        return [*super().api_server_options(), "--feature-gates=WatchList=false"]

    def install(self, manages):
        self.start_api_server()
        self.apply(definition("jobset.x-k8s.io/v1alpha2", "JobSet"))
        if self.runs == "oncue":
            self.attach(self.apply_manifests("--config", self.file, *(["--multikueue"] if manages else [])))
        else:
            self.plane = Process(*kueue.install_on_loopback(self, self.settings, *self.runs))
        self.until_accepted("POST", path("Job", "default") + "?dryRun=All", job("probe"))

    def attach(self, kubeconfig):
        self.plane = Process(ONCUE, "attach", "--kubeconfig", kubeconfig, "--config", self.file)
        self.plane.until_it_says("leading")

    def start_controllers(self):
        self.start("kube-controller-manager", f"--kubeconfig={self.kubeconfig}", "--secure-port=0",
                   "--leader-elect=false", "--controllers=job,garbagecollector")

    def add_account(self, manager_runs):
        manifests = oncue("manifests", "--worker-access", "--config", self.file)
        self.kubectl("apply", "--server-side", "-f", "-", text=manifests)
        if manager_runs != "oncue":
            self.kubectl("create", "clusterrole", "kueue-as-manager", "--verb=update,patch",
                         "--resource=workloads.kueue.x-k8s.io,workloads.kueue.x-k8s.io/status")
            self.kubectl("create", "clusterrolebinding", "kueue-as-manager", "--clusterrole=kueue-as-manager",
                         "--serviceaccount=kueue-system:oncue-manager")

    def kubeconfig_for_manager(self, port, user=None):
        """Unless `user` says otherwise, each has a new token of the account that `add_account` made."""
        user = user or {"token": self.kubectl("create", "token", "-n", "kueue-system", "oncue-manager").strip()}
        server = {"server": f"https://127.0.0.1:{port}",
                  "certificate-authority-data": base64.b64encode(self.certificate.read_bytes()).decode()}
        return json.dumps({"apiVersion": "v1", "kind": "Config", "current-context": "worker",
                           "clusters": [{"name": "worker", "cluster": server}],
                           "users": [{"name": "worker", "user": user}],
                           "contexts": [{"name": "worker", "context": {"cluster": "worker", "user": "worker"}}]})

    def call(self, method, route, body=None, tolerating=()):
        code, answer = self.client.call(method, route, body)
        assert code < 300 or code in tolerating, f"{self.name}: {method} {route}: {answer}"
        return answer

    def stop(self):
        if self.plane:
            self.plane.stop(signal.SIGKILL)
        super().stop()


@contextlib.contextmanager
def members(folder, manager_runs, workers_run, settings=None):
    """Yields a manager and two workers, which do not know each other yet."""
    with contextlib.ExitStack() as stack:
        started = []
        for name, runs in ("manager", manager_runs), ("east", workers_run), ("west", workers_run):
            started.append(Member(folder / name, runs, settings or {}))
            stack.callback(started[-1].stop)
        with ThreadPoolExecutor() as pool:
            list(pool.map(Member.install, started, [True, False, False]))
            list(pool.map(Member.add_account, started[1:], 2 * [manager_runs]))
        yield started
