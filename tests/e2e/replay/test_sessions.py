"""Sessions and operations of Spark Connect and of the Thrift server."""

from __future__ import annotations

import base64
import json
import os
import random
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest

from tests.harness.events import (
    REDACTED,
    START,
    App,
    Log,
    Replay,
    column,
    masked_sample_text,
    node,
    pick,
    sample_events,
)
from tests.harness.support import ROOT, SAMPLES, Serve, Server, events_named, run, write_log

CONNECT = "org.apache.spark.sql.connect.service.SparkListenerConnect"
THRIFT = "org.apache.spark.sql.hive.thriftserver.ui.SparkListenerThriftServer"
TWIN_SESSION = "22222222-2222-4222-8222-222222222222"
TWIN_OPERATION = "33333333-3333-4333-8333-333333333333"
TIMES = "startTimestamp finishTimestamp closeTimestamp"


@pytest.fixture
def connect(samples: Server) -> App:
    return App(samples, "app-connect")


def start(log: Log, operation: str, user: str = "ann", session: str = "s", statement: str = "") -> str:
    """Returns its job tag."""
    tag = f"SparkConnect_OperationTag_User_{user}_Session_{session}_Operation_{operation}"
    names = {"operationId": operation, "userId": user, "sessionId": session}
    step(log, tag, "Started", statementText=statement, **names)
    return tag


def step(log: Log, tag: str, name: str, **more: Any) -> None:
    log.add(f"{CONNECT}Operation{name}", {"jobTag": tag, "eventTime": log.time, **more})


def base64url(text: str) -> str:
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def test_the_samples_sessions_are_those_of_its_events(connect: App) -> None:
    events = sample_events("app-connect.lzf")
    ends = {event["userId"]: event["eventTime"] for event in events_named(events, "SessionClosed")}
    operations = column(events_named(events, "OperationStarted"), "userId")
    last = events_named(events, "ApplicationEnd")[0]["Timestamp"]
    assert ends.keys() == {"tenant/alice", "bob"}
    assert connect("connect/sessions") == [
        {
            "sessionId": session,
            "userId": user,
            "startTimestamp": time,
            "finishTimestamp": ends.get(user, 0),
            "totalExecution": operations.count(user),
            "totalTime": ends.get(user, last) - time,
        }
        for session, user, time in (
            pick(one, "sessionId userId eventTime") for one in events_named(events, "SessionStarted")
        )
    ]


def test_the_samples_operations_are_those_of_its_events(connect: App) -> None:
    events, operations = sample_events("app-connect.lzf"), connect("connect/operations")
    jobs, queries = events_named(events, "JobStart"), events_named(events, "SQLExecutionStart")
    for operation, started in zip(operations, events_named(events, "OperationStarted"), strict=True):
        tag = started["jobTag"]
        steps = {one["Event"].removeprefix(f"{CONNECT}Operation"): one for one in events if one.get("jobTag") == tag}
        (ending,) = steps.keys() & {"Finished", "Failed", "Canceled"}
        begun, finished, closed = (steps[name]["eventTime"] for name in ("Started", ending, "Closed"))
        assert pick(operation, "jobTag operationId sessionId userId") == pick(
            started, "jobTag operationId sessionId userId"
        )
        assert pick(operation, TIMES) == (begun, finished, closed)
        assert pick(operation, "duration executionTime") == (closed - begun, finished - begun)
        assert pick(operation, "state outcome") == ("CLOSED", ending.lower())
        assert operation["sparkSessionTags"] == sorted(started["sparkSessionTags"])
        assert operation.get("producedRowCount") == steps[ending].get("producedRowCount")
        assert operation["detail"] == steps[ending].get("errorMessage", "")
        assert operation["statement"] == masked_sample_text(started["statementText"])
        assert operation["jobIds"] == [str(j["Job ID"]) for j in jobs if tag in j["Properties"]["spark.job.tags"]]
        assert operation["sqlExecIds"] == [str(query["executionId"]) for query in queries if tag in query["jobTags"]]
        assert connect(f"connect/operations/detail?jobTag={quote(tag)}") == operation
    assert any(ids != sorted(ids) for ids in column(operations, "jobIds")), "no list tells numbers' order from text's"
    assert [pick(one, "errorClass sqlText") for one in connect("connect/operations?outcome=FAILED")] == [
        ("TABLE_OR_VIEW_NOT_FOUND", "SELECT * FROM missing_table"),
        ("DIVIDE_BY_ZERO", "SELECT 1 / id FROM range(0, 2, 1, 1)"),
    ]


