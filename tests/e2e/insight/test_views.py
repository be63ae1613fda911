"""Overviews, summaries, graphs and search: what really happened, where Spark's routes say otherwise or nothing."""

from __future__ import annotations

import json
import re
from collections import Counter
from typing import Any

import pytest

from tests.harness.events import (
    REDACTED,
    SCHEDULER,
    START,
    App,
    Log,
    Replay,
    column,
    node,
    pick,
    sample_events,
    stage_info,
)
from tests.harness.failing import STREAM
from tests.harness.support import SAMPLE_IDS, Event, Server, events_named, log_bytes, wait_until

CONNECT = "org.apache.spark.sql.connect.service.SparkListenerConnect"
NO_TASKS = dict.fromkeys(("running", "succeeded", "failed", "killed", "resubmitted"), 0)


def failure(trace: str) -> Event:
    return {"Reason": "ExceptionFailure", "Class Name": "E", "Full Stack Trace": trace}


def ids(page: Any, key: str) -> list[Any]:
    return column(page["items"], key)


def counted(counts: dict[str, int]) -> dict[str, int]:
    return {name: count for name, count in counts.items() if count}


def test_the_overview_adds_up_a_samples_events(samples: Server) -> None:
    events, app = sample_events("app-connect.lzf"), App(samples, "app-connect")
    overview, ends = app("overview"), events_named(events, "TaskEnd")
    infos, metrics = column(ends, "Task Info"), [end["Task Metrics"] for end in ends if "Task Metrics" in end]
    task_time = sum(info["Finish Time"] - info["Launch Time"] for info in infos)
    assert overview["taskTime"] == sum(overview["timeSplit"].values()) == task_time
    assert overview["cpuTime"] == sum(column(metrics, "Executor CPU Time")) // 10**6
    assert overview["shuffleWriteBytes"] == sum(m["Shuffle Write Metrics"]["Shuffle Bytes Written"] for m in metrics)
    outcomes = Counter("killed" if i["Killed"] else "failed" if i["Failed"] else "succeeded" for i in infos)
    assert counted(overview["tasks"]) == outcomes
    job_ends = events_named(events, "JobEnd")
    results = Counter(end["Job Result"]["Result"].removeprefix("Job").upper() for end in job_ends)
    assert counted(overview["jobs"]) == results
    starts = {start["Job ID"]: start["Submission Time"] for start in events_named(events, "JobStart")}
    busy = {time for end in job_ends for time in range(starts[end["Job ID"]], end["Completion Time"])}
    assert overview["jobTime"] == len(busy)
    assert sum(overview["sqlExecutions"].values()) == len(events_named(events, "SQLExecutionStart"))
    assert sum(column(app("executors/work"), "taskTime")) == sum(column(app("pools"), "taskTime")) == task_time


@pytest.mark.parametrize("app_id", SAMPLE_IDS)
def test_a_whole_log_has_no_gaps_and_says_what_it_has(samples: Server, app_id: str) -> None:
    app = App(samples, app_id)
    assert counted(app("overview")["gaps"]) == {}
    contents = app("contents")
    for key, route in ("sql", "sql"), ("connect", "connect/sessions"), ("thrift", "thrift/sessions"):
        assert contents[key] == bool(app(route))
    assert contents["streaming"] == (app_id == "app-streaming")
    assert contents["blockUpdates"] or not app("storage/rdd")


def test_block_updates_are_told_from_an_empty_cache(replay: Replay, samples: Server) -> None:
    log = Log()
    block = {"Block Manager ID": {"Executor ID": "1", "Host": "h", "Port": 7}, "Block ID": "broadcast_0"}
    log.add("BlockUpdated", {"Block Updated Info": {**block, "Storage Level": {"Use Memory": True}}})
    app = replay(log)
    assert (app("storage/rdd"), app("contents")["blockUpdates"]) == ([], True)
    assert not App(samples, "app-tiny")("contents")["blockUpdates"]


