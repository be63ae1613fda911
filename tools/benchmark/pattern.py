"""The real log that the generator multiplies. `python3 -m tools.benchmark.pattern` makes it anew with Spark."""

from __future__ import annotations

import json
import lzma
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests.harness.spark_install import find_spark
from tools.samples.runs import Application, event_log, python_job
from tools.samples.scrub import KEPT_PROPERTIES

Event = dict[str, Any]

FILE = Path(__file__).resolve().with_name("pattern.jsonl.xz")
APPLICATION_ID = "app-pattern"
# The sections of pattern_job.py in order, each with the event that ends it.
SECTIONS = {"join": "SQLExecutionEnd", "star": "SQLExecutionEnd", "chain": "JobEnd", "single": "JobEnd"}


@dataclass(frozen=True)
class Pattern:
    opening: list[Event]
    executor: list[Event]
    sections: dict[str, list[Event]]
    closing: Event


def is_a(event: Event, *kinds: str) -> bool:
    return str(event["Event"]).endswith(kinds)


def load() -> Pattern:
    with lzma.open(FILE, "rt", encoding="utf-8") as lines:
        events: list[Event] = [json.loads(line) for line in lines]
    executor = [event for event in events if _joining_executor(event) == "0"]
    rest = (event for event in events if _joining_executor(event) in (None, "driver"))

    def through(kind: str) -> list[Event]:
        taken = [next(rest)]
        while not is_a(taken[-1], kind):
            taken.append(next(rest))
        return taken

    opening = through("ApplicationStart")
    return Pattern(opening, executor, {name: through(last) for name, last in SECTIONS.items()}, events[-1])


def _joining_executor(event: Event) -> str | None:
    if not is_a(event, "ExecutorAdded", "BlockManagerAdded"):
        return None
    return str(event.get("Block Manager ID", event)["Executor ID"])


def main() -> None:
    settings = {"spark.sql.autoBroadcastJoinThreshold": "-1", "spark.sql.adaptive.coalescePartitions.enabled": "false"}
    job = python_job(FILE.with_name("pattern_job.py"))
    application = Application(APPLICATION_ID, "Benchmark", "local-cluster[2,1,1024]", job, settings)
    # Hadoop's properties and the class path stay whole: they are most of what a listing has to read.
    lines = event_log(
        find_spark(install=True), application, {"System Properties": KEPT_PROPERTIES["System Properties"]}
    )
    FILE.write_bytes(lzma.compress("".join(line + "\n" for line in lines).encode(), preset=9))


if __name__ == "__main__":
    main()
