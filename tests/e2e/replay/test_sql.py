"""SQL executions: plans, metrics, the detail routes and the links between them."""

from __future__ import annotations

import json
import random
from typing import Any

import pytest

from tests.harness.events import REDACTED, SQL, App, Log, Replay, column, node, pick, stage_info
from tests.harness.support import SAMPLE_IDS, Server, log_bytes

FAILURE = {"Reason": "UnknownReason"}
SPREAD = "total (min, med, max (stageId: taskId))\n"
NUMBERS = "count total min median max"


def texts(app: App, execution: int = 0) -> dict[str, str]:
    return {one["name"]: one["value"] for shown in app(f"sql/{execution}")["nodes"] for one in shown["metrics"]}


def numbers(app: App, execution: int = 0) -> dict[str, Any]:
    return {one["name"]: one for shown in app(f"sql/{execution}/detail")["nodes"] for one in shown["metrics"]}


def graph(app: App) -> tuple[list[tuple[Any, ...]], list[tuple[Any, ...]]]:
    execution = app("sql/0")
    nodes = [pick(one, "nodeName wholeStageCodegenId") for one in reversed(execution["nodes"])]
    return nodes, [pick(edge, "fromId toId") for edge in execution["edges"]]


def test_a_plan_has_clusters_and_reuses_exchanges_and_subqueries(replay: Replay) -> None:
    exchange, subquery = node("Exchange", node("Scan ")), node("Subquery", node("Range"))
    inputs = node("InputAdapter", node("ShuffleQueryStage", exchange)), node("ReusedExchange", exchange), subquery
    log = Log()
    cluster = node("WholeStageCodegen (3)", node("Join", *inputs))
    log.query(0, node("Union", cluster, node("ReusedSubquery", subquery)))
    app = replay(log)
    nodes, edges = graph(app)
    names = ["Union", "WholeStageCodegen (3)", "Join", "Exchange", "Scan", "Subquery", "Range"]
    assert nodes == [(name, 3 if name == "Join" else None) for name in names]
    assert edges == [(2, 0), (3, 2), (4, 3), (3, 2), (5, 2), (6, 5), (5, 0)]
    assert column(app("sql/0/detail")["nodes"], "clusterNodeId") == [None, None, 1, None, None, None, None]
    assert pick(app("sql/0?details=false&planDescription=false"), "nodes edges planDescription") == ([], [], "")


def test_each_type_of_metric_is_given_as_sparks_text_and_as_numbers(replay: Replay) -> None:
    reports = {
        "sum": [1000, 0, 234],
        "size": [4096, -1, 1024],
        "timing": [1250, 10, 60_000],
        "nsTiming": [1_900_000, 1_900_000, 5_000_000],
        "average": [15, 0, 12345],
        "count": [1, 2, 3],
        "maximum": [5, 7000, 6],
        "minimum": [5, 4, 6],
        "vendorsOwn": [1, 1, 1],
        "v2Custom_com.example.Metric": [2, 3, 4],
    }
    log = Log()
    log.query(0, node("Scan", **{kind: (number, kind) for number, kind in enumerate([*reports, "unreported"])}))
    stage = log.begin(3, sql=0)
    for index in range(3):
        log.task(stage, index, updates={number: values[index] for number, values in enumerate(reports.values())})
    log.finish(stage)
    log.end_query(0)
    app = replay(log)
    assert texts(app) == {
        "sum": "1,234",
        "size": f"{SPREAD}5.0 KiB (1024.0 B, 4.0 KiB, 4.0 KiB (stage 0.0: task 0))",
        "timing": f"{SPREAD}1.0 m (10 ms, 1.3 s, 1.0 m (stage 0.0: task 2))",
        "nsTiming": f"{SPREAD}8 ms (1 ms, 1 ms, 5 ms (stage 0.0: task 2))",
        "average": "(min, med, max (stageId: taskId)):\n(1.5, 1,234.5, 1,234.5 (stage 0.0: task 2))",
        "count": "6",
        "maximum": "7,000",
        "minimum": "4",
        "vendorsOwn": "3",
        "v2Custom_com.example.Metric": "N/A",
    }
    found = numbers(app)
    assert pick(found["size"], f"unit {NUMBERS}") == ("bytes", 2, 5120, 1024, 4096, 4096)
    assert pick(found["nsTiming"], f"unit {NUMBERS}") == ("ns", 3, 8_800_000, 1_900_000, 1_900_000, 5_000_000)
    assert pick(found["average"], "min max") == (1.5, 1234.5)
    assert pick(found["timing"], "unit maxAt") == ("ms", {"stageId": 0, "stageAttemptId": 0, "taskId": 2})
    assert found["v2Custom_com.example.Metric"]["total"] == 9


