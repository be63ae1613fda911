"""Makes the logs in tests/fixtures/faults/ with Spark: KIND.zstd has that fault, and KIND-healthy.zstd is its twin.

A second scenario of one kind is named KIND-VARIANT.
Run it on an idle machine, or the twins may have findings of their own.
"""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

from tests.harness.spark_install import Spark, UnavailableError, find_spark
from tools.samples.logs import JOBS, ROOT
from tools.samples.runs import Driver, compiled_job, python_job
from tools.samples.trials import RUNS_PER_JVM, Trial, run_batch

FIXTURES = ROOT / "tests/fixtures/faults"
SOURCE = JOBS / "faults.scala"


def run_trials(spark: Spark, trials: list[Trial], directory: Path) -> None:
    in_python = [trial for trial in trials if trial.scenario == "pythonUdf"]
    in_scala = [trial for trial in trials if trial not in in_python]
    batches = [in_scala[first : first + RUNS_PER_JVM] for first in range(0, len(in_scala), RUNS_PER_JVM)]
    for batch in filter(None, [*batches, in_python]):
        run_batch(spark, batch, directory, run_python if batch is in_python else run_scala)


def run_scala(plan: str) -> Driver:
    return compiled_job([SOURCE, JOBS / "queue.scala"], "Faults", plan)


def run_python(plan: str) -> Driver:
    return python_job(JOBS / "python_udf.py", plan)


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
