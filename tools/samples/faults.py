"""Makes the logs in tests/fixtures/faults/ with Spark: KIND.zstd has that fault, and KIND-healthy.zstd is its twin.

Run it on an idle machine, or the twins may have findings of their own.
"""

from __future__ import annotations

import argparse
import contextlib
import re
import sys

from tests.harness.encoders import Zstd
from tests.harness.spark_install import Spark, UnavailableError, find_spark
from tools.samples.logs import JOBS, ROOT
from tools.samples.runs import Application, compiled_job, event_logs

FIXTURES = ROOT / "tests/fixtures/faults"
SOURCE = JOBS / "faults.scala"
KINDS_PER_JVM = 6
SETTINGS = {
    "spark.driver.memory": "2g",
    "spark.executor.metrics.pollingInterval": "1s",
    "spark.shuffle.io.maxRetries": "0",
}


def make(spark: Spark, kinds: list[str]) -> None:
    application = Application("faults", "faults", "local", compiled_job(SOURCE, "Faults", *kinds), SETTINGS)
    FIXTURES.mkdir(exist_ok=True)
    for name, lines in event_logs(spark, application, id_for=str).items():
        with contextlib.closing(Zstd(FIXTURES / f"{name}.zstd")) as log:
            log.write("".join(f"{line}\n" for line in lines).encode())


def main() -> None:
    kinds = re.findall(r'"(\w+)" ->\s+Scenario', SOURCE.read_text())
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples.faults", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"any of {', '.join(kinds)} (default: all)")
    chosen = parser.parse_args().kinds or kinds
    if unknown := [kind for kind in chosen if kind not in kinds]:
        parser.error(f"no such kind: {unknown[0]}")
    try:
        spark = find_spark(install=True)
    except UnavailableError as error:
        sys.exit(str(error))
    for first in range(0, len(chosen), KINDS_PER_JVM):
        batch = chosen[first : first + KINDS_PER_JVM]
        print(f"running {', '.join(batch)}", flush=True)
        make(spark, batch)


if __name__ == "__main__":
    main()