def test_the_drivers_values_join_those_of_tasks_until_the_end(replay: Replay) -> None:
    log = Log()
    log.query(0, node("Scan", time=(1, "timing"), files=(2, "sum")))
    log.task(log.begin(2, sql=0), 0, updates={1: 5})  # the other task counts as 0
    log.add(f"{SQL}DriverAccumUpdates", {"executionId": 0, "accumUpdates": [[1, 9], [2, 3], [2, 4], [77, 1]]})
    log.end_query(0)
    log.add(f"{SQL}DriverAccumUpdates", {"executionId": 0, "accumUpdates": [[2, 100]]})
    app = replay(log)
    assert texts(app) == {"time": f"{SPREAD}14 ms (0 ms, 5 ms, 9 ms (driver))", "files": "7"}
    assert "maxAt" not in numbers(app)["time"]


def test_an_index_counts_once_however_often_it_ran(replay: Replay) -> None:
    log = Log()
    log.query(0, node("Scan", rows=(1, "sum"), time=(2, "timing")))
    stage = log.begin(3, sql=0)
    log.task(stage, 0, FAILURE, updates={1: 500, 2: 900})
    log.task(stage, 0, updates={1: 10, 2: 1})
    log.task(stage, 1, updates={1: 20, 2: 2})
    log.task(stage, 1, updates={1: 7000, 2: 999})  # a speculative copy, too late
    log.task(stage, 2, FAILURE, updates={1: 3, 2: 3})  # never succeeds, so this stands
    found = numbers(replay(log))
    assert pick(found["rows"], NUMBERS) == (3, 33, 3, 10, 20)
    assert pick(found["time"], NUMBERS) == (3, 6, 1, 2, 3)


def test_a_retried_stage_counts_only_its_latest_attempt(replay: Replay) -> None:
    log = Log()
    log.query(0, node("Scan", rows=(1, "sum")))
    first = log.begin(2, sql=0)
    log.task(first, 0, updates={1: 1000})
    straggler = log.start_task(first, 1)
    log.complete(first, "fetch failed")
    second = log.submit(stage_info(0, 2, attempt=1))
    log.end_task(straggler, updates={1: 2000})
    log.task(second, 0, updates={1: 1})
    log.task(second, 1, updates={1: 2})
    rows = numbers(replay(log))["rows"]
    assert pick(rows, "total maxAt") == (3, {"stageId": 0, "stageAttemptId": 1, "taskId": 3})


