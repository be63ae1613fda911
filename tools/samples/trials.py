"""Runs several Spark applications in one driver, which saves starting and warming a JVM for each."""

from __future__ import annotations

import contextlib
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.harness.encoders import Zstd
from tests.harness.spark_install import Spark
from tools.samples.runs import Application, Driver, event_logs

RUNS_PER_JVM = 12
SETTINGS = {
    "spark.driver.memory": "2g",
    "spark.executor.metrics.pollingInterval": "1s",
    "spark.shuffle.io.maxRetries": "0",
}


@dataclass(frozen=True)
class Trial:
    """One run of a scenario. The job's source says what a change may be."""

    name: str
    scenario: str
    changes: tuple[str, ...] = ()


def run_batch(spark: Spark, batch: list[Trial], directory: Path, driver_for: Callable[[str], Driver]) -> None:
    """Writes NAME.zstd for each trial. The driver gets a file with a line for each, and the first one's heap."""
    print(f"running {', '.join(trial.name for trial in batch)}", file=sys.stderr, flush=True)
    heap = dict(change.split("=") for change in batch[0].changes if change.startswith("spark.driver.memory="))
    with tempfile.NamedTemporaryFile("w") as plan:
        plan.writelines("\t".join([trial.name, trial.scenario, *trial.changes]) + "\n" for trial in batch)
        plan.flush()
        application = Application("trials", "trials", "local", driver_for(plan.name), SETTINGS | heap)
        logs = event_logs(spark, application, id_for=str)
    for name, lines in logs.items():
        with contextlib.closing(Zstd(directory / f"{name}.zstd")) as log:
            log.write("".join(f"{line}\n" for line in lines).encode())