def test_missing_events_show_as_gaps(replay: Replay) -> None:
    log = Log()
    stage = log.begin(3, number=2)
    log.task(stage, 0)
    del log.events[-2]
    log.task(stage, 1)
    log.start_task(stage, 2)
    log.complete(stage)
    log.end_job(1)
    log.end()
    gaps = replay(log_bytes(log.events[:3]) + b"{broken\n" + log_bytes(log.events[3:]))("overview")["gaps"]
    assert pick(gaps, "linesSkipped problems missingJobs missingTasks endsWithoutStart") == (1, 1, 2, 1, 2)
    assert gaps["neverEnded"] == 2  # the last task, and the job


def test_a_resubmission_is_neither_a_failure_nor_more_time(replay: Replay) -> None:
    log = Log()
    log.executor("1")
    stage = log.begin(1)
    first = log.start_task(stage, 0)
    log.now = 100
    log.end_task(first, run_time=80)
    log.end_task(first, {"Reason": "Resubmitted"}, run_time=80)
    again = log.start_task(stage, 0, "2")
    log.now = 130
    log.end_task(again, run_time=30)
    log.finish(stage)
    app = replay(log)
    assert app("jobs/0")["numFailedTasks"] == 1  # as Spark has it
    tasks = {**NO_TASKS, "succeeded": 2, "resubmitted": 1}
    assert pick(app("jobs/0/summary"), "tasks partitions donePartitions") == (tasks, 1, 1)
    for whole in app("overview"), app("stages/summaries")["items"][0], app("stages/0/0/profile"), app("pools")[0]:
        assert pick(whole, "tasks taskTime") == (tasks, 130)
    assert [pick(one, "executorId taskTime") for one in app("executors/work")] == [("1", 100), ("2", 30)]
    assert counted(app("overview")["timeSplit"]) == {"compute": 110, "schedulerDelay": 20}
    assert counted(app("overview")["gaps"]) == {}


def test_clocks_stop_at_the_end_of_the_log(replay: Replay) -> None:
    log = Log()
    log.executor("1")
    log.now = 10
    log.query(0)
    log.start_task(log.begin(1, sql=0), 0)
    log.now = 510
    log.end()
    app = replay(log)
    for kind in "jobs", "stages", "sql":
        assert ids(app(f"{kind}/summaries"), "duration") == [500]
    overview = app("overview")
    assert pick(overview, "duration jobTime coreTime usedCoreTime") == (510, 500, 4 * 510, 500)
    assert counted(overview["timeSplit"]) == {"unfinished": 500}


def test_a_stage_that_spark_overwrites_as_skipped_keeps_its_run(replay: Replay) -> None:
    log = Log()
    shared = log.begin(1)
    log.task(shared, 0, run_time=5)
    log.now = 40
    log.finish(shared)
    for job in 1, 2:
        own = {**stage_info(job), "Parent IDs": [0], "RDD Info": [{"RDD ID": job}]}
        log.job(job, stage_info(0), own)
        log.finish(log.submit(own))
    app = replay(log)
    assert app("stages/0/0")["status"] == "SKIPPED"
    for stage in app("stages/0/0/profile"), app("stages/summaries?order=asc")["items"][0]:
        assert pick(stage, "status duration donePartitions jobIds") == ("COMPLETE", 40, 1, [0])
    assert counted(app("overview")["stages"]) == {"COMPLETE": 3}
    assert ids(app("stages/summaries?jobId=0"), "status") == ["COMPLETE"]
    assert ids(app("stages/summaries?jobId=2"), "status") == ["COMPLETE", "SKIPPED"]
    graph = [pick(stage, "stageId status parentStageIds") for stage in app("jobs/2/graph")]
    assert graph == [(0, "SKIPPED", []), (2, "COMPLETE", [0])]


