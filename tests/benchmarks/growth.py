"""How the cost of whole commands grows: `simulate` under overload and under fair sharing, `explain`, and a finish."""
import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from cluster import kueue_object, queues
from plane import ROOT, Client, counts, path, until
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
            | tenfold("further writes of a finish, by depth", 150,
                      lambda depth: writes_of_a_finish(folder / f"writes{depth}", depth))
            | (fair_sharing(folder, *trace) if trace else {}))
