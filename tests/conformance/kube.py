"""A small Kubernetes client: JSON requests, and a list-and-watch mirror of a few kinds."""
import base64
import http.client
import json
import ssl
import tempfile
import threading
import time
from collections import defaultdict
from pathlib import Path
from urllib.parse import urlsplit

KUEUE = "/apis/kueue.x-k8s.io/v1beta2"
# kind: (API prefix, plural, namespaced)
KINDS = {
    "Namespace": ("/api/v1", "namespaces", False),
    "Event": ("/api/v1", "events", True),
    "Node": ("/api/v1", "nodes", False),
    "Pod": ("/api/v1", "pods", True),
    "LimitRange": ("/api/v1", "limitranges", True),
    "Lease": ("/apis/coordination.k8s.io/v1", "leases", True),
    "Job": ("/apis/batch/v1", "jobs", True),
    "PriorityClass": ("/apis/scheduling.k8s.io/v1", "priorityclasses", False),
    "RuntimeClass": ("/apis/node.k8s.io/v1", "runtimeclasses", False),
    "DeviceClass": ("/apis/resource.k8s.io/v1", "deviceclasses", False),
    "ResourceClaimTemplate": ("/apis/resource.k8s.io/v1", "resourceclaimtemplates", True),
    "ProvisioningRequest": ("/apis/autoscaling.x-k8s.io/v1", "provisioningrequests", True),
    "AdmissionCheck": (KUEUE, "admissionchecks", False),
    "ClusterQueue": (KUEUE, "clusterqueues", False),
    "Cohort": (KUEUE, "cohorts", False),
    "LocalQueue": (KUEUE, "localqueues", True),
    "ProvisioningRequestConfig": (KUEUE, "provisioningrequestconfigs", False),
    "ResourceFlavor": (KUEUE, "resourceflavors", False),
    "Topology": (KUEUE, "topologies", False),
    "Workload": (KUEUE, "workloads", True),
    "WorkloadPriorityClass": (KUEUE, "workloadpriorityclasses", False),
}


def path(kind: str, namespace: str = "", name: str = "", subresource: str = "") -> str:
    prefix, plural, namespaced = KINDS[kind]
    scope = f"namespaces/{namespace}" if namespaced and namespace else ""
    return "/".join(part for part in (prefix, scope, plural, name, subresource) if part)


def _pem(section: dict, key: str, beside: Path) -> bytes:
    if f"{key}-data" in section:
        return base64.b64decode(section[f"{key}-data"])
    return (beside / section[key]).read_bytes() if key in section else b""


class Client:
    def __init__(self, kubeconfig: Path):
        text = kubeconfig.read_text()
        if text.lstrip().startswith("{"):
            config = json.loads(text)
        else:
            import yaml
            config = yaml.safe_load(text)

        def named(section: str, name: str | None) -> dict:
            return next((e[section] for e in config.get(section + "s") or [] if e["name"] == name), {})

        context = named("context", config["current-context"])
        cluster, user = named("cluster", context["cluster"]), named("user", context.get("user"))
        self._url = urlsplit(cluster["server"])
        self._headers = {"Accept": "application/json"}
        if "token" in user:
            self._headers["Authorization"] = f"Bearer {user['token']}"
        self._tls = None
        if self._url.scheme == "https":
            authority = _pem(cluster, "certificate-authority", kubeconfig.parent)
            self._tls = ssl.create_default_context(cadata=authority.decode() or None)
            if certificate := _pem(user, "client-certificate", kubeconfig.parent):
                with tempfile.NamedTemporaryFile() as chain:
                    chain.write(certificate + b"\n" + _pem(user, "client-key", kubeconfig.parent))
                    chain.flush()
                    self._tls.load_cert_chain(chain.name)
        self._local = threading.local()

    def _connect(self, timeout: float | None) -> http.client.HTTPConnection:
        if self._tls:
            return http.client.HTTPSConnection(self._url.netloc, context=self._tls, timeout=timeout)
        return http.client.HTTPConnection(self._url.netloc, timeout=timeout)

    def call(self, method: str, url: str, body: object = None) -> tuple[int, dict]:
        """Sends one request on this thread's connection. A PATCH is a JSON merge patch."""
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        payload = None if body is None else json.dumps(body).encode()
        for last_try in (False, True):
            connection = self._local.connection = getattr(self._local, "connection", None) or self._connect(60)
            try:
                connection.request(method, url, payload, self._headers | {"Content-Type": media})
                reply = connection.getresponse()
                text = reply.read()
                return reply.status, json.loads(text) if text.startswith(b"{") else {"message": text.decode()}
            except (OSError, http.client.HTTPException):
                self._local.connection = None
                if last_try:
                    raise

    def watch(self, kind: str, version: str):
        connection = self._connect(None)
        connection.request("GET", f"{path(kind)}?watch=true&resourceVersion={version}", headers=self._headers)
        reply = connection.getresponse()
        if reply.status == 200:
            yield from (json.loads(line) for line in reply if line.strip())


class Mirror:
    """The latest objects of some kinds, grouped by the run id that starts their name or namespace."""

    def __init__(self, client: Client, kinds: tuple[str, ...]):
        self._client = client
        self._lock = threading.Lock()
        self._objects: dict = defaultdict(lambda: defaultdict(dict))
        self.changed_at: dict[str, float] = defaultdict(float)
        for kind in kinds:
            if (version := self._list(kind)) is not None:
                threading.Thread(target=self._follow, args=(kind, version), daemon=True).start()

    def objects(self, run: str, kind: str) -> list[dict]:
        with self._lock:
            return list(self._objects[run][kind].values())

    def _store(self, kind: str, item: dict, deleted: bool = False) -> None:
        meta = item["metadata"]
        run = (meta.get("namespace") or meta["name"]).split("-")[0]
        with self._lock:
            if deleted:
                self._objects[run][kind].pop(meta["name"], None)
            else:
                self._objects[run][kind][meta["name"]] = item
            self.changed_at[run] = time.monotonic()

    def _list(self, kind: str) -> str | None:
        status, listing = self._client.call("GET", path(kind))
        if status != 200:
            return None
        with self._lock:
            for kinds in self._objects.values():
                kinds[kind].clear()
        for item in listing.get("items") or []:
            self._store(kind, item)
        return listing["metadata"]["resourceVersion"]

    def _follow(self, kind: str, version: str | None) -> None:
        while True:
            try:
                version = version or self._list(kind)
                for event in self._client.watch(kind, version):
                    if event["type"] == "ERROR":
                        break
                    if event["type"] != "BOOKMARK":
                        self._store(kind, event["object"], event["type"] == "DELETED")
            except (OSError, ValueError, http.client.HTTPException):
                pass
            version = None
            time.sleep(0.2)
