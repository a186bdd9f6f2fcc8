"""A cluster with one Node, on which Pods really run and Services really route, in namespaces of the test's own."""
import contextlib
import ipaddress
import itertools
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import plane
from cluster import TOOLS, Cluster, ClusterTest, job
from containers import RUN_VARIABLE, image_of
from plane import ONCUE, ROOT, PlaneTest, is_true, path
from pod_runner import NODE, PodRunner

CHART = ROOT / "config" / "chart"
NODE_TOOLS = TOOLS + ["kube-controller-manager", "kube-proxy", "helm", "buildah", "runc", "ip", "nft"]
CONTROLLERS = ["deployment", "replicaset", "statefulset", "job", "endpoint", "endpointslice", "serviceaccount",
               "root-ca-cert-publisher", "garbagecollector", "namespace", "disruption", "clusterrole-aggregation"]
# The addresses of the Pods and of the Services, for each version of IP.
RANGES = {4: ("10.244.0.0/24", "10.96.0.0/24"), 6: ("fd00:244::/64", "fd00:96::/112")}


def ip(*commands, inside=None):
    subprocess.run(["ip", *(["-netns", inside] if inside else []), "-batch", "-"], input="\n".join(commands), text=True,
                   check=True)


class Network:
    """A bridge, to which each Pod's network namespace is linked. No route leads out."""

    def __init__(self, version):
        assert RUN_VARIABLE in os.environ, "start the test with node.main, which gives it namespaces of its own"
        self.pods, self.services = map(ipaddress.ip_network, RANGES[version])
        self.node, self.api_service = str(self.pods[1]), str(self.services[1])
        self.numbers = itertools.count(2)
        self.at_once = "nodad" if version == 6 else ""
        for setting in "ipv4/ip_forward", "ipv6/conf/all/forwarding":
            Path("/proc/sys/net", setting).write_text("1")
        Path("/proc/sys/net/ipv6/conf/default/accept_dad").write_text("0")
        # Without an address of its own, the bridge would change it as Pods come and go.
        ip("link set lo up", "link add name pods address 02:00:00:00:00:01 type bridge",
           f"address add {self.node}/{self.pods.prefixlen} dev pods {self.at_once}", "link set pods up",
           f"route add {self.services} dev pods")

    def remove(self):
        ip("link delete pods")
        subprocess.run(["nft", "flush", "ruleset"], check=True)

    @contextlib.contextmanager
    def pod(self):
        """Yields the path of a new network namespace, and its address."""
        number = next(self.numbers)
        name, address = f"pod{number}", str(self.pods[number])
        ip(f"netns add {name}", f"link add name {name} type veth peer name eth0 netns {name}",
           f"link set {name} master pods up")
        try:
            ip("link set lo up", f"address add {address}/{self.pods.prefixlen} dev eth0 {self.at_once}",
               "link set eth0 up", f"route add default via {self.node}", inside=name)
            yield f"/run/netns/{name}", address
        finally:
            ip(f"link delete {name}", f"netns delete {name}")


class NodeCluster(Cluster):
    def __init__(self, folder, network):
        self.network = network
        super().__init__(folder, network.api_service)

    def api_server_options(self):
        return ["--bind-address=::", f"--advertise-address={self.network.node}",
                f"--service-cluster-ip-range={self.network.services}", "--requestheader-group-headers=X-Remote-Group",
                "--requestheader-extra-headers-prefix=X-Remote-Extra-",
                "--disable-admission-plugins=TaintNodesByCondition"]

    def start_node(self):
        room = {"cpu": "64", "memory": "256Gi", "pods": "250"}
        self.until_accepted("POST", path("Node"), {
            "metadata": {"name": NODE, "labels": {"kubernetes.io/hostname": NODE}},
            "status": {"addresses": [{"type": "InternalIP", "address": self.network.node}], "capacity": room,
                       "allocatable": room, "conditions": [{"type": "Ready", "status": "True"}]}})
        self.start("kube-controller-manager", f"--kubeconfig={self.kubeconfig}", "--secure-port=0",
                   "--leader-elect=false", f"--root-ca-file={self.certificate}",
                   f"--controllers={','.join(CONTROLLERS)}")
        # With these three at 0, it changes no setting outside the network namespace.
        self.start("kube-proxy", f"--kubeconfig={self.kubeconfig}", "--proxy-mode=nftables", "--masquerade-all",
                   f"--hostname-override={NODE}", "--iptables-min-sync-period=0s",
                   "--conntrack-max-per-core=0", "--conntrack-min=0", "--oom-score-adj=0")
        self.until_accepted("GET", "/api/v1/namespaces/default/serviceaccounts/default")

    def helm(self, *arguments, text=None):
        home = {f"HELM_{name}_HOME": str(self.folder / "helm") for name in ("CACHE", "CONFIG", "DATA")}
        result = subprocess.run(["helm", "--kubeconfig", self.kubeconfig, *arguments], input=text, capture_output=True,
                                text=True, env=os.environ | home)
        assert result.returncode == 0, result.stderr
        return result.stdout


