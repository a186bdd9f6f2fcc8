"""Starts etcd, kube-apiserver and `oncue attach` on loopback for a test."""
import http.client
import json
import secrets
import socket
import subprocess
import time
import urllib.request

from plane import ONCUE, Client, PlaneTest, Process, kubectl, until

TOOLS = ["etcd", "kube-apiserver", "kubectl", "openssl"]
SHORT_LEASE = {"leaderElection": {"leaseDuration": "4s", "renewDeadline": "3s", "retryPeriod": "300ms"}}
PORTS_GIVEN = set()


def definition(api_version, kind, schema=None):
    (group, version), plural = api_version.split("/"), kind.lower() + "s"
    schema = schema or {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    return {
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        # A group under k8s.io, such as the Spark operator's, needs this annotation.
        "metadata": {"name": f"{plural}.{group}", "annotations": {"api-approved.kubernetes.io": "unapproved"}},
        "spec": {
            "group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural},
            "versions": [{"name": version, "served": True, "storage": True, "subresources": {"status": {}},
                          "schema": {"openAPIV3Schema": schema}}]}}


REQUEST_DEFINITION = definition("autoscaling.x-k8s.io/v1", "ProvisioningRequest")


def free_port():
    """Never the same one twice, since its first user may not be listening yet."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        if port in PORTS_GIVEN:
            return free_port()
    PORTS_GIVEN.add(port)
    return port


def make_certificate(folder, *more_addresses):
    folder.mkdir(exist_ok=True)
    names = ",".join(f"IP:{address}" for address in ("127.0.0.1", *more_addresses))
    subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", "/CN=test",
                    "-addext", f"subjectAltName={names}", "-keyout", folder / "tls.key", "-out",
                    folder / "tls.crt"], check=True, capture_output=True)
    return folder / "tls.crt", folder / "tls.key"


def write_kubeconfig(file, cluster, user):
    file.write_text(json.dumps({
        "apiVersion": "v1", "kind": "Config", "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}], "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}]}))
    return file


class Cluster:
    def __init__(self, folder, *more_addresses):
        self.folder = folder
        self.processes = {}
        self.certificate, self.key = make_certificate(folder, *more_addresses)
        self.proxy = make_certificate(folder / "proxy")
        self.port, self.etcd = free_port(), f"http://127.0.0.1:{free_port()}"
        token, peer = secrets.token_hex(16), f"http://127.0.0.1:{free_port()}"
        (folder / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
        self.kubeconfig = self.kubeconfig_for("admin", token)
        self.client = Client(self.kubeconfig)
        self.start("etcd", f"--data-dir={folder}/etcd", f"--listen-client-urls={self.etcd}",
                   f"--advertise-client-urls={self.etcd}", f"--listen-peer-urls={peer}",
                   f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}")

    def kubeconfig_for(self, name, token):
        cluster = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": str(self.certificate)}
        return write_kubeconfig(self.folder / f"{name}.kubeconfig", cluster, {"token": token})

    def start(self, program, *arguments):
        with (self.folder / f"{program}.log").open("a") as log:
            self.processes[program] = subprocess.Popen([program, *arguments], stdout=log, stderr=log)

    def api_server_options(self):
        """For a cluster without Nodes."""
        return ["--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
                "--service-cluster-ip-range=10.0.0.0/24",
                "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition"]

    def start_api_server(self):
        self.start("kube-apiserver", f"--etcd-servers={self.etcd}", f"--secure-port={self.port}",
                   f"--tls-cert-file={self.certificate}", f"--tls-private-key-file={self.key}",
                   f"--token-auth-file={self.folder}/tokens.csv", "--authorization-mode=RBAC",
                   f"--service-account-key-file={self.key}", f"--service-account-signing-key-file={self.key}",
                   "--service-account-issuer=https://127.0.0.1", *self.api_server_options(),
                   "--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
                   f"--requestheader-client-ca-file={self.proxy[0]}", "--requestheader-allowed-names=test",
                   "--requestheader-username-headers=X-Remote-User", f"--proxy-client-cert-file={self.proxy[0]}",
                   f"--proxy-client-key-file={self.proxy[1]}",
                   "--feature-gates=DRAExtendedResource=true")
        self.until_accepted("GET", "/readyz")

    def until_accepted(self, *request):
        """A server that is starting, or taking up new webhooks, has no event to wait on."""
        deadline, answer = time.monotonic() + 180, None
        while time.monotonic() < deadline:
            try:
                answer = self.client.call(*request)
                if answer[0] < 300:
                    return answer[1]
            except (OSError, http.client.HTTPException) as error:
                answer = error
            time.sleep(0.1)
        raise TimeoutError(answer)

    def kill(self, program):
        process = self.processes.pop(program)
        process.kill()
        process.wait()

    def stop(self):
        for program in list(self.processes):
            self.kill(program)

    def compact(self):
        revision = self.client.call("GET", "/api/v1/namespaces")[1]["metadata"]["resourceVersion"]
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            f"{self.etcd}/v3/kv/compaction", json.dumps({"revision": revision}).encode()).close()

    def kubectl(self, *arguments, text=None):
        return kubectl(self.kubeconfig, *arguments, text=text)

    def apply(self, *objects):
        self.kubectl("apply", "--server-side", "-f", "-", text="\n".join(map(json.dumps, objects)))

    def apply_manifests(self, *options):
        """Returns a kubeconfig with no more than the rights that they give."""
        manifests = subprocess.run([ONCUE, "manifests", *options], capture_output=True, text=True, check=True).stdout
        self.kubectl("apply", "--server-side", "-f", "-", text=manifests)
        self.kubectl("wait", "--for=condition=Established", "crd", "--all")
        return self.kubeconfig_for("oncue", self.kubectl("create", "token", "-n", "kueue-system", "oncue").strip())

    def until(self, kind, wanted):
        return until(self.client, kind, wanted)


class ClusterTest(PlaneTest):
    def setUp(self):
        super().setUp()
        self.cluster = Cluster(self.folder)
        self.addCleanup(self.cluster.stop)
        self.cluster.start_api_server()

    def configuration(self, settings):
        file = self.folder / f"{secrets.token_hex(4)}.json"
        file.write_text(json.dumps({"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration"} | settings))
        return file

    def attach(self, kubeconfig, *options):
        replica = Process(ONCUE, "attach", "--kubeconfig", kubeconfig, *options)
        self.addCleanup(replica.stop)
        return replica

    def lead(self, kubeconfig, *options):
        replica = self.attach(kubeconfig, *options)
        replica.until_it_says("leading")
        self.cluster.until_accepted("POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", job("probe"))
        return replica


def job(name, cores=1):
    container = {"name": "main", "image": "busybox", "resources": {"requests": {"cpu": str(cores)}}}
    return {"apiVersion": "batch/v1", "kind": "Job",
            "metadata": {"name": name, "namespace": "default", "labels": {"kueue.x-k8s.io/queue-name": "main"}},
            "spec": {"template": {"spec": {"restartPolicy": "Never", "containers": [container]}}}}


def kueue_object(kind, name, spec, version="v1beta2"):
    return {"apiVersion": f"kueue.x-k8s.io/{version}", "kind": kind, "metadata": {"name": name}, "spec": spec}


def queues(cores, version="v1beta2", **more):
    quota = {"name": "standard", "resources": [{"name": "cpu", "nominalQuota": cores}]}
    spec = {"namespaceSelector": {}, "resourceGroups": [{"coveredResources": ["cpu"], "flavors": [quota]}]} | more
    return [kueue_object("ResourceFlavor", "standard", {}, version),
            kueue_object("ClusterQueue", "main", spec, version),
            kueue_object("LocalQueue", "main", {"clusterQueue": "main"}, version)]
