"""Makes the logs in samples/ with Spark, then records its History Server's answers in tests/fixtures/spark/.

Ids, times and metrics differ from run to run, so a remade log may need its tests' values changed.
"""

from __future__ import annotations

import argparse
import sys

from tests.harness.spark_install import UnavailableError, find_spark
from tools.samples import answers, logs, thrift_tab

SAMPLES = logs.ROOT / "samples"
FIXTURES = logs.ROOT / "tests/fixtures/spark"


def main() -> None:
    samples = {sample.application.id: sample for sample in logs.all_samples()}
    parser = argparse.ArgumentParser(
        "python3 -m tools.samples", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    steps = [*samples, "answers"]
    parser.add_argument("steps", nargs="*", metavar="STEP", help=f"any of {', '.join(steps)} (default: all)")
    chosen = parser.parse_args().steps or steps
    if unknown := [step for step in chosen if step not in steps]:
        parser.error(f"no such step: {unknown[0]}")
    try:
        spark = find_spark(install=True)
    except UnavailableError as error:
        sys.exit(str(error))
    for name, sample in samples.items():
        if name in chosen:
            print(f"running {name}", flush=True)
            logs.make(spark, sample, SAMPLES)
    if "answers" in chosen:
        with answers.history_server(spark, SAMPLES, len(samples)) as server:
            count = answers.record(server, FIXTURES / "answers.jsonl.xz")
            thrift_tab.record(spark, server, SAMPLES, "app-thrift", FIXTURES / "thrift-tab.json")
        print(f"recorded {count} answers")


if __name__ == "__main__":
    main()