class NodeTest(ClusterTest):
    """`self.cluster` has a Node, and `self.pods` runs its Pods. The image oncue:latest holds the program under test."""

    ip_version = 4
    time_limit_seconds = 600

    def setUp(self):
        PlaneTest.setUp(self)
        network = Network(self.ip_version)
        self.addCleanup(network.remove)
        self.cluster = NodeCluster(self.folder, network)
        self.addCleanup(self.cluster.stop)
        self.cluster.start_api_server()
        self.cluster.start_node()
        self.pods = PodRunner(self.cluster.client, network, self.folder / "pods")
        self.addCleanup(self.pods.stop)
        self.pods.images["oncue:latest"] = image_of(ONCUE)
        signal.signal(signal.SIGALRM, lambda *_: self.fail(f"the test ran out of time\n{self.pods.logs()}"))
        signal.alarm(self.time_limit_seconds)
        self.addCleanup(signal.alarm, 0)

    def replicas(self, count=2):
        """Waits until oncue has just so many Pods, all ready, and returns their PodWorkers."""
        def own(pods):
            return [pod for pod in pods.values()
                    if pod["metadata"].get("labels", {}).get("app.kubernetes.io/name") == "oncue"]

        pods = own(self.cluster.until("Pod", lambda pods: len(own(pods)) == count and all(
            is_true(pod, "Ready") and "deletionTimestamp" not in pod["metadata"] for pod in own(pods))))
        return [self.pods.worker(pod) for pod in pods]

    def until_webhooks_answer(self):
        """The API server takes up a webhook, and kube-proxy an endpoint, with no event to wait on."""
        probe = "POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", job("probe")
        while not self.cluster.until_accepted(*probe)["spec"]["suspend"]:
            pass


def main(needs=()):
    """Runs the test file again in new network, mount and PID namespaces, which end with it, whatever happens."""
    if RUN_VARIABLE in os.environ:
        subprocess.run(["mount", "-t", "tmpfs", "tmpfs", "/run"], check=True)
        return plane.main(NODE_TOOLS + list(needs))
    isolated = ["setpriv", "--pdeathsig=KILL", "unshare", "--net", "--pid", "--mount-proc", "--kill-child"]
    if os.geteuid() or subprocess.run([*isolated, "true"]).returncode:
        print("This test needs root, to make namespaces and to run containers.")
        sys.exit(1 if os.environ.get("CI") else 77)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with tempfile.TemporaryDirectory(prefix="oncue-node-") as folder:
        name = Path(folder).name
        inner = subprocess.Popen([*isolated, sys.executable, "-B", *sys.argv],
                                 env=os.environ | {RUN_VARIABLE: name, "TMPDIR": folder})
        try:
            sys.exit(inner.wait())
        finally:
            # unshare ends only once every process in the PID namespace has, which the death of the first brings about.
            with contextlib.suppress(OSError):
                for first in Path(f"/proc/{inner.pid}/task/{inner.pid}/children").read_text().split():
                    os.kill(int(first), signal.SIGKILL)
            inner.wait()
            # runc removes a container's cgroups, unless runc itself is killed.
            for cgroup, _, _ in os.walk("/sys/fs/cgroup", topdown=False):
                if Path(cgroup).name.startswith(name):
                    os.rmdir(cgroup)
