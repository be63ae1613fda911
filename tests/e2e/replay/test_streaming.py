"""Runs of Structured Streaming queries."""

from __future__ import annotations

import json
import subprocess
from typing import Any

import pytest

from tests.harness.events import App, Replay, column, pick, sample_events
from tests.harness.spark_install import Spark
from tests.harness.streaming import STREAM, report, started
from tests.harness.support import Event, Server, events_named

RUN = "streaming-queries/run"
RATES = "inputRowsPerSecond processedRowsPerSecond"


@pytest.fixture
def streaming(samples: Server) -> App:
    return App(samples, "app-streaming")


def events_by_run() -> dict[str, list[Event]]:
    """The sample's, with the class under `type`, and with what Spark's progress class computes."""
    runs: dict[str, list[Event]] = {}
    for event in sample_events("app-streaming.snappy"):
        if not event["Event"].startswith(STREAM):
            continue
        event["type"] = event.pop("Event").removeprefix(STREAM)
        if progress := event.get("progress"):
            event.update(id=progress["id"], runId=progress["runId"])
            for key in "numInputRows", *RATES.split():
                progress[key] = sum(column(progress["sources"], key))
            progress["observedMetrics"] = {
                name: dict(zip(column(row["schema"]["fields"], "name"), row["values"], strict=True))
                for name, row in progress["observedMetrics"].items()
            }
        runs.setdefault(event["runId"], []).append(event)
    return runs


def test_each_run_gives_back_the_events_of_the_log(streaming: App) -> None:
    logged = events_by_run()
    assert column(streaming("streaming-queries"), "runId") == list(logged)
    for run_id, events in logged.items():
        progress = [event["progress"] for event in events if "progress" in event]
        assert streaming(f"streaming-queries/{run_id}/progress") == progress
        for ours, sparks in zip(streaming(f"streaming-queries/{run_id}/events"), events, strict=True):
            drawn_out = {"errorClassOnException": "USER_RAISED_EXCEPTION"} if sparks.get("exception") else {}
            assert ours == sparks | drawn_out
        run = streaming(f"streaming-queries/{run_id}")
        assert run["startTime"] == events[0]["timestamp"].replace("Z", "GMT")
        assert run["idleCount"] == column(events, "type").count("QueryIdleEvent")
        assert run["numInputRows"] == sum(column(progress, "numInputRows"))


def test_restarts_are_separate_runs_with_true_batch_counts(streaming: App) -> None:
    runs = streaming("streaming-queries")
    assert [pick(run, "name status batchCount firstBatchId lastBatchId") for run in runs] == [
        ("page views", "stopped", 2, 0, 1),
        ("page views", "stopped", 2, 2, 3),
        (None, "stopped", 0, None, None),
        ("payments", "failed", 1, 0, 0),
    ]
    assert runs[0]["id"] == runs[1]["id"] != runs[2]["id"]
    assert streaming("streaming-queries?offset=1&length=2") == runs[1:3]
    assert streaming.refusal(f"streaming-queries/{runs[0]['id']}") == (404, f"unknown streaming run: {runs[0]['id']}")
    assert streaming.refusal(f"streaming-queries/{runs[0]['runId']}/batches/2") == (404, "unknown batch: 2")


def test_the_failed_batch_is_found_through_its_job(streaming: App) -> None:
    ends = events_named(sample_events("app-streaming.snappy"), "JobEnd")
    (job,) = (end["Job ID"] for end in ends if end["Job Result"]["Result"] == "JobFailed")
    *others, run = streaming("streaming-queries")
    assert column(others, "failedBatch") == [None] * 3
    assert run["errorClass"] == "USER_RAISED_EXCEPTION"
    assert pick(run["failedBatch"], "batchId jobIds progress") == (1, [job], None)
    detail = streaming(f"jobs/{job}/detail")
    assert detail["streamingBatch"] == {"id": run["id"], "runId": run["runId"], "batchId": 1}
    assert detail["sqlExecutionId"] in run["failedBatch"]["sqlExecutionIds"]


def test_a_job_with_a_group_of_its_own_still_belongs_to_its_batch(replay: Replay) -> None:
    log = started()
    batch = {"sql.streaming.queryId": "query", "streaming.sql.batchId": "4"}
    log.job(0, properties={"spark.jobGroup.id": "set in foreachBatch", **batch})
    assert replay(log)(f"{RUN}/batches/4")["jobIds"] == [0]