def test_the_median_of_a_large_stage_is_exact(replay: Replay) -> None:
    chance, tasks = random.Random(1), 12_000
    values = [[chance.randrange(1 << 40) * (chance.random() > zeros) for _ in range(tasks)] for zeros in (0, 0.3, 0.6)]
    log = Log()
    for execution in 0, 1:  # the second finds the spill file used and emptied
        log.query(execution, node("Scan", **{str(number): (number, "size") for number in range(3)}))
        stage = log.begin(tasks, sql=execution, number=execution)
        for index, reported in enumerate(zip(*values, strict=True)):
            log.task(stage, index, updates=dict(enumerate(reported)))
        log.finish(stage)
        log.end_query(execution)
    app = replay(log)
    expected = [(tasks, sum(one), min(one), sorted(one)[tasks // 2], max(one)) for one in values]
    for execution in 0, 1:
        assert [pick(metric, NUMBERS) for metric in numbers(app, execution).values()] == expected


def test_an_adaptive_update_replaces_the_plan_and_keeps_what_was_measured(replay: Replay) -> None:
    log = Log()
    log.query(0, node("SortMergeJoin", node("Scan", rows=(1, "sum")), sorted=(2, "sum")))
    log.task(log.begin(1, sql=0), 0, updates={1: 5, 2: 6})
    plan = {"physicalPlanDescription": "final", "sparkPlanInfo": node("Scan", rows=(1, "sum"), joined=(3, "sum"))}
    log.add(f"{SQL}SQLAdaptiveExecutionUpdate", {"executionId": 0, **plan})
    log.task(log.begin(1, sql=0, number=1), 0, updates={3: 7})
    log.end_query(0)
    app = replay(log)
    assert (graph(app), texts(app)) == (([("Scan", None)], []), {"rows": "5", "joined": "7"})
    assert app("sql/0")["planDescription"] == "final"
    assert column(app("sql/0/detail")["nodes"], "stageIds") == [[0, 1]]


def test_the_detail_has_the_error_settings_call_site_and_family(replay: Replay) -> None:
    log = Log()
    log.query(0, details="run at job.py:3", modifiedConfigs={"spark.sql.x": "1", "fs.secret": "hush"})
    for child in 1, 2:
        log.query(child, rootExecutionId=0)
    log.finish(log.begin(1, sql=1), "Job aborted: [OLD_STYLE] only the job says why")
    log.now = 25
    log.end_query(1, None)
    log.end_query(0, "[DIVIDE_BY_ZERO] Division by zero")
    log.now = 70
    log.end()
    app = replay(log)
    assert [pick(one, "status duration") for one in app("sql")] == [("FAILED", 25), ("FAILED", 25), ("RUNNING", 70)]
    root, child = app("sql/0/detail"), app("sql/1/detail")
    assert pick(root, "errorMessage errorClass") == ("[DIVIDE_BY_ZERO] Division by zero", "DIVIDE_BY_ZERO")
    assert pick(root, "callSite rootExecutionId childExecutionIds") == ("run at job.py:3", 0, [1, 2])
    assert root["modifiedConfigs"] == {"spark.sql.x": "1", "fs.secret": REDACTED}
    assert pick(child, "rootExecutionId jobIds errorClass") == (0, [0], "OLD_STYLE")
    assert app.refusal("sql/3/detail") == app.refusal("sql/3") == (404, "unknown query execution id: 3")


def test_the_detail_keeps_what_a_late_job_or_plan_makes_spark_forget(replay: Replay) -> None:
    log = Log()
    for execution in 0, 1:
        log.query(execution)
        log.end_query(execution, "it broke")
    log.finish(log.begin(1, sql=0))
    log.add(f"{SQL}SQLAdaptiveExecutionUpdate", {"executionId": 1, "sparkPlanInfo": node("Late")})
    app = replay(log)
    assert [pick(one, "status description") for one in app("sql")] == [("COMPLETED", "query 0"), ("RUNNING", None)]
    for execution in 0, 1:
        assert pick(app(f"sql/{execution}/detail"), "status errorMessage") == ("FAILED", "it broke")


def test_a_job_whose_start_is_logged_twice_is_listed_once(replay: Replay) -> None:
    log = Log()
    log.query(0)
    log.job(0, sql=0)
    log.job(0, sql=0)
    log.end_job(0)
    assert pick(replay(log)("sql/0"), "runningJobIds successJobIds") == ([], [0])


def test_an_execution_without_a_start_does_not_hide_its_page(replay: Replay) -> None:
    log = Log()
    log.finish(log.begin(1, sql=0))
    log.query(1)
    app = replay(log)
    assert column(app("sql"), "id") == [0, 1]
    assert app.refusal("sql?length=1") == app.refusal("sql/0") == (404, "no such app: app-made")
    assert app("sql/0/detail")["jobIds"] == [0]


def test_a_plan_of_ten_thousand_nested_nodes_is_served(replay: Replay) -> None:
    depth = 10_000
    log = Log()
    log.query(0, sparkPlanInfo="@")
    log.task(log.begin(1, sql=0), 0, updates={0: 1, depth - 1: 2})
    log.end_query(0)
    halves = [json.dumps(node("Exchange", {}, rows=(level, "sum"))).split("{}") for level in range(depth)]
    plan = "".join([*(half[0] for half in halves), json.dumps(node("Scan")), *(half[1] for half in reversed(halves))])
    app = replay(log_bytes(log.events).replace(b'"@"', plan.encode()))
    assert graph(app)[1] == [(level + 1, level) for level in range(depth)]
    assert app("stages/0/detail")["sql"] == [{"sqlExecutionId": 0, "nodeIds": [0, depth - 1]}]


def origin(detail: Any) -> str | None:
    """The route of the operation or batch that a job or an execution names."""
    if batch := detail.get("streamingBatch"):
        return f"streaming-queries/{batch['runId']}/batches/{batch['batchId']}"
    for kind in "connect", "thrift":
        if link := detail.get(f"{kind}Operation"):
            return f"{kind}/operations/{link['operationId']}?userId={link['userId']}&sessionId={link['sessionId']}"
    return None


@pytest.mark.parametrize("app_id", SAMPLE_IDS)
def test_every_link_can_be_followed_both_ways(samples: Server, app_id: str) -> None:
    app = App(samples, app_id)
    jobs = {number: app(f"jobs/{number}/detail") for number in column(app("jobs"), "jobId")}
    stages = {number: app(f"stages/{number}/detail") for number in column(app("stages"), "stageId")}
    queries = {number: app(f"sql/{number}/detail") for number in column(app("sql?length=-1"), "id")}

    def pairs(details: dict[int, Any], key: str) -> set[tuple[int, int]]:
        return {(number, other) for number, detail in details.items() for other in detail[key]}

    assert pairs(jobs, "stageIds") == {(job, stage) for stage, job in pairs(stages, "jobIds")} != set()
    assert pairs(queries, "jobIds") == {(j["sqlExecutionId"], n) for n, j in jobs.items() if "sqlExecutionId" in j}
    children = {(query["rootExecutionId"], number) for number, query in queries.items()}
    assert pairs(queries, "childExecutionIds") == {(root, child) for root, child in children if root != child}
    assert {(n, one["nodeId"], s) for n, q in queries.items() for one in q["nodes"] for s in one["stageIds"]} == {
        (use["sqlExecutionId"], n, s) for s, stage in stages.items() for use in stage["sql"] for n in use["nodeIds"]
    }
    causes = {origin(detail) for detail in [*jobs.values(), *queries.values()]} - {None}
    assert bool(causes) == (app_id in {"app-connect", "app-thrift", "app-streaming"})
    for route in filter(None, causes):
        cause = app(route)
        listed = [
            list(map(int, ids)) for ids in (cause["jobIds"], cause.get("sqlExecIds", cause.get("sqlExecutionIds")))
        ]
        assert listed == [
            sorted(n for n, one in details.items() if origin(one) == route) for details in (jobs, queries)
        ]
