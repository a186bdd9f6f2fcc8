"""`oncue simulate` on a made-up trace."""
import json
import os
import random
import subprocess
import time

from cluster import kueue_object, queues
from plane import ONCUE

QUEUES, CORES, LOAD = 20, 64, 0.8
JOBS_A_MONTH, MONTH = 100_000, 30 * 86400
PODS = 1, 1, 2, 4, 8


def manifests():
    flavor, queue, _ = queues(CORES, cohortName="all",
                              preemption={"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"})
    yield flavor
    for number in range(QUEUES):
        yield kueue_object("ClusterQueue", f"team-{number}", queue["spec"])
        yield kueue_object("LocalQueue", f"team-{number}", {"clusterQueue": f"team-{number}"})


def rows(months):
    dice = random.Random(1)
    mean_runtime = LOAD * QUEUES * CORES * MONTH / (JOBS_A_MONTH * sum(PODS) / len(PODS))
    yield "name,queue,submit,runtime,pods,priority,cpu"
    for number in range(JOBS_A_MONTH * months):
        yield (f"job-{number},team-{dice.randrange(QUEUES)},{dice.randrange(MONTH * months)},"
               f"{1 + int(dice.expovariate(1 / mean_runtime))},{dice.choice(PODS)},{dice.randrange(3)},1")


def play(folder, months):
    (folder / "queues.yaml").write_text("\n---\n".join(map(json.dumps, manifests())))
    with (folder / "trace.csv").open("w") as trace:
        trace.writelines(row + "\n" for row in rows(months))
    began = time.monotonic()
    command = [ONCUE, "simulate", "-f", folder / "queues.yaml", "--trace", folder / "trace.csv"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError("oncue simulate failed")
    name = f"{JOBS_A_MONTH * months:,} jobs"
    return {f"{name}, s": time.monotonic() - began, f"{name}: CPU, s": usage.ru_utime + usage.ru_stime,
            f"{name}: peak memory, MiB": usage.ru_maxrss / 1024}


def simulate(folder):
    return play(folder, 1) | play(folder, 10)