@pytest.mark.parametrize(
    ("route", "users"),
    [(f"sessions/{TWIN_SESSION}", ["bob", "carol"]), (f"operations/{TWIN_OPERATION}", ["tenant/alice", "bob"])],
)
def test_twins_get_a_409_until_one_is_picked(connect: App, route: str, users: list[str]) -> None:
    status, body = connect.refusal(f"connect/{route}")
    assert (status, column(json.loads(body)["candidates"], "userId")) == (409, users)
    for user in users:
        for spelling in user, quote(user, safe=""), base64url(user):
            assert connect(f"connect/{route}?userId={spelling}")["userId"] == user
    assert connect.refusal(f"connect/{route}?userId=nobody")[0] == 404


def test_twins_of_one_user_are_told_apart_by_session(replay: Replay) -> None:
    log = Log()
    for user, session in ("bob", "s1"), ("bob", "s2"), (base64url("bob"), "s1"), ("é?>", "s1"):
        start(log, "op", user, session)
    app = replay(log)
    assert app.refusal("connect/operations/op?userId=bob")[0] == 409
    assert app("connect/operations/op?sessionId=s2")["sessionId"] == "s2"
    assert app(f"connect/operations/op?userId={base64url('bob')}")["userId"] == base64url("bob")  # the plain name wins
    assert app(f"connect/operations/op?userId={base64url('é?>')}")["userId"] == "é?>"


@pytest.mark.parametrize(
    ("route", "status", "named"),
    [
        ("sessions/none", 404, "none"),
        ("operations/none", 404, "none"),
        (f"operations/detail?jobTag={TWIN_OPERATION}", 404, TWIN_OPERATION),
        ("operations/detail", 400, "jobTag"),
        ("operations?offset=-1", 400, "offset"),
        ("sessions?length=-2", 400, "length"),
        ("operations?outcome=CLOSED", 400, "outcome"),
    ],
)
def test_unknown_ids_and_bad_parameters_are_refused(connect: App, route: str, status: int, named: str) -> None:
    found, text = connect.refusal(f"connect/{route}")
    assert (found, named in text) == (status, True)


def test_the_outcome_outlasts_closing_and_a_late_job_reopens_nothing(replay: Replay) -> None:
    stories = {
        "Analyzed ReadyForExecution": ("READY", "running", 100),
        "Finished": ("FINISHED", "finished", 100),
        "Finished Closed Failed": ("CLOSED", "finished", 20),
        "Finished Failed Closed": ("CLOSED", "failed", 30),
        "Canceled Failed Closed": ("CLOSED", "canceled", 30),
        "Closed": ("CLOSED", "canceled", 10),
    }
    log = Log()
    step(log, "never started", "Closed")
    for number, story in enumerate(stories):
        log.now = 0
        tag = start(log, str(number))
        for name in story.split():
            log.now += 10
            step(log, tag, name)
        log.job(number, properties={"spark.job.tags": f"other,{tag}"})
    log.now = 100
    log.end()
    operations = replay(log)("connect/operations")
    assert [pick(one, "state outcome duration") for one in operations] == list(stories.values())
    assert column(operations, "jobIds") == [[str(number)] for number in range(len(stories))]
    assert pick(operations[0], TIMES) == (START, 0, 0)


def test_pages_of_many_operations_are_slices_of_the_filtered_start_order(replay: Replay) -> None:
    chance, log, made = random.Random(1), Log(), []
    for number in range(2000):
        log.now = 10 * number + chance.randrange(50)  # threads post their events a little out of order
        user, session, ending = chance.choice("ab"), chance.choice("xyz"), chance.choice(["Finished", "Failed"])
        step(log, start(log, str(number), user, session), ending)
        made.append((log.now, number, {"userId": user, "sessionId": session, "outcome": ending.lower()}))
    app = replay(log)
    assert len(app("connect/operations")) == 100
    pages = [(0, -1), (1, 2147483647), (255, 2), (256, 256), (1999, 5), (2000, 5), (2**40, 5), (3, 0)]
    for used in range(8):
        terms = dict(term for bit, term in enumerate(made[0][2].items()) if used >> bit & 1)
        ids = [str(number) for _, number, own in sorted(made) if terms.items() <= own.items()]
        for offset, length in pages:
            query = "&".join(f"{key}={value}" for key, value in {**terms, "offset": offset, "length": length}.items())
            expected = ids[offset:] if length < 0 else ids[offset : offset + length]
            assert column(app(f"connect/operations?{query}"), "operationId") == expected, query


