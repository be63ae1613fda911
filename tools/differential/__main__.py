"""Runs random Spark programs and keeps their event logs, for holding afterglow's answers against Spark's.

A seed fixes a program. Every tenth runs on a cluster of two workers, and the log of every seventh is cut at a random
event, as if its driver had been killed there.
"""

from __future__ import annotations

import argparse
import random
import re
import sys
import tempfile
from pathlib import Path

from tests.harness.spark_install import Spark, UnavailableError, find_spark
from tools.samples.runs import Run

PROGRAMS = Path(__file__).with_name("programs.scala").resolve()
CLUSTER_EVERY, CUT_EVERY = 10, 7
# The JVMs are short-lived, so they start faster without the optimising compiler.
JAVA_OPTIONS = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"


def run_to_end(run: Run, script: str, *arguments: str) -> None:
    with run.start(script, *arguments) as process:
        if status := process.wait():
            raise run.failure(f"{script} ended with status {status}")


def run_programs(spark: Spark, seeds: range, logs: Path) -> None:
    settings = {
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": logs.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        "spark.ui.enabled": "false",
        "spark.driver.extraJavaOptions": JAVA_OPTIONS,
        "spark.executor.extraJavaOptions": JAVA_OPTIONS,
    }
    options = [part for key, value in settings.items() for part in ("--conf", f"{key}={value}")]
    with tempfile.TemporaryDirectory() as scratch:
        run = Run(spark, Path(scratch), options)
        run_to_end(run, "spark-class", "scala.tools.nsc.Main", "-usejavacp", "-d", "programs.jar", str(PROGRAMS))
        for mode in ("local", "cluster"):
            if chosen := [str(seed) for seed in seeds if (seed % CLUSTER_EVERY == 0) == (mode == "cluster")]:
                program = ["--class", "org.apache.spark.deploy.RandomPrograms", "programs.jar", mode, *chosen]
                run_to_end(run, "spark-submit", *options, *program)


def cut_some(logs: Path) -> None:
    for log in sorted(logs.glob("[!.]*")):
        lines = log.read_text(encoding="utf-8").split("\n")
        start = next(number for number, line in enumerate(lines) if '"SparkListenerApplicationStart"' in line)
        seed = int(re.findall(r'"App Name":"program (\d+)"', lines[start])[0])
        if seed % CUT_EVERY == 0:
            kept = lines[: random.Random(seed).randrange(start + 1, len(lines))]
            log.with_name(f"{log.name}.inprogress").write_text("\n".join([*kept, ""]), encoding="utf-8")
            log.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(
        "python3 -m tools.differential", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("logs", type=Path, help="a new directory for the logs")
    parser.add_argument("--first", type=int, default=1, metavar="SEED", help="the first seed (1)")
    parser.add_argument("--count", type=int, default=100, help="how many programs to run (100)")
    options = parser.parse_args()
    if options.logs.exists():
        parser.error(f"{options.logs} exists already")
    try:
        spark = find_spark(install=True)
    except UnavailableError as error:
        sys.exit(str(error))
    options.logs.mkdir(parents=True)
    run_programs(spark, range(options.first, options.first + options.count), options.logs.resolve())
    cut_some(options.logs)


if __name__ == "__main__":
    main()