def test_odd_rates_and_observed_values_stay_valid_json(replay: Replay) -> None:
    log = started()
    odd = {"inputRowsPerSecond": "NaN", "processedRowsPerSecond": "Infinity"}
    row = {"values": [None, 0.5, "é", [1]], "schema": {"fields": [{"name": name} for name in "abcd"]}}
    report(log, 0, odd, {"inputRowsPerSecond": 1.5}, observedMetrics={"seen": row})
    report(log, 1, {"inputRowsPerSecond": float("nan"), "processedRowsPerSecond": float("-inf")})  # bare in the log
    first, second = replay(log)(f"{RUN}/progress")
    assert pick(first, RATES) == pick(first["sources"][0], RATES) == ("NaN", "Infinity")
    assert pick(second, RATES) == ("NaN", "-Infinity")
    assert first["observedMetrics"] == {"seen": {"a": None, "b": 0.5, "c": "é", "d": [1]}}


def test_every_batch_is_kept_and_an_old_sparks_idle_report_is_no_batch(replay: Replay) -> None:
    log = started()
    for batch in range(1500):
        report(log, batch, {"numInputRows": 2})
    report(log, 1500, phase="latestOffset")
    app = replay(log)
    assert pick(app(RUN), "batchCount lastBatchId progressCount numInputRows") == (1500, 1499, 1501, 3000)
    assert column(app(f"{RUN}/progress"), "batchId") == list(range(100))
    assert column(app(f"{RUN}/progress?offset=1&length=2147483647"), "batchId") == list(range(1, 1501))
    assert [event["progress"]["batchId"] for event in app(f"{RUN}/events?offset=1499&length=2")] == [1498, 1499]
    assert len(app(f"{RUN}/events?length=-1")) == 1502
    assert app(f"{RUN}/progress?offset=1501") == []
    assert app(f"{RUN}/batches/700")["progress"]["batchDuration"] == 5


@pytest.mark.parametrize(("has_end", "expected"), [(True, ("stopped", 15_000)), (False, ("running", 1005))])
def test_a_run_that_never_terminates_stops_with_the_log(replay: Replay, has_end: bool, expected: Any) -> None:
    log = started()
    log.now = 1000
    report(log, 0)
    log.now = 15_000
    if has_end:
        log.end()
    assert pick(replay(log)(RUN), "status duration terminated") == (*expected, False)


ROUND_TRIP = """
import json, sys
from pyspark.sql import Row
from pyspark.sql.streaming import listener

def plain(value):
    if isinstance(value, Row):
        return value.asDict()
    if isinstance(value, dict) and type(value) is dict:
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, set)):
        return [plain(item) for item in value]
    if type(value).__module__ == listener.__name__:
        names = (name for name, member in vars(type(value)).items() if isinstance(member, property))
        return {name: plain(getattr(value, name)) for name in names if name not in ("json", "prettyJson")}
    return value

parsed = [getattr(listener, event["type"]).fromJson(event) for event in json.load(sys.stdin)]
json.dump(plain(parsed), sys.stdout, default=str)
"""


@pytest.mark.spark
def test_pyspark_reads_every_event_with_the_values_of_the_log(streaming: App, spark: Spark) -> None:
    runs = events_by_run()
    ours = [event for run_id in runs for event in streaming(f"streaming-queries/{run_id}/events")]
    command = [str(spark.python), "-c", ROUND_TRIP]
    output = subprocess.check_output(command, input=json.dumps(ours), env=spark.environment(), text=True)
    logged = [event for events in runs.values() for event in events]
    for parsed, event in zip(json.loads(output), logged, strict=True):
        for source in event.get("progress", {}).get("sources", []):  # PySpark makes text of any offset
            source.update({key: str(value) for key, value in source.items() if key.endswith("Offset")})
        if event.get("exception"):
            event["errorClassOnException"] = "USER_RAISED_EXCEPTION"
        ignored = {"type", "id", "runId"} if "progress" in event else {"type"}
        assert parsed == {key: value for key, value in event.items() if key not in ignored}
    assert len(set(column(logged, "type"))) == 4
    assert {bool(event["exception"]) for event in logged if "exception" in event} == {True, False}
    assert {bool(event["progress"]["observedMetrics"]) for event in logged if "progress" in event} == {True, False}