def test_a_jobs_graph_has_the_last_attempt_of_each_stage(samples: Server) -> None:
    app = App(samples, "app-failures")
    assert [pick(stage, "stageId attemptId") for stage in app("jobs/1/graph")] == [(1, 1), (2, 1)]
    assert ids(app("stages/summaries?jobId=1&order=asc"), "status") == ["COMPLETE", "COMPLETE", "FAILED", "COMPLETE"]
    assert app("stages/2/0/profile")["attemptIds"] == [0, 1]
    assert pick(app("jobs/1/summary"), "partitions donePartitions") == (8, 8)


def test_profiles_have_the_rdds_and_localities_of_a_samples_events(samples: Server) -> None:
    events, app = sample_events("app-connect.lzf"), App(samples, "app-connect")
    stages = column(events_named(events, "StageSubmitted"), "Stage Info")
    assert stages
    for stage in stages:
        profile = app(f"stages/{stage['Stage ID']}/0/profile")
        tasks = [
            start["Task Info"] for start in events_named(events, "TaskStart") if start["Stage ID"] == stage["Stage ID"]
        ]
        assert profile["localities"] == Counter(column(tasks, "Locality"))
        assert profile["parentStageIds"] == stage["Parent IDs"]
        if "fake-" in json.dumps(stage):
            continue
        assert [pick(rdd, "rddId name callSite parentIds scopes") for rdd in profile["rdds"]] == sorted(
            (
                *pick({k.replace(" ", ""): v for k, v in rdd.items()}, "RDDID Name Callsite ParentIDs"),
                [json.loads(rdd["Scope"])],
            )
            for rdd in stage["RDD Info"]
        )


def test_rdds_show_their_marks_and_nested_scopes(replay: Replay) -> None:
    outer, inner = {"id": "1", "name": 'say "é"'}, {"id": "2", "name": "map"}
    marks = {"Storage Level": {"Use Disk": True}, "Barrier": True, "DeterministicLevel": "INDETERMINATE"}
    rdds = [
        {"RDD ID": 0, "Scope": json.dumps({"parent": outer, "more": [1], **inner}), "Callsite": "here", **marks},
        {"RDD ID": 1, "Scope": '{"id":"3","name":"cut', "Callsite": "here"},
        {"RDD ID": 2, "Scope": '{"parent":' * 100},
    ]
    log = Log()
    log.job(0, {**stage_info(0), "RDD Info": rdds})
    (stage,) = replay(log)("jobs/0/graph")
    assert stage["status"] == "PENDING"
    assert [pick(rdd, "scopes callSite cached barrier indeterminate") for rdd in stage["rdds"]] == [
        ([outer, inner], "here", True, True, True),
        ([], "here", False, False, False),
        ([], "", False, False, False),
    ]


def test_errors_that_differ_in_numbers_are_one_group(replay: Replay) -> None:
    log = Log()
    stage = log.begin(4)
    for index, trace in enumerate(["disk full\n at a", "no route to 10.0.0.1\n at b", "no route to 10.0.0.22\n at c"]):
        log.task(stage, index, failure(trace))
    log.task(stage, 3, {"Reason": "TaskKilled"})
    groups = [pick(group, "count message taskId") for group in replay(log)("overview")["taskErrors"]]
    assert groups == [(2, "no route to 10.0.0.1", 1), (1, "disk full", 0)]


def test_a_python_error_is_shown_by_its_exception(replay: Replay) -> None:
    trace = 'PythonException: Traceback (most recent call last):\n  File "a.py"\n    f()\nValueError: no\n\n\tat B'
    log = Log()
    stage = log.begin(1)
    log.task(stage, 0, failure(trace))
    log.finish(stage, f"Job aborted: {trace}")
    log.end()
    app = replay(log)
    assert app("jobs/0/summary")["error"] == app("overview")["taskErrors"][0]["message"] == "ValueError: no"
    wait_until(lambda: app.server.json("search")["runs"][0]["cause"] == "ValueError: no")


