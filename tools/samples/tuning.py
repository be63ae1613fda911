"""Proves the tuner on real Spark: runs each badly configured job, takes its proposals as they are, and runs it again.

A job has got better if it gains a tenth at its goal, meets a deadline that it had missed, or no longer fails. Cost is
at the prices below. Run it on an idle machine.
"""

from __future__ import annotations

import argparse
import itertools
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness.spark_install import Spark, find_spark
from tools.samples.logs import ROOT
from tools.samples.sizes import ask, run_workloads
from tools.samples.trials import RUNS_PER_JVM, Trial, run_batch

FIXTURES = ROOT / "tests/fixtures/tuning"
KEPT = ("few-executors", "executor-heap")  # The tests use both runs of these.
PRICES = ("--price", "core=0.04", "--price", "gib=0.005")
MIN_GAIN, MIN_BETTER = 0.1, 0.9
Json = dict[str, Any]


@dataclass(frozen=True)
class Job:
    workload: str
    settings: dict[str, str]
    goal: str = "cost"  # or "time", or a deadline


def local(cores: int, **sql: str) -> dict[str, str]:
    return {"spark.master": f"local[{cores}]"} | {f"spark.sql.{key.replace('_', '.')}": sql[key] for key in sql}


def cluster(cores: int, each: int) -> dict[str, str]:
    sizes = {"spark.cores.max": str(cores), "spark.executor.cores": str(each)}
    return {"spark.master": f"local-cluster[4,{each},8192]", **sizes}


def dynamic(least: int, most: int, each: int) -> dict[str, str]:
    allocation = {"enabled": "true", "minExecutors": str(least), "maxExecutors": str(most), "executorIdleTimeout": "3s"}
    settings = {f"spark.dynamicAllocation.{key}": value for key, value in allocation.items()}
    return {"spark.master": f"local-cluster[4,{each},8192]", "spark.executor.cores": str(each), **settings}


