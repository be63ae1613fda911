"""Makes the logs in tests/fixtures/faults/ with Spark: KIND.zstd has that fault, and KIND-healthy.zstd is its twin.

A second scenario of one kind is named KIND-VARIANT.
Run it on an idle machine, or the twins may have findings of their own.
"""

from __future__ import annotations

import argparse
import contextlib
import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

from tests.harness.encoders import Zstd
from tests.harness.spark_install import Spark, UnavailableError, find_spark
from tools.samples.logs import JOBS, ROOT
from tools.samples.runs import Application, compiled_job, event_logs, python_job

FIXTURES = ROOT / "tests/fixtures/faults"
SOURCE = JOBS / "faults.scala"
RUNS_PER_JVM = 12
SETTINGS = {
    "spark.driver.memory": "2g",
    "spark.executor.metrics.pollingInterval": "1s",
    "spark.shuffle.io.maxRetries": "0",
}


@dataclass(frozen=True)
class Trial:
    """One run of a scenario. faults.scala says what a change may be."""

    name: str
    scenario: str
    changes: tuple[str, ...] = ()


def run_trials(spark: Spark, trials: list[Trial], directory: Path) -> None:
    in_python = [trial for trial in trials if trial.scenario == "pythonUdf"]
    in_scala = [trial for trial in trials if trial not in in_python]
    batches = [in_scala[first : first + RUNS_PER_JVM] for first in range(0, len(in_scala), RUNS_PER_JVM)]
    for batch in filter(None, [*batches, in_python]):
        print(f"running {', '.join(trial.name for trial in batch)}", file=sys.stderr, flush=True)
        with tempfile.NamedTemporaryFile("w") as plan:
            plan.writelines("\t".join([trial.name, trial.scenario, *trial.changes]) + "\n" for trial in batch)
            plan.flush()
            driver = compiled_job([SOURCE, JOBS / "queue.scala"], "Faults", plan.name)
            if batch is in_python:
                driver = python_job(JOBS / "python_udf.py", plan.name)
            logs = event_logs(spark, Application("faults", "faults", "local", driver, SETTINGS), id_for=str)
        for name, lines in logs.items():
            with contextlib.closing(Zstd(directory / f"{name}.zstd")) as log:
                log.write("".join(f"{line}\n" for line in lines).encode())


def chosen_scenarios(parser: argparse.ArgumentParser) -> tuple[argparse.Namespace, Spark]:
    known = [*re.findall(r'"([\w-]+)" ->\s+Scenario', SOURCE.read_text()), "pythonUdf"]
    parser.add_argument("scenarios", nargs="*", metavar="KIND", help=f"any of {', '.join(known)} (default: all)")
    options = parser.parse_args()
    options.scenarios = options.scenarios or known
    if unknown := [name for name in options.scenarios if name not in known]:
        parser.error(f"no such kind: {unknown[0]}")
    try:
        return options, find_spark(install=True)
    except UnavailableError as error:
        sys.exit(str(error))


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples.faults", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    options, spark = chosen_scenarios(parser)
    pairs = [(Trial(name, name), Trial(f"{name}-healthy", name, ("healthy",))) for name in options.scenarios]
    run_trials(spark, [trial for pair in pairs for trial in pair], FIXTURES)


if __name__ == "__main__":
    main()