def busy_log() -> Log:
    """Job, stage and query n run from 100 n for 10, 30, 20 and 40 ms. The third fails."""
    log = Log()
    log.executor("7", "rack-b")
    for number, (name, length) in enumerate([("delta", 10), ("alpha", 30), ("é" * 400, 20), ("bravo", 40)]):
        log.now = 100 * number
        error = "Out Of Luck\n\tat Loader.scala:12" if number == 2 else None
        settings = {
            "spark.job.description": name,
            "spark.jobGroup.id": f"g{number % 2}",
            "spark.job.tags": f"all,t{number}",
        }
        log.query(number, description=name, rootExecutionId=1 if number == 3 else number)
        log.job(number, stage_info(number), sql=number, properties=settings)
        stage = log.submit({**stage_info(number), "Details": f"Main.run\nJob{name[0]}.scala"})
        log.events[-1]["Properties"] = {**settings, "spark.scheduler.pool": "night" if number else "day"}
        task = log.start_task(stage, 0, "7")
        task["Task Info"]["Host"] = "rack-b"
        log.now += length
        log.end_task(task, failure(error) if error else None)
        log.finish(stage, error)
        log.end_query(number, error or "")
    return log


@pytest.mark.parametrize(("kind", "key"), [("jobs", "jobId"), ("stages", "stageId"), ("sql", "id")])
def test_lists_sort_filter_and_page(replay: Replay, kind: str, key: str) -> None:
    app = replay(busy_log())
    for query, total, expected in [
        ("", 4, [3, 2, 1, 0]),
        ("sortBy=duration&order=asc", 4, [0, 2, 1, 3]),
        ("sortBy=duration&offset=1&length=2", 4, [1, 2]),
        ("sortBy=name&order=asc", 4, [1, 3, 0, 2]),
        ("offset=9223372036854775807", 4, []),
        ("length=0", 4, []),
        ("status=failed", 1, [2]),
        ("text=of+luck", 1, [2]),
        ("text=ALPH", 1, [1]),
        (f"from={START + 130}&to={START + 299}", 2, [2, 1]),
    ]:
        page = app(f"{kind}/summaries?{query}")
        assert (page["total"], ids(page, key)) == (total, expected), query
    (failed,) = app(f"{kind}/summaries?status=failed")["items"]
    assert pick(failed, "error description") == ("Out Of Luck", "é" * 250)


def test_lists_have_filters_of_their_own(replay: Replay) -> None:
    app = replay(busy_log())
    assert ids(app("jobs/summaries?group=g1"), "jobId") == [3, 1]
    assert ids(app("jobs/summaries?tag=t2"), "jobId") == ids(app("jobs/summaries?sqlExecutionId=2"), "jobId") == [2]
    assert ids(app("stages/summaries?pool=night&sortBy=taskTime"), "stageId") == [3, 1, 2]
    assert ids(app("sql/summaries?roots=true"), "childExecutionIds") == [[], [3], []]
    assert ids(app("sql/summaries?rootExecutionId=1"), "id") == [3]
    assert pick(app("sql/2/summary"), "description failedJobIds") == ("é" * 400, [2])
    pools = [(pool["name"], counted(pool["stages"]), pool["taskTime"]) for pool in app("pools")]
    assert pools == [("day", {"COMPLETE": 1}, 10), ("night", {"COMPLETE": 2, "FAILED": 1}, 90)]


def test_search_finds_errors_ids_hosts_and_call_sites(replay: Replay) -> None:
    app = replay(busy_log())

    def found(query: str, keys: str = "kind field excerpt") -> list[tuple[Any, ...]]:
        return [pick(match, keys) for match in app(f"search?{query}")["items"]]

    assert found("text=loader.scala") == [
        (kind, "error", "at Loader.scala:12") for kind in ("task", "stage", "job", "sql")
    ]
    assert found("text=JobB.scala", "kind field stageId") == [("stage", "callSite", 3)]
    assert found("text=3", "kind field taskId stageId jobId sqlExecutionId") == [
        ("task", "id", 3, 3, None, None),
        ("stage", "id", None, 3, None, None),
        ("job", "id", None, None, 3, None),
        ("sql", "id", None, None, None, 3),
    ]
    assert found("text=rack-b&limit=1", "kind count executorId") == [("task", 1, None), ("executor", None, "7")]
    assert counted(app("search?text=rack-b&limit=1")["totals"]) == {"task": 4, "executor": 1}
    assert found("text=nowhere") == []