def test_a_secret_in_a_statement_shows_on_no_route_of_ours(replay: Replay) -> None:
    log = Log()
    tag = start(log, "op", statement='sql {\n  query: "SET my.password=hunter2"\n}\n')
    log.query(0, node("Set hunter2") | {"nodeName": "Set"}, description="hunter2", details="hunter2", jobTags=[tag])
    log.job(0, sql=0, properties={"spark.job.tags": tag})
    log.end_job(0, "hunter2")
    log.end_query(0, "[BAD_VALUE] hunter2")
    step(log, tag, "Failed", errorMessage="[BAD_VALUE] hunter2")
    app = replay(log)
    assert pick(app("connect/operations/op"), "sqlText detail") == (
        f"SET my.password={REDACTED}",
        f"[BAD_VALUE] {REDACTED}",
    )
    assert pick(app("sql/0/detail"), "callSite errorClass") == (REDACTED, "BAD_VALUE")
    assert "hunter2" not in json.dumps([app("connect/operations"), app("sql/0/detail"), app("jobs/0/detail")])


def test_the_routes_work_under_an_attempt_and_from_get(serve: Serve, logs: Path) -> None:
    log = Log()
    log.events[1]["App Attempt ID"] = "2"
    start(log, "op")
    log.query(0)
    path = write_log(logs / "app-made_2", log.events)
    app = App(serve(logs), "app-made/2")
    assert app("connect/operations/op")["userId"] == "ann"
    for route in "connect/operations/op", "thrift/sessions", "streaming-queries", "sql/0/detail":
        assert json.loads(run("get", path, route).stdout) == app(route)


def test_a_store_of_version_1_is_rebuilt_and_then_serves_connect(
    serve: Serve, logs: Path, store: Path, connect: App
) -> None:
    os.utime(shutil.copy(SAMPLES / "app-connect.lzf", logs), (1_800_000_000, 1_800_000_000))  # as when it was written
    assert run("reindex", logs, "--store", store).returncode == 0
    (directory,) = store.glob("stores/app-connect.*")
    for pattern in "*.sst", "MANIFEST-*":
        for file in directory.glob(pattern):
            file.unlink()
    shutil.copytree(ROOT / "tests/fixtures/store-version-1", directory, dirs_exist_ok=True)
    app = App(serve(logs), "app-connect")
    for route in "connect/sessions", "connect/operations?outcome=failed":
        assert app(route) == connect(route) != []
    assert "has version 1, not " in app.server.log()


def test_thrift_has_the_values_behind_sparks_tab(samples: Server) -> None:
    app = App(samples, "app-thrift")
    recorded = json.loads((ROOT / "tests/fixtures/spark/thrift-tab.json").read_text())
    shared = "sessionId ip startTimestamp finishTimestamp totalExecution"
    sessions = [pick(one, f"{shared} userId") for one in app("thrift/sessions")]
    assert sessions == [pick(one, f"{shared} userName") for one in recorded["store"]["sessions"]]
    shared, cells = f"sessionId groupId statement detail {TIMES}", reversed(recorded["tab"]["statements"])
    for ours, sparks, row in zip(app("thrift/operations"), recorded["store"]["statements"], cells, strict=True):
        assert pick(ours, f"{shared} operationId userId jobIds") == pick(sparks, f"{shared} execId userName jobId")
        assert ours.get("executionPlan", "") == sparks["executePlan"]
        for key, title in ("duration", "Duration"), ("executionTime", "Execution Time"):
            assert f"{ours[key] // 1000} seconds {ours[key] % 1000} ms".removeprefix("0 seconds ") == row[title]
        assert ours["state"] == row["State"]
        assert pick(ours, "outcome errorClass") == (("failed", row["Detail"]) if ours["detail"] else ("finished", None))
        assert app(f"thrift/operations/{ours['operationId']}") == ours
    assert len(app("thrift/operations?userId=bob&outcome=failed")) == 2
    assert app("connect/operations") == []


def test_a_thrift_operation_can_time_out_and_hides_its_secrets(replay: Replay) -> None:
    log = Log()
    log.add(f"{THRIFT}SessionCreated", {"sessionId": "s", "userName": "ann", "ip": "10.0.0.1", "startTime": START})
    begun = {"sessionId": "s", "statement": "SET token=hunter2", "groupId": "g", "startTime": START, "userName": "ann"}
    log.add(f"{THRIFT}OperationStart", {"id": "op", **begun})
    log.add(f"{THRIFT}OperationParsed", {"id": "op", "executionPlan": "Set hunter2"})
    log.add(f"{THRIFT}OperationTimeout", {"id": "op", "finishTime": START + 30})
    app = replay(log)
    operation = app("thrift/operations/op")
    assert pick(operation, "state outcome executionTime") == ("TIMEDOUT", "canceled", 30)
    assert "hunter2" not in json.dumps(operation)
    assert pick(app("thrift/sessions/s"), "finishTimestamp totalExecution totalTime") == (0, 1, 30)
