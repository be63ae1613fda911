"""Logs of a Structured Streaming query, written batch by batch."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

from tests.harness.events import Log
from tests.harness.support import Event

STREAM = "org.apache.spark.sql.streaming.StreamingQueryListener$"


def stamped(log: Log) -> Event:
    time = datetime.fromtimestamp(log.time / 1000, UTC).isoformat(timespec="milliseconds")
    return {"id": "query", "runId": "run", "timestamp": time.replace("+00:00", "Z")}


def started() -> Log:
    log = Log()
    log.add(f"{STREAM}QueryStartedEvent", stamped(log))
    return log


def report(log: Log, batch: int, *sources: Event, phase: str = "addBatch", **more: Any) -> None:
    progress = {**stamped(log), "batchId": batch, "durationMs": {phase: 1, "triggerExecution": 5}, "sources": sources}
    log.add(f"{STREAM}QueryProgressEvent", {"progress": {**progress, **more}})