@pytest.mark.parametrize("service", ["connect", "thrift"])
def test_jobs_and_queries_show_their_operations_user_and_sql(samples: Server, service: str) -> None:
    app = App(samples, f"app-{service}")
    operations = [one for one in app(f"{service}/operations") if one["jobIds"] and one.get("sqlText")]
    assert operations
    for operation in operations:
        routes = [f"jobs/{job}" for job in operation["jobIds"]] + [f"sql/{query}" for query in operation["sqlExecIds"]]
        for summary in (app(f"{route}/summary") for route in routes):
            assert pick(summary, "user sqlText") == pick(operation, "userId sqlText")
            assert summary[f"{service}Operation"]["operationId"] == operation["operationId"]


def test_what_comes_of_a_secret_statement_is_neither_shown_nor_found(replay: Replay) -> None:
    log, tag = Log(), "SparkConnect_OperationTag_User_ann_Session_s_Operation_o"
    names = {"jobTag": tag, "eventTime": log.time, "operationId": "o", "userId": "ann", "sessionId": "s"}
    log.add(f"{CONNECT}OperationStarted", {**names, "statementText": 'sql {\n query: "SET password=hunter"\n}'})
    log.query(0, {**node("Set"), "simpleString": "hunter"}, description="hunter", details="hunter", jobTags=[tag])
    stage = {
        **stage_info(0),
        "Stage Name": "hunter",
        "Details": "hunter",
        "RDD Info": [{"RDD ID": 0, "Callsite": "hunter"}],
    }
    log.job(0, stage, sql=0, properties={"spark.job.tags": tag, "spark.job.description": "hunter"})
    submitted = log.submit(stage)
    log.task(submitted, 0, failure("bad hunter"))
    log.finish(submitted, "bad hunter")
    log.end_query(0, None)
    app = replay(log)
    for route in (
        "jobs/summaries",
        "stages/summaries",
        "sql/summaries",
        "jobs/0/graph",
        "stages/0/0/profile",
        "sql/0/dot",
        "search?text=0",
    ):
        text = app.server.get(f"applications/app-made/{route}").text
        assert REDACTED in text, route
        assert "hunter" not in text, route
    assert column(app("overview")["taskErrors"], "message") == [f"bad {REDACTED}"]
    assert app("search?text=hunter")["items"] == []
    assert app("jobs/summaries?text=hunter")["items"] == []


@pytest.mark.parametrize("lead", ["", "x " * 240], ids=["whole", "at the cut"])
def test_errors_in_one_line_have_their_secrets_masked(replay: Replay, lead: str) -> None:
    secret = "hush" * 10
    log = Log()
    log.add("EnvironmentUpdate", {"Spark Properties": {"spark.db.password": secret}})
    log.query(0)
    stage = log.begin(1, sql=0)
    log.task(stage, 0, failure(error := f"Refused: {lead}{secret} with token=hushed"))
    log.finish(stage, error)
    log.end_query(0, error)
    app = replay(log)
    profile = app("stages/0/0/profile")
    lines = [*column(app("overview")["taskErrors"] + profile["taskErrors"], "message"), profile["error"]]
    lines += [line for kind in ("jobs", "stages", "sql") for line in ids(app(f"{kind}/summaries"), "error")]
    lines += ids(app("search?text=refused"), "excerpt")
    assert lines == [f"Refused: {lead}{REDACTED} with token={REDACTED}"[:500]] * 10


