"""The benchmarks that drive a whole plane, with the parts of `load`."""
import argparse
import contextlib
import json
import re
import runpy
import subprocess
import time
from pathlib import Path

from cluster import Cluster, job
from plane import ONCUE, Client, is_true, path
from spread import all_held

load = argparse.Namespace(**runpy.run_path(str(Path(__file__).with_name("load"))))
WORKLOADS, QUEUES = 3000, 30  # the defaults of `load`
STORED = 100_000


def writes(client):
    """What kube-apiserver has counted, as (Events, the rest). Empty for a server that does not count."""
    counted = re.findall(r"^apiserver_request_total\{(.*)\} (\S+)$", client.call("GET", "/metrics")[1]["message"], re.M)
    totals = [0, 0]
    for labels, count in counted:
        if re.search(r'verb="(POST|PUT|PATCH|APPLY|DELETE)"', labels) and 'resource="leases"' not in labels:
            totals['resource="events"' not in labels] += float(count)
    return totals if counted else []


def until_quiet(client):
    """Work that a part leaves behind belongs to it, and not to the next."""
    def version():
        return writes(client) or client.call("GET", path("Namespace"))[1]["metadata"]["resourceVersion"]
    last = None
    while last != (last := version()):
        time.sleep(2)


def run_load(kubeconfig, part):
    command = [Path(__file__).with_name("load"), "--kubeconfig", kubeconfig, part]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def measure(kubeconfig, pid):
    client, found = Client(kubeconfig), {}
    # How many workloads each part makes, and how many writes of its own.
    made = {"start": (101, 105), "backlog": (WORKLOADS, WORKLOADS + 2 + 3 * QUEUES)}
    for part in "start", "handover", "backlog", "deep":
        before, cpu = writes(client), pid and load.cpu_seconds(pid)
        result = run_load(kubeconfig, part)
        until_quiet(client)
        if part == "backlog":
            found["backlog, admissions a second"] = result["admitted_per_s"]
        else:
            found[f"{part}, ms"] = result["median_ms"]
        if part == "backlog" and pid:
            found["backlog: CPU, s"] = load.cpu_seconds(pid) - cpu
            found["backlog: peak memory, MiB"] = load.peak_mib(pid)
        if part in made and before:
            (count, own), (events, others) = made[part], (now - then for now, then in zip(writes(client), before))
            found[f"{part}: writes for each workload"] = (others - own) / count
            found[f"{part}: Events for each workload"] = events / count
    return found


@contextlib.contextmanager
def running(folder, *arguments):
    """The log goes to a file, since reading it here would slow the client."""
    folder.mkdir(exist_ok=True)
    with (folder / "log").open("w") as log, subprocess.Popen([ONCUE, *arguments], stderr=log) as process:
        try:
            yield process
        finally:
            process.terminate()


def until_logged(folder, process, words):
    while words not in (log := (folder / "log").read_text()):
        if process.poll() is not None:
            raise RuntimeError(log)
        time.sleep(0.01)


@contextlib.contextmanager
def serving(folder, *options):
    with running(folder, "serve", "--data", folder / "data", *options) as process:
        until_logged(folder, process, "serving https")
        yield folder / "data" / "kubeconfig", process.pid


@contextlib.contextmanager
def attached(folder):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(folder)
        stack.callback(cluster.stop)
        cluster.start_api_server()
        settings = folder / "settings.json"
        settings.write_text(json.dumps({"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration",
                                        "clientConnection": {"qps": -1}}))
        process = stack.enter_context(running(folder, "attach", "--kubeconfig", cluster.apply_manifests(),
                                              "--webhook-listen", "127.0.0.1:0", "--config", settings))
        until_logged(folder, process, "leading")
        cluster.until_accepted("POST", "/apis/batch/v1/namespaces/default/jobs?dryRun=All", job("probe"))
        yield cluster.kubeconfig, process.pid


def serve(folder):
    with serving(folder) as server:
        return measure(*server)


def attach(folder):
    with attached(folder) as server:
        return measure(*server)


def spread_over(folder, joiners, *options):
    """Each of `joiners` is the roles of one further process."""
    if joiners:
        options += "--peers", "127.0.0.1:0", "--remote", ",".join(joiners)
    with serving(folder, *options) as (kubeconfig, _), contextlib.ExitStack() as stack:
        for roles in joiners:
            stack.enter_context(running(folder / roles, "join", folder / "data" / "join", "--roles", roles))
        all_held(Client(kubeconfig))
        return measure(kubeconfig, None)


def processes(folder):
    layouts = {"one process": spread_over(folder / "one", []),
               "three processes": spread_over(folder / "three", ["scheduler", "workloads,jobs"]),
               "two schedulers": spread_over(folder / "two", [], "--split", "scheduler=2")}
    return {f"{layout}: {name}": value for layout, found in layouts.items() for name, value in found.items()}


def resident_bytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) * 1024


def restart(folder):
    with serving(folder) as (kubeconfig, pid):
        bench, empty = load.Bench(Client(kubeconfig)), resident_bytes(pid)
        queues = [bench.queue(number, "1") for number in range(100)]
        load.in_parallel(lambda number: bench.workload(f"w{number}", queues[number % 100], "1"), STORED)
        bench.until_pending(queues, STORED - len(queues))
        spare = bench.queue(100, "1")
        until_quiet(bench.client)
    began = time.monotonic()
    with serving(folder) as (kubeconfig, pid):
        bench.client = Client(kubeconfig)
        bench.workload("next", spare, "1")
        while not is_true(bench.call("GET", path("Workload", bench.id, "next")), "Admitted"):
            time.sleep(0.02)
        deciding = time.monotonic() - began
        # By then the allocator has given back what only the start needed.
        time.sleep(15)
        cpu = load.cpu_seconds(pid)
        time.sleep(10)
        return {f"until the next admission, with {STORED:,} stored, s": deciding,
                "CPU in 10 idle seconds, s": load.cpu_seconds(pid) - cpu,
                "bytes for each workload": (resident_bytes(pid) - empty) / STORED}
