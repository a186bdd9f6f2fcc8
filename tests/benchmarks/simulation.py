"""`oncue simulate` on a made-up trace."""
import json
import os
import random
import subprocess

from cluster import kueue_object, queues
from plane import ONCUE

QUEUES, CORES = 20, 64
JOBS_A_MONTH, MONTH = 100_000, 30 * 86400
PODS = 1, 1, 2, 4, 8


def manifests():
    flavor, queue, _ = queues(CORES, cohortName="all",
                              preemption={"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"})
    yield flavor
    for number in range(QUEUES):
        yield kueue_object("ClusterQueue", f"team-{number}", queue["spec"])
        yield kueue_object("LocalQueue", f"team-{number}", {"clusterQueue": f"team-{number}"})


def rows(jobs, load):
    dice = random.Random(1)
    mean_runtime = load * QUEUES * CORES * MONTH / (JOBS_A_MONTH * sum(PODS) / len(PODS))
    yield "name,queue,submit,runtime,pods,priority,cpu"
    for number in range(jobs):
        yield (f"job-{number},team-{dice.randrange(QUEUES)},{dice.randrange(MONTH * jobs // JOBS_A_MONTH)},"
               f"{1 + int(dice.expovariate(1 / mean_runtime))},{dice.choice(PODS)},{dice.randrange(3)},1")


def usage_of(*arguments):
    """The CPU seconds and the peak MiB of one command of oncue."""
    with subprocess.Popen([ONCUE, *arguments], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"oncue {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def play(folder, jobs, load):
    (folder / "queues.yaml").write_text("\n---\n".join(map(json.dumps, manifests())))
    with (folder / "trace.csv").open("w") as trace:
        trace.writelines(row + "\n" for row in rows(jobs, load))
    return usage_of("simulate", "-f", folder / "queues.yaml", "--trace", folder / "trace.csv")


def simulate(folder):
    found = {}
    for jobs in JOBS_A_MONTH, 10 * JOBS_A_MONTH:
        found[f"{jobs:,} jobs: CPU, s"], found[f"{jobs:,} jobs: peak memory, MiB"] = play(folder, jobs, 0.8)
    return found