OFF_HEAP = {"spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "16g"}
JOBS = {
    "idle-executors": Job("narrow", cluster(12, 4)),
    "busy-driver": Job("waiting", cluster(16, 8)),
    "wide-executor": Job("narrow", cluster(16, 16)),
    "high-minimum": Job("waiting", dynamic(3, 3, 8)),
    "executor-memory": Job("wide", cluster(8, 8) | {"spark.executor.memory": "8g"}),
    "off-heap": Job("wide", local(8) | OFF_HEAP),
    "driver-memory": Job("wide", local(8) | {"spark.driver.memory": "12g"}),
    "many-partitions": Job("groups", local(2, shuffle_partitions="3000", adaptive_enabled="false")),
    "small-splits": Job("scan", local(2, files_maxPartitionBytes="16k", files_openCostInBytes="1k")),
    "no-broadcast": Job("lookup", local(2, autoBroadcastJoinThreshold="-1")),
    "spill": Job("sort", local(2) | {"spark.memory.fraction": "0.01"}),
    "few-cores": Job("even", local(3), "time"),
    "few-cores-threads": Job("threads", local(3), "time"),
    "few-executors": Job("long", cluster(4, 4), "time"),
    "low-maximum": Job("long", dynamic(1, 1, 4), "time"),
    "few-partitions": Job("slowGroups", local(8, shuffle_partitions="1", adaptive_enabled="false"), "time"),
    "merged-partitions": Job(
        "slowGroups",
        local(8, adaptive_coalescePartitions_parallelismFirst="false", adaptive_advisoryPartitionSizeInBytes="16m"),
        "time",
    ),
    "late": Job("pauses", local(2), "12s"),
    "late-skewed": Job("skewed", local(2), "9s"),
    "early": Job("narrow", cluster(16, 8), "40s"),
    "executor-heap": Job("buffers", cluster(1, 1) | {"spark.executor.memory": "512m", "spark.task.maxFailures": "2"}),
    "result-size": Job("collect", local(2) | {"spark.driver.maxResultSize": "20m"}),
}


def run_all(spark: Spark, settings: dict[str, dict[str, str]], directory: Path) -> None:
    """A driver's heap is set when its JVM starts, so each size of it takes a batch."""

    def heap(name: str) -> str:
        return settings[name].get("spark.driver.memory", "")

    directory.mkdir()
    for _, names in itertools.groupby(sorted(settings, key=heap), heap):
        trials = [
            Trial(f"{name}-{directory.name}", JOBS[name].workload, tuple(map("=".join, settings[name].items())))
            for name in names
        ]
        for first in range(0, len(trials), RUNS_PER_JVM):
            run_batch(spark, trials[first : first + RUNS_PER_JVM], directory, run_workloads)


def tuning_of(program: str, log: Path, goal: str, nowhere: Path) -> Json:
    """Several jobs share a workload, so each is kept from the others' runs."""
    asked = ["--goal", goal] if goal in {"cost", "time"} else ["--deadline", goal]
    command = [program, "tune", "--json", *asked, *PRICES, "--in", str(nowhere), str(log)]
    tuning: Json = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    return tuning | {"failed": ask(program, log, "diagnosis")["outcome"] == "failed"}


def verdict_on(goal: str, before: Json, after: Json) -> str:
    if after["failed"] or before["failed"]:
        return "better" if not after["failed"] else "still fails" if before["failed"] else "newly fails"
    old, new = before["measured"], after["measured"]
    if "deadline" in before and max(old["duration"], new["duration"]) > before["deadline"]:
        return "better" if new["duration"] <= before["deadline"] else "late"
    quantity = "duration" if goal == "time" else "cost"
    return "better" if before["settings"] and new[quantity] <= (1 - MIN_GAIN) * old[quantity] else "no better"


def row(name: str, before: Json, after: Json) -> list[str]:
    changes = ", ".join(f"`{one['key']}` {one['current']} to {one['proposed']}" for one in before["settings"])
    old, new = before["measured"], after["measured"]
    predicted = f"{before['predicted']['duration'] / 1e3:.1f} s" if "predicted" in before else ""
    times = [f"{old['duration'] / 1e3:.1f} s", predicted, f"{new['duration'] / 1e3:.1f} s"]
    verdict = verdict_on(JOBS[name].goal, before, after)
    return [f"`{name}`", JOBS[name].goal, changes, *times, f"{new['cost'] / old['cost'] - 1:+.0%}", verdict]


def main() -> int:
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples.tuning", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("program", help="the afterglow to prove")
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)} (default: all)")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="copy all logs here, and renew the fixtures")
    options = parser.parse_args()
    names, spark = options.jobs or list(JOBS), find_spark(install=True)
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        (root / "nowhere").mkdir()

        def run_and_tune(turn: str, settings: dict[str, dict[str, str]]) -> dict[str, Json]:
            run_all(spark, settings, root / turn)
            logs = {name: root / turn / f"{name}-{turn}.zstd" for name in names}
            for name in names if options.keep else []:
                shutil.copy(logs[name], options.keep)
                if name in KEPT:
                    shutil.copy(logs[name], FIXTURES)
            return {name: tuning_of(options.program, logs[name], JOBS[name].goal, root / "nowhere") for name in names}

        before = run_and_tune("before", {name: JOBS[name].settings for name in names})
        proposed = {name: {one["key"]: one["proposed"] for one in before[name]["settings"]} for name in names}
        after = run_and_tune("after", {name: JOBS[name].settings | proposed[name] for name in names})
    rows = [row(name, before[name], after[name]) for name in names]
    print("| Job | Goal | Change | Before | Predicted | After | Cost | Result |\n" + "|---" * 8 + "|")
    for cells in rows:
        print(f"| {' | '.join(cells)} |")
    verdicts = [cells[-1] for cells in rows]
    errors = [
        abs(before[name]["predicted"]["duration"] / after[name]["measured"]["duration"] - 1)
        for name in names
        if "predicted" in before[name]
    ]
    print(f"\n{verdicts.count('better')} of {len(rows)} got better, and {verdicts.count('newly fails')} newly failed.")
    print(f"The median error of the predicted time was {statistics.median(errors or [0]):.0%}.")
    return int(verdicts.count("better") < MIN_BETTER * len(rows) or "newly fails" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
