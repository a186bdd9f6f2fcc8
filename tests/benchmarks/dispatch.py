"""MultiKueue: how soon a job starts on a worker, and what many workers and waiting workloads cost the manager."""
import contextlib
import json
import math
import statistics
import threading
import time
from pathlib import Path
from typing import Any

from cluster import job, queues
from multicluster import SETTINGS, Seen, dispatch_objects, manager_queues, members
from plane import Client, is_true, path, until
from through_the_api import load, resident_bytes, serving, until_quiet

Found = dict[str, float]
WARM_UP = 3
# The most workers that each dispatcher nominates at first.
DISPATCHERS = {"all-at-once": 20, "incremental": 3}


def percentiles(name: str, seconds: list[float]) -> Found:
    return {f"{name}, median, ms": 1000 * statistics.median(seconds),
            f"{name}, 95th percentile, ms": 1000 * sorted(seconds)[math.ceil(0.95 * len(seconds)) - 1]}


def times_to_start(folder: Path, runs: Any, jobs: int, burst: int) -> Found:
    folder.mkdir()
    with members(folder, runs, runs, {"clientConnection": {"qps": -1}}) as (manager, *workers):
        news, room = threading.Condition(), WARM_UP + jobs + burst
        seen = [Seen(worker.client, ["Job"], news) for worker in workers]
        for worker in workers:
            worker.apply(*queues(room))
        manager.apply(*manager_queues(room), *dispatch_objects(
            {worker.name: worker.kubeconfig_for_manager(worker.port) for worker in workers}))
        for kind in "MultiKueueCluster", "ClusterQueue":
            manager.until(kind, lambda found: all(is_true(each, "Active") for each in found.values()))
        submitted: dict[str, float] = {}
        started: dict[str, float] = {}

        def submit(name: str) -> None:
            submitted[name] = time.monotonic()
            manager.call("POST", path("Job", "default"), job(name))

        def all_have_started() -> bool:
            for history in (each.history["Job"] for each in seen):
                for when, copy in history:
                    if not copy["spec"]["suspend"]:
                        started.setdefault(copy["metadata"]["name"], when)
                history.clear()
            return len(started) == len(submitted)

        def waits(names: list[str]) -> list[float]:
            with news:
                if not news.wait_for(all_have_started, load.LIMIT):
                    raise TimeoutError(f"only {len(started)} of {len(submitted)} started")
            return [started[name] - submitted[name] for name in names]
        one_by_one = []
        for number in range(WARM_UP + jobs):
            submit(f"single-{number}")
            one_by_one += waits([f"single-{number}"])
            # What follows a start, such as deleting the other copy, must not slow the next.
            time.sleep(1)
        load.in_parallel(lambda number: submit(f"burst-{number}"), burst)
        at_once = waits([f"burst-{number}" for number in range(burst)])
        for each in seen:
            each.close()
        return percentiles("one by one", one_by_one[WARM_UP:]) | percentiles(f"{burst:,} at once", at_once)


def latency(folder: Path, kueue: list[Path] | None, jobs: int, burst: int) -> Found:
    ours = times_to_start(folder / "oncue", "oncue", jobs, burst)
    found = {f"oncue: {name}": value for name, value in ours.items()}
    if kueue:
        theirs = times_to_start(folder / "kueue", [file.resolve() for file in kueue], jobs, burst)
        found |= {f"Kueue: {name}": value for name, value in theirs.items()}
        found |= {f"times better: {name.removesuffix(', ms')}": theirs[name] / ours[name] for name in ours}
    return found


def written(file: Path, content: Any) -> Path:
    file.write_text(json.dumps(content))
    return file


def pending_on(worker: Any) -> int:
    return int(worker.call("GET", path("ClusterQueue", name="main"))[1].get("status", {}).get("pendingWorkloads", 0))


def managers_cost(folder: Path, dispatcher: str, workers: int, waiting: int) -> Found:
    """Each job asks for more than any worker has, so all its copies wait."""
    folder.mkdir()
    with contextlib.ExitStack() as stack:
        small = written(folder / "worker.json", {"kind": "List", "items": queues(1)})
        kubeconfigs = {name: stack.enter_context(serving(folder / name, "-f", small))[0]
                       for name in (f"worker-{number:02}" for number in range(workers))}
        objects = [*manager_queues(2 * waiting),
                   *dispatch_objects({name: file.read_text() for name, file in kubeconfigs.items()})]
        settings = SETTINGS | {"integrations": {"frameworks": ["batch/job"]},
                               "multiKueue": {"dispatcherName": f"kueue.x-k8s.io/multikueue-dispatcher-{dispatcher}"}}
        kubeconfig, pid = stack.enter_context(serving(
            folder / "manager", "-f", written(folder / "manager.json", {"kind": "List", "items": objects}),
            "--config", written(folder / "settings.json", settings)))
        manager, clients = Client(kubeconfig), [Client(file) for file in kubeconfigs.values()]
        for kind in "MultiKueueCluster", "ClusterQueue":
            until(manager, kind, lambda found: all(is_true(each, "Active") for each in found.values()))

        def submit(number: int) -> None:
            code, answer = manager.call("POST", path("Job", "default"), job(f"j{number}", 2))
            if code != 201:
                raise RuntimeError(answer)
        empty, cpu, began = resident_bytes(pid), load.cpu_seconds(pid), time.monotonic()
        load.in_parallel(submit, waiting)
        copies, progress = 0, time.monotonic()
        while copies < waiting * min(workers, DISPATCHERS[dispatcher]):
            time.sleep(1)
            if copies != (copies := sum(map(pending_on, clients))):
                progress = time.monotonic()
            elif time.monotonic() > progress + load.LIMIT:
                raise TimeoutError(f"only {copies} copies wait")
        took = time.monotonic() - began
        # The checks' messages follow the copies, and the allocator gives back what only the burst needed.
        for _ in range(2):
            until_quiet(manager)
            time.sleep(10)
        busy = load.cpu_seconds(pid)
        time.sleep(20)
        found = {"copies": sum(map(pending_on, clients)), "until all the copies wait, s": took,
                 "CPU until it is idle, s": busy - cpu, "CPU in 20 idle seconds, s": load.cpu_seconds(pid) - busy,
                 "memory before the jobs, MiB": empty / 2**20, "memory when idle, MiB": resident_bytes(pid) / 2**20,
                 "peak memory, MiB": load.peak_mib(pid)}
    return found


def scale(folder: Path, workers: int, waiting: int) -> Found:
    return {f"{dispatcher}, {workers} workers, {waiting:,} workloads: {name}": value for dispatcher in DISPATCHERS
            for name, value in managers_cost(folder / dispatcher, dispatcher, workers, waiting).items()}
