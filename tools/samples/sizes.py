"""Runs jobs on real Spark at several sizes, and holds the prediction from each run against each of the others.

The logs are kept in tests/fixtures/sizes/. With --run they are made again first, which needs an idle machine.
"""

from __future__ import annotations

import argparse
import itertools
import json
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness.spark_install import find_spark
from tools.samples.logs import JOBS, ROOT
from tools.samples.runs import Driver, compiled_job
from tools.samples.trials import Trial, run_batch

FIXTURES = ROOT / "tests/fixtures/sizes"
ALLOWED_ERROR = 0.07


@dataclass(frozen=True)
class Job:
    workload: str
    sizes: tuple[int, ...] = (4, 8, 16)
    settings: tuple[str, ...] = ()


SIZED_JOBS = {
    "even": Job("even"),
    "skewed": Job("skewed"),
    "pauses": Job("pauses"),
    "threads": Job("threads"),
    "pools": Job("pools", settings=("spark.scheduler.mode=FAIR",)),
    "join": Job("join", settings=("spark.sql.shuffle.partitions=8",)),
    "taskCpus": Job("pauses", settings=("spark.task.cpus=2",)),
    "hashes": Job("hashes", (1, 2)),
    "aggregate": Job("aggregate", (1, 2), ("spark.sql.shuffle.partitions=8",)),
}


def run_workloads(plan: str) -> Driver:
    return compiled_job([JOBS / "workloads.scala"], "Workloads", plan)


def ask(program: str, log: Path, route: str, *options: str) -> Any:
    return json.loads(subprocess.run([program, "get", *options, log, route], capture_output=True, check=True).stdout)


def errors_of(program: str, name: str) -> list[tuple[float, bool]]:
    """For each pair of sizes, the error and whether the range held the truth."""
    logs = {size: FIXTURES / f"{name}-on-{size}.zstd" for size in SIZED_JOBS[name].sizes}
    truth = {size: ask(program, log, "overview")["duration"] for size, log in logs.items()}
    answers = [(ask(program, logs[a], f"whatif?cores={b}"), truth[b]) for a, b in itertools.permutations(logs, 2)]
    return [(one["duration"] / real - 1, one["durationLow"] <= real <= one["durationHigh"]) for one, real in answers]


def main() -> int:
    parser = argparse.ArgumentParser("python3 -m tools.samples.sizes", description=__doc__)
    parser.add_argument("program", help="the afterglow to judge")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(SIZED_JOBS)} (default: all)")
    parser.add_argument("--run", action="store_true", help="make the logs again")
    options = parser.parse_args()
    jobs = {name: SIZED_JOBS[name] for name in options.jobs or SIZED_JOBS}
    if options.run:
        trials = [
            Trial(f"{name}-on-{size}", job.workload, (f"spark.master=local[{size}]", *job.settings))
            for name, job in jobs.items()
            for size in job.sizes
        ]
        run_batch(find_spark(install=True), trials, FIXTURES, run_workloads)
    print("| Job | Cores | Median error | Worst error | Ranges that held |\n|---|---|--:|--:|--:|")
    worst = 0.0
    for name, job in jobs.items():
        results = errors_of(options.program, name)
        errors = [abs(error) for error, _ in results]
        worst = max(worst, *errors)
        cores, held = ", ".join(map(str, job.sizes)), sum(is_held for _, is_held in results)
        print(f"| `{name}` | {cores} | {statistics.median(errors):.1%} | {max(errors):.1%} | {held} of {len(errors)} |")
    return int(worst > ALLOWED_ERROR)


if __name__ == "__main__":
    sys.exit(main())
