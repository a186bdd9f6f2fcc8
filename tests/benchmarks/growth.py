"""How the cost of whole commands grows: `simulate` under overload and under fair sharing, `explain`, and a finish."""
import json
import os
import random
import signal
import statistics
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cluster import kueue_object, queues
from plane import ONCUE, ROOT, Client, counts, is_true, path, until
from simulation import play, usage_of
from through_the_api import load, serving, until_quiet

Found = dict[str, float]
SIZES = (8, 32, 1), (16, 128, 2), (32, 64, 4), (64, 512, 8), (4, 64, 1), (24, 48, 1)
RESOURCES = "cpu", "memory", "example.com/gpu"


def tenfold(name: str, size: int, measure: Callable[[int], float]) -> Found:
    small, large = measure(size), measure(10 * size)
    return {f"{name}: {size:,}": small, f"{name}: {10 * size:,}": large, f"{name}: ratio": large / small}


def workload(number: int, amounts: dict[str, Any]) -> Any:
    template = load.pod("1")
    template["spec"]["containers"][0]["resources"] = {"limits": amounts}
    pod_set = {"name": "main", "count": 1, "template": template}
    return kueue_object("Workload", f"w{number:06}", {"queueName": "main", "podSets": [pod_set]})


def written(folder: Path, objects: list[Any]) -> Path:
    folder.mkdir()
    (folder / "all.json").write_text(json.dumps({"kind": "List", "items": objects}))
    return folder / "all.json"


def explain(folder: Path, sizes: int) -> float:
    """For the last of so many workloads of different sizes. With --config the command does the work itself."""
    objects = [*queues(100), workload(0, {"cpu": 99}),
               *(workload(number, {"cpu": f"{2000 + number}m"}) for number in range(1, sizes + 1))]
    with serving(folder, "-f", written(folder, objects)) as (kubeconfig, _):
        until(Client(kubeconfig), "ClusterQueue", counts(pending=sizes))
        until_quiet(Client(kubeconfig))
        return float(usage_of("explain", f"workload/w{sizes:06}", "--kubeconfig", kubeconfig,
                              "--config", ROOT / "config" / "configuration.yaml")[0])


def beside_explanations(folder: Path, waiting: int) -> Found:
    """Admissions in an idle queue, alone and while four users ask about the last job in a long line. Then a stop."""
    flavor, queue, local = queues(8)
    idle = [queues(1000)[1] | {"metadata": {"name": "idle"}},
            kueue_object("LocalQueue", "idle", {"clusterQueue": "idle"})]
    line = [workload(number, {"cpu": 1 + number % 8}) for number in range(waiting)]
    for each in line:
        each["spec"]["maximumExecutionTimeSeconds"] = 3600
    with serving(folder, "-f", written(folder, [flavor, queue, local, *idle, *line])) as (kubeconfig, pid):
        client, done = Client(kubeconfig), threading.Event()
        until_quiet(client)

        def admission(number: int) -> float:
            probe = workload(number, {"cpu": 1})
            probe["spec"]["queueName"] = "idle"
            began = time.monotonic()
            made = client.call("POST", path("Workload", "default"), probe)[1]["metadata"]
            next(event for event in client.watch("Workload", made["resourceVersion"])
                 if is_true(event["object"], "Admitted"))
            return 1000 * (time.monotonic() - began)

        def explanation(*user: str) -> float:
            began = time.monotonic()
            subprocess.run([ONCUE, "explain", f"workload/w{waiting - 1:06}", "--kubeconfig", *(user or [kubeconfig])],
                           capture_output=True)
            return time.monotonic() - began

        def keep_asking(user: str) -> None:
            settings = json.loads(kubeconfig.read_text())
            settings["users"][0]["user"]["as"] = user
            (own := kubeconfig.with_name(user)).write_text(json.dumps(settings))
            while not done.is_set():
                explanation(str(own))
        answer = explanation()
        alone = statistics.median(map(admission, range(waiting, waiting + 200)))
        for user in "abcd":
            threading.Thread(target=keep_asking, args=[user]).start()
        explanation()
        beside = statistics.median(map(admission, range(waiting + 200, waiting + 400)))
        done.set()
        began = time.monotonic()
        os.kill(pid, signal.SIGTERM)
        os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        return {"explain by the plane, s": answer, "an admission, ms: alone": alone,
                "an admission, ms: beside explanations": beside, "an admission, ms: ratio": beside / alone,
                "a stop beside explanations, s": time.monotonic() - began}


def writes_of_a_finish(folder: Path, depth: int) -> float:
    """The mean of ten finishes, without the deletions themselves, the admissions that follow, and their Events."""
    flavor, queue, local = queues(0)
    quotas = [{"name": name, "nominalQuota": amount} for name, amount in zip(RESOURCES, (320, 1600, 32))]
    queue["spec"]["resourceGroups"] = [{"coveredResources": RESOURCES,
                                        "flavors": [{"name": "standard", "resources": quotas}]}]
    dice = random.Random(1)
    waiting = [workload(number, dict(zip(RESOURCES, dice.choice(SIZES)))) for number in range(depth)]
    with serving(folder, "-f", written(folder, [flavor, queue, local, *waiting])) as (kubeconfig, _):
        client = Client(kubeconfig)

        def progress() -> tuple[int, int]:
            until_quiet(client)
            listing = client.call("GET", path("ClusterQueue"))[1]
            return int(listing["metadata"]["resourceVersion"]), listing["items"][0]["status"]["pendingWorkloads"]
        version, pending = progress()
        for number in range(10):
            client.call("DELETE", path("Workload", "default", f"w{number:06}"))
            last_version, last_pending = progress()
        return (last_version - version - 10 - 3 * (pending - last_pending)) / 10


def fair_sharing(folder: Path, manifests: Path, trace: Path) -> Found:
    settings = {"apiVersion": "config.kueue.x-k8s.io/v1beta2", "kind": "Configuration",
                "fairSharing": {"preemptionStrategies": ["LessThanOrEqualToFinalShare", "LessThanInitialShare"]}}
    (folder / "fair.json").write_text(json.dumps(settings))
    without, fair = (usage_of("simulate", "-f", manifests, "--trace", trace, *options)[0]
                     for options in ([], ["--config", folder / "fair.json"]))
    return {"the trace, CPU s: without fair sharing": without, "the trace, CPU s: with it": fair,
            "the trace, CPU s: ratio": fair / without}


def growth(folder: Path, trace: list[Path] | None) -> Found:
    return (tenfold("simulate at 120% load, CPU s, by jobs", 10_000, lambda jobs: float(play(folder, jobs, 1.2)[0]))
            | tenfold("explain, CPU s, by sizes", 300, lambda sizes: explain(folder / f"explain{sizes}", sizes))
            | beside_explanations(folder / "beside", 10_000)
            | tenfold("further writes of a finish, by depth", 150,
                      lambda depth: writes_of_a_finish(folder / f"writes{depth}", depth))
            | (fair_sharing(folder, *trace) if trace else {}))
