"""The data source in a real PySpark."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness.events import App, Replay
from tests.harness.exports import milliseconds, running_tasks_log
from tests.harness.feed import Feed
from tests.harness.runs import QUICK_SCANS, put_run
from tests.harness.spark_install import Spark
from tests.harness.support import ROOT, Serve, Server, wait_until

pytestmark = pytest.mark.spark

PACKAGE = ROOT / "tools/python"
Session = Callable[..., Any]


@pytest.fixture(scope="module")
def session(spark: Spark, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Session]:
    """session(name, **arguments) calls a function of spark_session.py."""
    ours, theirs = os.pipe()
    command = [spark.python, Path(__file__).with_name("spark_session.py"), PACKAGE, str(theirs)]
    home = tmp_path_factory.mktemp("spark")
    with (
        subprocess.Popen(command, env=spark.environment(), cwd=home, stdin=subprocess.PIPE, pass_fds=[theirs]) as child,
        os.fdopen(ours) as answers,
    ):
        os.close(theirs)

        def call(name: str, **arguments: Any) -> Any:
            assert child.stdin
            child.stdin.write(json.dumps([name, arguments]).encode() + b"\n")
            child.stdin.flush()
            return json.loads(answers.readline())

        yield call


def url_of(server: Server) -> str:
    return f"http://127.0.0.1:{server.port}"


def test_a_batch_read_has_a_partition_for_each_application(session: Session, samples: Server) -> None:
    columns = ["appId", "taskId", "unix_millis(launchTime)", "taskMetrics.shuffleReadMetrics.recordsRead"]
    found = session("read", options={"url": url_of(samples)}, columns=[*columns, "executorLogs['stderr']"])
    assert found.get("rows") == [
        [
            partition,
            app_id,
            task["taskId"],
            milliseconds(task["launchTime"]),
            task.get("taskMetrics", {}).get("shuffleReadMetrics", {}).get("recordsRead"),
            task["executorLogs"].get("stderr"),
        ]
        for partition, app_id in enumerate(samples.listed())
        for task in App(samples, app_id)("tasks")
    ], found.get("error")
    assert (found["types"]["launchTime"], found["types"]["executorLogs"]) == ("timestamp", "map<string,string>")


def test_times_arrive_from_within_lists_and_maps(session: Session, samples: Server) -> None:
    options = {"url": url_of(samples), "resource": "stages/0", "applications": "app-tiny,gone", "ignoreMissing": "true"}
    (stage,) = App(samples, "app-tiny")("stages/0")
    found = session("read", options=options, columns=["unix_millis(tasks['1'].launchTime)"])
    assert found.get("rows") == [[0, milliseconds(stage["tasks"]["1"]["launchTime"])]], found

    options = {"url": url_of(samples), "resource": "applications"}
    found = session("read", options=options, columns=["id", "unix_millis(attempts[0].startTime)"])
    assert found["rows"] == [
        [0, app["id"], app["attempts"][0]["startTimeEpoch"]] for app in samples.json("applications")
    ]


def test_attempts_share_a_partition_and_pages_are_read_whole(session: Session, serve: Serve, logs: Path) -> None:
    for attempt in "1", "2":
        put_run(logs, "app/é 1", file=f"app_{attempt}", attempt=attempt, jobs=[None] * 120)
    options = {"url": url_of(serve(logs)), "resource": "jobs/summaries"}
    rows = session("read", options=options, columns=["appId", "appAttemptId", "jobId"])["rows"]
    assert sorted(rows) == [[0, "app/é 1", attempt, job] for attempt in "12" for job in range(120)]
    nothing = session("read", options={**options, "status": "running"}, columns=["jobId"])
    assert (nothing["rows"], nothing["types"]["jobId"]) == ([], "bigint")


def test_a_given_schema_picks_and_casts_columns(session: Session, samples: Server) -> None:
    options = {"url": url_of(samples), "applications": "app-tiny", "resource": "tasks?length=1"}
    found = session("read", options=options, columns=["*"], schema="taskMetrics struct<resultSize: int>, taskId string")
    (task,) = App(samples, "app-tiny")("tasks?length=1")
    assert found.get("rows") == [[0, [task["taskMetrics"]["resultSize"]], "0"]], found


def test_errors_reach_the_user(session: Session, samples: Server) -> None:
    for options, words in [
        ({"resource": "overview"}, 'cannot read the resource "overview"'),
        ({"resource": "stages/99", "applications": "app-tiny"}, 'unknown stage: 99. The option "ignoreMissing"'),
    ]:
        assert words in session("read", options={"url": url_of(samples), **options}, columns=[])["error"]


def test_an_answer_that_breaks_off_fails_the_read(session: Session, replay: Replay) -> None:
    server = replay(running_tasks_log(100_001, 5000)).server
    options = {"url": url_of(server), "resource": "stages?details=true&taskStatus=running"}
    assert "broke off" in session("read", options=options, columns=["stageId"])["error"]


def test_a_stream_restarts_from_its_checkpoint(session: Session, serve: Serve, logs: Path, tmp_path: Path) -> None:
    feed = Feed(serve(logs, *QUICK_SCANS), logs)

    def run(**more: Any) -> list[tuple[int, list[int]]]:
        options = {"url": url_of(feed.server), "resource": "jobs", "maxApplicationsPerTrigger": "2"}
        columns = ["int(substr(appId, 5))"]
        batches = session("stream", options=options, columns=columns, checkpoint=str(tmp_path / "checkpoint"), **more)
        assert isinstance(batches, list), batches
        return [(number, [app for (app,) in rows]) for number, rows in batches]

    feed.grow(5)
    assert run() == [(0, [0, 1]), (1, [2, 3]), (2, [4])]
    feed.grow(3)
    feed.server.stop()
    feed.server = serve(logs, *QUICK_SCANS)
    assert run(failing_batch=4) == [(3, [5, 6]), (4, [7])]
    feed.grow(3)
    (logs / "app-0009").unlink()
    wait_until(lambda: "app-0009" not in feed.server.listed())
    # The batch that failed runs again as it was, though there is more by now.
    assert run() == [(4, [7]), (5, [8]), (6, [10])]


def test_a_stream_of_the_feed_itself_starts_at_the_latest(
    session: Session, serve: Serve, logs: Path, tmp_path: Path
) -> None:
    feed = Feed(serve(logs, *QUICK_SCANS), logs)
    options = {"url": url_of(feed.server), "resource": "feed", "startingOffset": "latest"}
    arguments = {"options": options, "columns": ["id", "run.outcome"], "checkpoint": str(tmp_path / "checkpoint")}
    feed.grow(2)
    assert session("stream", **arguments, failing_batch=0) == [[0, []]]
    feed.grow(1)
    assert session("stream", **arguments) == [[0, []], [1, [["app-0002", "succeeded"]]]]
    feed.grow(2)
    assert session("stream", **arguments, available_now=True) == [
        [2, [["app-0003", "succeeded"], ["app-0004", "succeeded"]]]
    ]


AS_IN_4_2 = """
import abc, dataclasses, inspect, sys, types
import pyspark.sql.streaming

