"""Logs of whole runs, told as a program would: queries and jobs, one after the other, with ids that count up."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from json import dumps
from pathlib import Path

from tests.harness.events import START, Log, node, stage_info
from tests.harness.support import Event, write_log

MIB = 1 << 20


@dataclass
class Stage:
    """It has one task. `scans` are the accumulators of the plan's operators that it runs."""

    operators: str = "Scan Exchange"
    duration: int = 1000
    name: str | None = None
    input_bytes: int = 0
    shuffle_bytes: int = 0
    spill: int = 0
    scans: Sequence[int] = field(default_factory=tuple)
    failure: str | None = None


def scan(table: str, accumulator: int = 0) -> Event:
    return {**node("Scan parquet", rows=(accumulator, "sum")), "simpleString": f"FileScan parquet {table}"}


class Run(Log):
    """It holds one executor with four cores from its start. `first_id` makes its ids drift from another run's."""

    def __init__(
        self,
        app_id: str,
        *,
        name: str = "report",
        user: str = "ann",
        start: int = 0,
        attempt: str | None = None,
        first_id: int = 0,
        settings: Mapping[str, str] | None = None,
        environment: Event | None = None,
    ) -> None:
        super().__init__()
        self.file = f"{app_id}_{attempt}" if attempt else app_id
        self.now = start
        self._queries, self._jobs, self._stages = (itertools.count(first_id) for _ in range(3))
        begun = self.events.pop()
        self.add("EnvironmentUpdate", {"Spark Properties": settings or {}, **(environment or {})})
        identity = {"App ID": app_id, "App Attempt ID": attempt, "App Name": name, "User": user}
        self.events.append({**begun, **identity, "Timestamp": START + start})
        self.executor("1")

    def _attempt(self, info: Event, stage: Stage) -> None:
        submitted = self.submit(info)
        task = self.start_task(submitted, 0)
        self.now += stage.duration
        reason = {"Reason": "ExceptionFailure", "Full Stack Trace": stage.failure} if stage.failure else None
        self.end_task(task, reason, stage.duration, dict.fromkeys(stage.scans, 1))
        self.events[-1]["Task Metrics"] |= {
            "Input Metrics": {"Bytes Read": stage.input_bytes},
            "Shuffle Write Metrics": {"Shuffle Bytes Written": stage.shuffle_bytes},
            "Disk Bytes Spilled": stage.spill,
        }
        self.complete(submitted, stage.failure)

    def action(self, site: str, *attempts: Stage, sql: int | None = None) -> Run:
        """A job of one stage."""
        job, stage = next(self._jobs), next(self._stages)
        rdds = [
            {"RDD ID": place, "Name": "MapPartitionsRDD", "Scope": dumps({"id": str(stage), "name": operator})}
            for place, operator in enumerate(attempts[0].operators.split())
        ]
        shape = {"Stage Name": attempts[0].name or site, "RDD Info": rdds}
        self.job(job, stage_info(stage) | shape, sql=sql)
        for number, attempt in enumerate(attempts):
            self._attempt(stage_info(stage, attempt=number) | shape, attempt)
        self.end_job(job, attempts[-1].failure)
        return self

    def sql(self, site: str, plan: Event, *stages: Stage, settings: Mapping[str, str] | None = None) -> Run:
        number = next(self._queries)
        self.query(number, plan, description=site, modifiedConfigs=settings or {})
        for stage in stages:
            self.action(site, stage, sql=number)
        self.end_query(number, (stages[-1].failure if stages else None) or "")
        return self

    def write(self, directory: Path) -> Path:
        """Ends it."""
        self.end()
        return write_log(directory / self.file, self.events)
