"""Hung tasks, dropped events, compacted logs and waiting users: what afterglow must not make up."""

from __future__ import annotations

import json
import time
from pathlib import Path
from typing import Any

import pytest

from tests.harness.cluster import MIB, MINUTE, SECOND, Cluster, Task
from tests.harness.events import START, Replay, column, pick, stage_info
from tests.harness.runs import put, reindex
from tests.harness.support import log_bytes, run, write_log

HOUR = 60 * MINUTE
SHUTDOWN = "Job 0 cancelled because SparkContext was shut down"


def costs(diagnosis: Any) -> dict[str, int]:
    return {finding["kind"]: finding["wallTime"] for finding in diagnosis["findings"]}


def answer(*words: object) -> Any:
    done = run(*words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("ending", ["nothing", "shutdown", "killed"])
def test_a_hang_is_not_blamed_on_a_slow_host_or_on_gc(replay: Replay, ending: str) -> None:
    log = Cluster()
    stage = log.begin(101)
    hung = log.start_task(stage, 100, "1")
    log.schedule(stage, [Task(5 * SECOND, metrics={"JVM GC Time": 2 * SECOND})] * 100, slow="2")
    work = log.now
    log.now += 2 * HOUR
    if ending == "killed":
        log.end_task(hung, {"Reason": "TaskKilled", "Kill Reason": "cancelled"})
    if ending != "nothing":
        log.finish(stage, SHUTDOWN)
    log.end()
    diagnosis = replay(log)("diagnosis")
    found = costs(diagnosis)
    assert found.pop("hungTask") == 2 * HOUR
    assert all(cost < (5 * MINUTE if ending == "killed" else work) for cost in found.values())
    assert column(diagnosis["findings"][0]["links"], "label")[:3] == ["stage 0", "task 0 of stage 0", "executor 1"]


@pytest.mark.parametrize(("wait", "is_hung"), [(10 * MINUTE, False), (HOUR, True)])
def test_a_task_with_no_peer_must_run_long_to_count_as_hung(replay: Replay, wait: int, is_hung: bool) -> None:
    log = Cluster()
    stage = log.begin(1)
    log.start_task(stage, 0)
    log.now += wait
    log.finish(stage, SHUTDOWN)
    log.end()
    assert ("hungTask" in costs(replay(log)("diagnosis"))) == is_hung


def test_a_host_that_is_a_little_slow_does_not_explain_a_far_slower_task(replay: Replay) -> None:
    log = Cluster()
    log.run([Task(HOUR // 4 if index == 4 else 5 * SECOND) for index in range(100)], slow="2")
    found = costs(replay(log)("diagnosis"))
    assert found["stragglers"] > 55 * MINUTE
    assert found["slowHost"] < 5 * MINUTE


@pytest.mark.parametrize(
    "dropped", ["", "StageCompleted", "StageCompleted JobEnd", "StageCompleted JobEnd ExecutionEnd"]
)
def test_work_whose_end_was_dropped_does_not_last_as_long_as_the_application(replay: Replay, dropped: str) -> None:
    log = Cluster()
    log.query(0)
    log.run([Task(10 * SECOND)] * 8, sql=0)
    log.end_query(0)
    for name in ["TaskEnd", *dropped.split()]:
        log.events.remove(next(event for event in log.events if event["Event"].endswith(name)))
    log.run([Task(10 * SECOND)] * 8)
    log.now += HOUR
    log.end()
    log.now += SECOND
    log.remove_executor("1")
    app = replay(log)
    diagnosis, overview = app("diagnosis"), app("overview")
    assert diagnosis["coreTime"]["used"] == overview["usedCoreTime"] == overview["taskTime"] == 160 * SECOND
    assert overview["jobTime"] == diagnosis["criticalPath"]["stageTime"] == 20 * SECOND
    assert costs(diagnosis) == {"driverGaps": HOUR}
    assert any("is missing" in note for note in diagnosis["notes"])
    assert app("stages/0/0/profile")["taskTime"] == 80 * SECOND
    assert set(column(app("stages/0/0/timeline")["tasks"], "duration")) == {10 * SECOND}
    assert app("stages/0/0/tasks")["items"][0]["duration"] == app("tasks/0")["duration"] == 10 * SECOND
    assert set(column(app("tasks"), "duration")) == {10 * SECOND}
    assert app("sql/0/summary")["duration"] == (overview["duration"] if "Execution" in dropped else 10 * SECOND)
    assert app("stages/0/0/taskList")[0]["duration"] == log.now, "Spark's route stays Spark's"


def test_a_stage_is_over_once_its_child_starts(replay: Replay) -> None:
    log = Cluster()
    child = {**stage_info(1, 8), "Parent IDs": [0], "RDD Info": [{"RDD ID": 1}]}
    log.job(0, stage_info(0, 8), child)
    parent = log.submit(stage_info(0, 8))
    log.start_task(parent, 7)
    log.schedule(parent, [Task(SECOND)] * 7)
    child = log.submit(child)
    log.schedule(child, [Task(HOUR)] * 8)
    log.complete(child)
    log.end_job(0)
    log.end()
    app = replay(log)
    assert app("stages/0/0/profile")["taskTime"] == 8 * SECOND
    assert costs(app("diagnosis")) == {}


def test_the_clock_makes_no_gap_and_no_idleness(tmp_path: Path) -> None:
    log = Cluster()
    log.now = int(time.time() * SECOND) - START - 5 * MINUTE
    for event in log.events:
        if "Timestamp" in event:
            event["Timestamp"] = log.time
    log.run([Task(10 * SECOND)] * 8)
    diagnosis = answer("diagnose", "--json", write_log(tmp_path / "app-made.inprogress", log.events))
    path = diagnosis["criticalPath"]
    assert costs(diagnosis) == {}
    assert path["driverTime"] == path["unknownTime"] > 4 * MINUTE
    assert path["steps"][-1]["name"] == "not shown by the log"


def test_missing_jobs_make_no_gap(replay: Replay) -> None:
    log = Cluster()
    for _ in range(10):
        log.run([Task(SECOND)] * 8)
    log.stages, log.now = log.stages + 1, log.now + HOUR
    log.run([Task(SECOND)] * 8)
    log.end()
    diagnosis = replay(log)("diagnosis")
    assert (costs(diagnosis), diagnosis["criticalPath"]["unknownTime"]) == ({}, HOUR)


def test_dropped_tasks_make_no_idleness(replay: Replay) -> None:
    log = Cluster()
    log.run([Task(MINUTE)] * 80)
    log.end()
    log.events = [event for event in log.events if event.get("Task Info", {}).get("Index", 0) < 8]
    diagnosis = replay(log)("diagnosis")
    assert "idleExecutors" not in costs(diagnosis)
    assert any("more core time than it shows" in note for note in diagnosis["notes"])


@pytest.mark.parametrize(("unannounced", "held"), [("", 16 * MINUTE), ("2", 16 * MINUTE), ("12", 8 * MINUTE)])
def test_an_executor_whose_arrival_is_missing_is_like_the_others(replay: Replay, unannounced: str, held: int) -> None:
    log = Cluster()
    log.run([Task(MINUTE)] * 8)
    log.now += MINUTE
    log.end()
    log.events = [
        event for event in log.events if "Executor Info" not in event or event["Executor ID"] not in unannounced
    ]
    app = replay(log)
    diagnosis = app("diagnosis")
    assert (
        pick(diagnosis["coreTime"], "held used") == pick(app("overview"), "coreTime usedCoreTime") == (held, 8 * MINUTE)
    )
    assert any("Idle time is unknown" in note for note in diagnosis["notes"]) == (unannounced == "12")


@pytest.mark.parametrize(
    ("command", "gaps"),
    [
        ("org.apache.spark.repl.Main", MINUTE),
        ("org.apache.kyuubi.engine.spark.SparkSQLEngine", MINUTE),
        ("Etl", 4 * MINUTE),
    ],
)
def test_waiting_for_users_is_no_gap_but_planning_their_query_is(replay: Replay, command: str, gaps: int) -> None:
    log = Cluster()
    log.add("EnvironmentUpdate", {"System Properties": {"sun.java.command": f"SparkSubmit --class {command} x.jar"}})
    log.run([Task(MINUTE)] * 8)
    log.now += 3 * MINUTE
    log.query(0)
    log.now += MINUTE
    log.run([Task(MINUTE)] * 8, sql=0)
    log.end_query(0)
    log.end()
    assert costs(replay(log)("diagnosis"))["driverGaps"] == gaps


def test_a_compacted_log_gives_no_core_time(tmp_path: Path) -> None:
    log = Cluster()
    log.now += HOUR
    log.run([Task(MINUTE)] * 8)
    log.end()
    logs, store = tmp_path / "logs", tmp_path / "store"
    compacted = logs / "eventlog_v2_app-made"
    compacted.mkdir(parents=True)
    put(compacted / "events_2_app-made.compact", log_bytes(log.events[:3]))
    put(compacted / "events_3_app-made", log_bytes(log.events[3:]))
    assert pick(answer("diagnose", "--json", compacted), "coreTime findings") == (None, [])
    assert "Core-hours are unknown" in run("diagnose", compacted).stdout
    assert pick(answer("get", compacted, "overview"), "coreTime usedCoreTime") == (None, None)
    whole = write_log(tmp_path / "whole", log.events)
    assert column(answer("compare", "--json", whole, compacted)["totals"], "quantity") == ["duration"]
    reindex(logs, store)
    fleet = answer("fleet", logs, "--store", store, "--json", "--name", "made")
    assert (fleet["covered"], fleet["totals"]["coreHours"]["idle"]) == (1, 0)
    assert "coreTime" not in fleet["trend"]["runs"][0]


def test_the_fleet_and_the_diagnosis_have_one_price_for_a_finding(tmp_path: Path) -> None:
    log = Cluster("abcd")
    log.run([Task(HOUR, metrics={"JVM GC Time": HOUR // 2})] * 10)
    log.run([Task(2 * HOUR, 70 * MIB), *[Task(SECOND)] * 7])
    log.end()
    logs, store = tmp_path / "logs", tmp_path / "store"
    logs.mkdir()
    totals = answer("diagnose", "--json", write_log(logs / "app-made", log.events))["findingTotals"]
    reindex(logs, store)
    summed = answer("fleet", logs, "--store", store, "--json")["totals"]["findings"]
    assert len(summed) == len(totals) == 2
    for total in totals:
        (finding,) = (finding for finding in summed if finding["kind"] == total["kind"])
        assert pick(finding, "coreHours wallHours") == pytest.approx(
            (total["coreTime"] / HOUR, total["wallTime"] / HOUR), abs=0.001
        )


@pytest.mark.parametrize(
    ("name", "description", "site"),
    [
        ("count at etl.py:7", "nightly", "count at etl.py:7"),
        ("run at <unknown>:0", "SELECT *\n  FROM sales", "SELECT * FROM sales"),
        ("save at NativeMethodAccessorImpl.java:0", "nightly", "nightly"),
        ("$anonfun$withThreadLocalCaptured$2 at CompletableFuture.java:1768", None, "query 0"),
        ("run at ThreadPoolExecutor.java:1149", "broadcast exchange (runId 1)", "query 0"),
        ("run at ThreadPoolExecutor.java:1149", "Broadcast exchange (runId 1)", "query 0"),
        (f"collect at {'/long' * 200}/etl.py:12", None, "collect at ...etl.py:12"),
    ],
    ids=range(7),
)
def test_a_call_site_says_where_in_the_program(tmp_path: Path, name: str, description: str | None, site: str) -> None:
    log = Cluster()
    log.query(0)
    log.run([Task(MINUTE), *[Task(SECOND)] * 7], site=name, sql=0)
    next(event for event in log.events if "Stage Infos" in event)["Properties"]["spark.job.description"] = description
    log.end_query(0)
    log.end()
    diagnosis = answer("diagnose", "--json", write_log(tmp_path / "app-made", log.events))
    assert diagnosis["findings"][0]["callSite"] == diagnosis["criticalPath"]["steps"][0]["name"] == site


def test_stages_from_a_pools_thread_belong_to_their_own_queries(replay: Replay) -> None:
    log = Cluster()
    sites = {
        "save at NativeMethodAccessorImpl.java:0": 3 * SECOND,
        "count at a.py:1": 2 * SECOND,
        "show at a.py:2": SECOND,
    }
    for number, (site, length) in enumerate(sites.items()):
        log.query(number, description=site)
        log.run([Task(length)], site="$anonfun$withThreadLocalCaptured$2 at CompletableFuture.java:1768", sql=number)
        log.end_query(number)
    log.end()
    assert {entry["name"]: entry["time"] for entry in replay(log)("diagnosis")["profile"]["callSites"]} == sites


def test_the_text_shortens_a_call_site_in_the_middle(tmp_path: Path) -> None:
    log = Cluster()
    log.run([Task(SECOND)] * 8, site=f"collect at {'/long' * 20}/etl.py:12")
    log.end()
    assert "stage 0.0: collect at ...etl.py:12\n" in run("diagnose", write_log(tmp_path / "app", log.events)).stdout