def test_the_cause_that_a_stream_gives_the_overview_has_its_secrets_masked(replay: Replay) -> None:
    log, names = Log(), {"id": "query", "runId": "run"}
    log.add("EnvironmentUpdate", {"Spark Properties": {"spark.db.url": "pg://ann:hushed-up@db/sales"}})
    log.add(f"{STREAM}QueryStartedEvent", {**names, "timestamp": "2023-11-14T22:13:20.000Z"})
    log.add(f"{STREAM}QueryTerminatedEvent", {**names, "exception": "cannot log in with hushed-up"})
    log.end()
    assert replay(log)("overview")["cause"] == f"cannot log in with {REDACTED}"


def test_the_plan_as_dot_has_its_clusters_edges_and_metrics(replay: Replay) -> None:
    log = Log()
    log.query(0, node('Say "a\\b"\n', node("WholeStageCodegen (1)", node("Range", rows=(5, "sum")))))
    stage = log.begin(1, sql=0)
    log.task(stage, 0, updates={5: 1234})
    log.finish(stage)
    log.end_query(0)
    assert replay(log).server.get("applications/app-made/sql/0/dot").text.splitlines() == [
        "digraph plan {",
        "  node [shape=box];",
        r'  0 [label="Say \"a\\b\"" tooltip="Say \"a\\b\"\n in full"];',
        '  subgraph cluster1 { graph [label="WholeStageCodegen (1)" tooltip="WholeStageCodegen (1) in full"]; }',
        r'  2 [label="Range\nrows: 1,234" tooltip="Range in full"];',
        "  subgraph cluster1 { 2; }",
        "  2 -> 0;",
        "}",
    ]


def test_executor_events_have_losses_and_exclusions(replay: Replay) -> None:
    log = Log()
    log.executor("10", "far")
    log.executor("9", "near")
    log.begin(1)
    for name, body in [
        ("ExecutorExcludedForStage", {"executorId": "9", "taskFailures": 2, "stageId": 0, "stageAttemptId": 0}),
        ("NodeBlacklisted", {"hostId": "far", "executorFailures": 1}),
        ("NodeUnexcluded", {"hostId": "far"}),
    ]:
        log.now += 1
        log.add(SCHEDULER + name, {"time": log.time, **body})
    log.now += 1
    log.remove_executor("10")
    app = replay(log)
    assert [pick(one, "type executorId host stageId failures reason") for one in app("executors/events")["items"]] == [
        ("added", "9", "near", None, None, None),
        ("added", "10", "far", None, None, None),
        ("excluded", "9", None, 0, 2, None),
        ("excluded", None, "far", None, 1, None),
        ("unexcluded", None, "far", None, None, None),
        ("removed", "10", "far", None, None, "lost"),
    ]
    page = app(f"executors/events?type=excluded&type=removed&from={START + 2}&offset=1")
    assert (page["total"], ids(page, "type")) == (2, ["removed"])
    assert [pick(one, "executorId isExcludedForStage") for one in app("stages/0/0/profile")["executors"]] == [
        ("9", True)
    ]


@pytest.mark.parametrize(
    ("route", "status", "message"),
    [
        ("jobs/9/graph", 404, "unknown job: 9"),
        ("stages/summaries?jobId=9", 404, "unknown job: 9"),
        ("sql/9/dot", 404, "unknown query execution id: 9"),
        ("stages/0/9/tasks", 404, "unknown stage attempt: 0.9"),
        ("tasks/99", 404, "unknown task: 99"),
        ("search", 400, 'Missing parameter "text"'),
        ("jobs/summaries?length=10001", 400, '"length".*from 0 to 10000'),
        ("sql/summaries?sortBy=taskTime", 400, '"sortBy"'),
        ("cores?bins=0", 400, '"bins".*from 1 to 2000'),
        ("stages/0/0/timeline?lanes=501", 400, '"lanes"'),
    ],
)
def test_a_refusal_names_what_is_wrong(samples: Server, route: str, status: int, message: str) -> None:
    given, text = App(samples, "app-tiny").refusal(route)
    assert given == status
    assert re.search(message, text)