engine = sys.modules["pyspark.sql.streaming.datasource"] = types.ModuleType("datasource")
engine.ReadLimit = type("ReadLimit", (), {})
for name, fields in dict(
    ReadAllAvailable=[], ReadMinRows=["min_rows"], ReadMaxRows=["max_rows"],
    ReadMaxFiles=["max_files"], ReadMaxBytes=["max_bytes"],
).items():
    setattr(engine, name, dataclasses.make_dataclass(name, fields, bases=(engine.ReadLimit,)))
engine.SupportsTriggerAvailableNow = abc.ABCMeta(
    "SupportsTriggerAvailableNow", (abc.ABC,), {"prepareForTriggerAvailableNow": abc.abstractmethod(lambda self: None)}
)

from afterglow_spark.source import AfterglowDataSource

source = AfterglowDataSource({"url": sys.argv[1], "resource": "jobs", "maxApplicationsPerTrigger": "1"})
reader = source.streamReader(source.schema())
assert isinstance(reader, engine.SupportsTriggerAvailableNow)
assert list(inspect.signature(reader.latestOffset).parameters) == ["start", "limit"]
reader.prepareForTriggerAvailableNow()
start = reader.initialOffset()
assert reader.getDefaultReadLimit() == engine.ReadMaxFiles(1)
for limit in reader.getDefaultReadLimit(), engine.ReadMaxRows(2), engine.ReadAllAvailable():
    end = reader.latestOffset(start, limit)
    print(*(batch["appId"][0] for part in reader.partitions(start, end) for batch in reader.read(part)))
    reader.commit(end)
    start = end
assert reader.latestOffset(start, engine.ReadAllAvailable()) == start == reader.reportLatestOffset()
"""


def test_the_reader_takes_the_types_of_pyspark_4_2(spark: Spark, serve: Serve, logs: Path) -> None:
    """conda-forge has no 4.2, so its module of limits is put into 4.1, and the reader is called as its engine would."""
    feed = Feed(serve(logs, *QUICK_SCANS), logs)
    feed.grow(6)
    command = [spark.python, "-c", AS_IN_4_2, url_of(feed.server)]
    shown = subprocess.run(command, env=spark.environment(), cwd=PACKAGE, stdout=subprocess.PIPE, check=True).stdout
    assert shown.decode().splitlines() == ["app-0000", "app-0001 app-0002", "app-0003 app-0004 app-0005"]
