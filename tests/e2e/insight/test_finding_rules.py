"""The rules' finer points, their costs and the critical path, on logs whose every number is known."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from typing import Any

import pytest

from tests.harness.cluster import MIB, MINUTE, SECOND, Cluster, Task
from tests.harness.events import SQL, START, Log, Replay, column, node, pick, stage_info
from tests.harness.support import Event

ROWS = "number of output rows"
PROGRESS = "org.apache.spark.sql.streaming.StreamingQueryListener$QueryProgressEvent"


def diagnose(replay: Replay, log: Log) -> Any:
    log.end()
    return replay(log)("diagnosis")


def kinds(replay: Replay, log: Log) -> list[str]:
    return column(diagnose(replay, log)["findings"], "kind")


def thrown(trace: str) -> Event:
    return {"Reason": "ExceptionFailure", "Class Name": "E", "Description": "", "Full Stack Trace": trace}


def test_skew_costs_the_delay_against_even_work(replay: Replay) -> None:
    log = Cluster()
    log.run([Task(73 * SECOND, 70 * MIB), *[Task(SECOND)] * 7])
    (finding,) = diagnose(replay, log)["findings"]
    assert pick(finding, "kind wallTime coreTime share") == ("dataSkew", 63 * SECOND, 8 * 63 * SECOND, 0.863)
    assert finding["statement"] == (
        "In stage 0, task 0 took 1.2 min against a median of 1 s, and read 70 MiB against 1 MiB."
    )


@pytest.mark.parametrize(
    ("hosts", "slow", "culprit"), [("aabc", ["1", "2"], "host a"), ("aabc", ["2"], "executor 2 on a")]
)
def test_a_host_is_slow_if_none_of_its_executors_keeps_up(
    replay: Replay, hosts: str, slow: list[str], culprit: str
) -> None:
    log = Cluster(hosts)
    log.run([Task(5 * SECOND)] * 200, slow)
    (finding,) = diagnose(replay, log)["findings"]
    assert finding["kind"] == "slowHost"
    assert f", {culprit} took 20 s " in finding["statement"]


def test_heavy_tasks_on_one_host_do_not_make_it_slow(replay: Replay) -> None:
    log = Cluster()
    log.run([*[Task(MINUTE, 60 * MIB)] * 4, *[Task(SECOND)] * 20])
    assert kinds(replay, log) == ["dataSkew"]


def test_slow_tasks_that_are_everywhere_blame_no_host(replay: Replay) -> None:
    log = Cluster("abcd")
    log.run([Task(MINUTE if index < 5 or index in (8, 12) else 10 * SECOND) for index in range(16)])
    assert kinds(replay, log) == ["stragglers"]


def test_an_executor_may_warm_up(replay: Replay) -> None:
    log = Cluster()
    log.run([*[Task(3 * SECOND)] * 4, *[Task(100)] * 20])
    assert kinds(replay, log) == []


def test_a_short_pause_on_many_cores_is_no_gc_pressure(replay: Replay) -> None:
    log = Cluster("abcd")
    log.run([Task(2 * SECOND, metrics={"JVM GC Time": SECOND})] * 16)
    assert kinds(replay, log) == []


def test_skew_that_delays_nothing_is_no_finding(replay: Replay) -> None:
    log = Cluster()
    log.run([Task(20 * SECOND, 20 * MIB), *[Task(SECOND)] * 160])
    assert kinds(replay, log) == []


def test_a_task_that_still_runs_may_be_a_straggler(replay: Replay) -> None:
    log = Cluster()
    stage = log.begin(8)
    log.start_task(stage, 7)
    log.schedule(stage, [Task(SECOND)] * 7)
    log.now = MINUTE
    log.executor("3")
    (finding,) = replay(log)("diagnosis")["findings"]
    assert "task 0 has run for 1 min" in finding["statement"]


def test_repeats_at_one_site_are_one_finding_and_a_kind_is_capped(replay: Replay) -> None:
    log = Cluster()
    for site, seconds in [*[("loop", 20)] * 9, ("loop", 30), ("a", 50), ("b", 40), ("c", 30), ("d", 25)]:
        log.run([Task(MINUTE, metrics={"JVM GC Time": seconds * SECOND})] * 8, site=site)
    diagnosis = diagnose(replay, log)
    costs = [pick(finding, "occurrences wallTime") for finding in diagnosis["findings"]]
    assert costs == [(10, 210 * SECOND), (2, 55 * SECOND), (1, 50 * SECOND), (1, 40 * SECOND)]
    assert column(diagnosis["findings"][0]["links"], "label")[:3] == ["stage 9", "job 9", "stage 0"]
    (total,) = diagnosis["findingTotals"]
    assert pick(total, "kind occurrences coreTime") == ("gcPressure", 14, 8 * 355 * SECOND)


def test_a_cost_that_is_spread_over_many_sites_is_one_finding(replay: Replay) -> None:
    log = Cluster("a", {"spark.task.cpus": "4"})
    for site in range(1005):
        log.run([Task(4 * SECOND, metrics={"JVM GC Time": SECOND})], site=f"site {site}")
    (finding,) = diagnose(replay, log)["findings"]
    assert pick(finding, "kind occurrences share") == ("gcPressure", 1005, 0.25)


def test_the_spill_of_a_skewed_stage_is_put_down_to_the_skew(replay: Replay) -> None:
    log = Cluster()
    log.run([Task(MINUTE, 900 * MIB, {"Disk Bytes Spilled": 500 * MIB}), *[Task(SECOND)] * 7])
    (skew,) = diagnose(replay, log)["findings"]
    assert skew["kind"] == "dataSkew"
    assert "also spilled 500 MiB" in skew["statement"]


@pytest.mark.parametrize(("seconds", "statements"), [(35, []), (90, ["before stage 0 (beyond a usual start-up)"])])
def test_the_driver_may_start_up(replay: Replay, seconds: int, statements: list[str]) -> None:
    log = Cluster("")
    log.now = seconds * SECOND
    stage = log.begin(1)
    log.now += 10 * SECOND
    log.finish(stage)
    expected = [f"No stage ran for 1 min {place}, which is 60% of the application." for place in statements]
    assert column(diagnose(replay, log)["findings"], "statement") == expected


def test_findings_are_ranked_by_cost_and_trifles_left_out(replay: Replay) -> None:
    log = Cluster()
    log.run([Task(MINUTE, metrics={"Disk Bytes Spilled": 250 * MIB})] * 8, site="spills")
    log.run([Task(MINUTE, metrics={"JVM GC Time": 20 * SECOND})] * 8, site="collects")
    log.run([Task(MINUTE, metrics={"Disk Bytes Spilled": 25 * MIB})] * 8, site="spills a little")
    log.now += 30 * SECOND
    found = [pick(finding, "kind wallTime") for finding in diagnose(replay, log)["findings"]]
    assert found == [("driverGaps", 30 * SECOND), ("gcPressure", 20 * SECOND), ("spill", 10 * SECOND)]


def test_an_executor_killed_for_its_memory_is_not_also_lost(replay: Replay) -> None:
    reason = "Container killed by YARN for exceeding memory limits. 5.5 GB of 5.5 GB physical memory used."
    log = Cluster()
    lost = {"Reason": "ExecutorLostFailure", "Executor ID": "1", "Loss Reason": reason}
    log.run([*[Task(MINUTE, reason=lost)] * 4, *[Task(MINUTE)] * 4])
    log.add("ExecutorRemoved", {"Timestamp": log.time, "Executor ID": "1", "Removed Reason": reason})
    diagnosis = diagnose(replay, log)
    (finding,) = diagnosis["findings"]
    assert pick(finding, "kind coreTime") == ("outOfMemory", 4 * MINUTE)
    assert "spark.executor.memoryOverhead" in finding["nextStep"]
    assert diagnosis["coreTime"] == {"held": 8 * MINUTE, "used": 8 * MINUTE, "idle": 0, "wasted": 4 * MINUTE}


def test_the_driver_may_run_out_of_memory(replay: Replay) -> None:
    log = Cluster()
    log.query(0)
    log.run([Task(SECOND)] * 8, sql=0)
    log.end_query(0, "Not enough memory to build and broadcast the table to all worker nodes.")
    (finding,) = diagnose(replay, log)["findings"]
    assert finding["statement"] == "Query 0 ran out of memory in the driver after 1 s."


@pytest.mark.parametrize(
    ("reason", "kind", "cause"),
    [
        ("worker lost", "lostExecutors", "1 executor was lost"),
        ("killed by driver", "wastedWork", "Work was done twice"),
    ],
)
def test_output_that_is_made_again_is_wasted(replay: Replay, reason: str, kind: str, cause: str) -> None:
    log = Cluster()
    log.run([Task(MINUTE)] * 8)
    log.add("ExecutorRemoved", {"Timestamp": log.time, "Executor ID": log.executors.pop(), "Removed Reason": reason})
    again = log.submit(stage_info(0, 4, attempt=1))
    log.schedule(again, [Task(MINUTE)] * 4)
    log.complete(again)
    diagnosis = diagnose(replay, log)
    (finding,) = diagnosis["findings"]
    assert pick(finding, "kind wallTime coreTime") == (kind, MINUTE, 4 * MINUTE)
    assert finding["statement"] == f"{cause}: 4 finished tasks ran again, at a loss of 4 min of core time."
    assert diagnosis["coreTime"] == {"held": 12 * MINUTE, "used": 12 * MINUTE, "idle": 0, "wasted": 4 * MINUTE}


@pytest.mark.parametrize(("failure", "found"), [("Job 0 cancelled by the user", []), (None, ["wastedWork"])])
def test_a_cancel_wastes_time_but_is_no_fault(replay: Replay, failure: str | None, found: list[str]) -> None:
    log = Cluster()
    stage = log.begin(8)
    log.schedule(stage, [Task(MINUTE, reason={"Reason": "TaskKilled"})] * 8)
    log.finish(stage, failure)
    diagnosis = diagnose(replay, log)
    assert (column(diagnosis["findings"], "kind"), diagnosis["coreTime"]["wasted"]) == (found, 8 * MINUTE)


def test_findings_quote_no_error_and_no_setting(replay: Replay) -> None:
    log = Cluster(settings={"spark.executor.memory": "hunter2"})
    log.run([Task(MINUTE, reason=thrown(f"java.lang.{name}: hunter2")) for name in ["OutOfMemoryError", "Error"] * 4])
    findings = diagnose(replay, log)["findings"]
    assert len(findings) == 2
    assert "hunter2" not in str(findings)


def test_a_task_takes_the_cores_that_it_is_set_to(replay: Replay) -> None:
    log = Cluster(settings={"spark.task.cpus": "4"})
    log.run([Task(MINUTE)] * 2)
    diagnosis = diagnose(replay, log)
    assert (diagnosis["findings"], diagnosis["coreTime"]["used"]) == ([], 8 * MINUTE)


def test_small_stages_that_fill_the_cores_together_have_enough_partitions(replay: Replay) -> None:
    log = Cluster()
    stages = [log.begin(2, number=number) for number in range(4)]
    for stage in stages:
        log.now = 0
        log.schedule(stage, [Task(MINUTE)] * 2)
        log.finish(stage)
    assert kinds(replay, log) == []


@pytest.mark.parametrize(("is_cached", "found"), [(False, ["smallFilesRead"]), (True, ["unusedCache"])])
def test_small_files_are_found_without_a_plan(replay: Replay, is_cached: bool, found: list[str]) -> None:
    log = Cluster()
    rdd = {"RDD ID": 0, "Name": "s3a://bucket/logs", "Parent IDs": [], "Storage Level": {"Use Memory": is_cached}}
    info = {**stage_info(0, 400), "RDD Info": [rdd]}
    log.job(0, info)
    stage = log.submit(info)
    log.schedule(stage, [Task(150, 0, {"Input Metrics": {"Bytes Read": 2000}})] * 400)
    log.finish(stage)
    assert kinds(replay, log) == found


@pytest.mark.parametrize(("left", "found"), [(10**5, ["explodingJoin"]), (10**7, []), (None, [])])
def test_a_join_is_measured_against_the_rows_below_its_sorts(
    replay: Replay, left: int | None, found: list[str]
) -> None:
    def side(metric: int) -> Event:
        return node("Sort", node("Exchange", node(f"Scan {metric}"), **{"shuffle records written": (metric, "sum")}))

    log = Cluster()
    log.query(0, node("SortMergeJoin", side(1), side(2), **{ROWS: (3, "sum")}))
    log.run([Task(MINUTE, updates={2: 10, 3: 10**7, **({1: left} if left else {})})] * 8, sql=0)
    log.end_query(0)
    assert kinds(replay, log) == found


def test_a_broadcast_is_found_under_the_names_of_spark_2(replay: Replay) -> None:
    log = Cluster()
    log.query(0, node("BroadcastExchange", **{"data size (bytes)": (1, "sum"), "time to build (ms)": (2, "sum")}))
    log.run([Task(MINUTE)] * 8, sql=0)
    log.add(f"{SQL}DriverAccumUpdates", {"executionId": 0, "accumUpdates": [[1, 900 * MIB], [2, 9 * SECOND]]})
    log.end_query(0)
    (finding,) = diagnose(replay, log)["findings"]
    assert finding["statement"] == "Query 0 broadcast 900 MiB, which took 9 s to collect, build and send."


@pytest.mark.parametrize(
    ("heap", "spilled", "found"),
    [("16g", 0, True), ("16384", 0, True), (" 16GB ", 0, True), ("16g", 1, False), ("2g", 0, False), ("x", 0, False)],
)
def test_memory_is_unused_only_if_nothing_spilled(replay: Replay, heap: str, spilled: int, found: bool) -> None:
    log = Cluster(settings={"spark.executor.memory": heap})
    log.run([Task(MINUTE, metrics={"Disk Bytes Spilled": spilled})] * 8)
    log.events[-3]["Task Executor Metrics"] = {"JVMHeapMemory": 700 * MIB}
    steps = column(diagnose(replay, log)["findings"], "nextStep")
    assert [step.partition(" (")[0] for step in steps] == ["Try spark.executor.memory=2g"] * found


def kafka(backlog: int) -> Event:
    return {"metrics": {"maxOffsetsBehindLatest": str(backlog)}}


def report_batches(log: Log, batches: Iterable[tuple[int, int, int]], tell: Callable[[int], Event] = kafka) -> None:
    """Each is its duration, the pause before it, and the backlog after it, which `tell` puts in the source's words."""
    for number, (duration, pause, backlog) in enumerate(batches):
        log.now += pause
        rates = {"inputRowsPerSecond": 1e6 / (duration + pause), "processedRowsPerSecond": 1e6 / duration}
        source = {"numInputRows": 1000, **rates, **tell(backlog)}
        timestamp = datetime.fromtimestamp(log.time / 1000, UTC).isoformat(timespec="milliseconds")
        body = {"id": "q", "runId": "r", "timestamp": timestamp, "batchId": number, "batchDuration": duration}
        log.add(PROGRESS, {"progress": {**body, "sources": [source], "sink": {"description": "sink"}}})
        log.now += duration


@pytest.mark.parametrize(
    ("batches", "grows"),
    [
        pytest.param([(SECOND, 0, 100 * n) for n in range(50)], "backlog", id="a capped batch"),
        pytest.param([(SECOND + 10 * n, 0, 0) for n in range(300)], "batches", id="slowly"),
        pytest.param([(SECOND * max(n - 970, 1), 0, 0) for n in range(1000)], "batches", id="only at its end"),
        pytest.param([(SECOND, 0, 100 * (50 - n)) for n in range(50)], None, id="catching up"),
        pytest.param([(SECOND + 100 * n, MINUTE, 0) for n in range(50)], None, id="within its trigger"),
        pytest.param([(SECOND, 0, 5)] * 50, None, id="steady"),
    ],
)
def test_a_stream_falls_behind(replay: Replay, batches: list[tuple[int, int, int]], grows: str | None) -> None:
    log = Cluster("")
    report_batches(log, batches)
    statements = column(diagnose(replay, log)["findings"], "statement")
    assert [f"{grows} grew from" in statement for statement in statements] == [True] * bool(grows)


@pytest.mark.parametrize(
    "tell",
    [
        pytest.param(kafka, id="Kafka"),
        pytest.param(lambda backlog: {"metrics": {"numBytesOutstanding": str(backlog)}}, id="Delta"),
        pytest.param(lambda backlog: {"endOffset": "7", "latestOffset": str(7 + backlog)}, id="numeric offsets"),
    ],
)
def test_a_backlog_is_read_as_its_source_tells_it(replay: Replay, tell: Callable[[int], Event]) -> None:
    log = Cluster("")
    report_batches(log, [(SECOND, 0, 100 * n) for n in range(7)], tell)
    (finding,) = diagnose(replay, log)["findings"]
    assert finding["statement"].endswith("its source's backlog grew from 150 to 550.")


def test_a_stream_that_polls_for_its_data_does_pause(replay: Replay) -> None:
    """Spark takes the input rate over the 10 ms since the last poll."""
    log = Cluster("")
    report_batches(log, [(SECOND + 100 * n, MINUTE, 0) for n in range(50)], lambda _: {"inputRowsPerSecond": 1e5})
    assert kinds(replay, log) == []


def steady(count: int, duration: int, pause: int = 0) -> list[tuple[int, int, int]]:
    return [(duration, pause, 0)] * count


@pytest.mark.parametrize(
    ("batches", "change", "seconds"),
    [
        pytest.param(steady(91, SECOND) + steady(201, 9 * SECOND), "1 s to 9 s", 1809, id="early"),
        pytest.param(steady(241, SECOND) + steady(51, 9 * SECOND), "1 s to 9 s", 459, id="late"),
        pytest.param(
            steady(141, 8 * SECOND, 2 * SECOND) + steady(151, 11 * SECOND),
            "8 s to 11 s, past the interval of 10 s at which they used to start",
            1661,
            id="past its trigger",
        ),
        pytest.param(steady(141, 5 * SECOND, 5 * SECOND) + steady(151, 5500, 4500), None, 0, id="within its trigger"),
        pytest.param(steady(91, SECOND) + steady(201, 9 * SECOND, MINUTE), None, 0, id="with time to spare"),
        pytest.param(steady(141, 8 * SECOND) + steady(151, 11 * SECOND), None, 0, id="a little, with no trigger"),
        pytest.param(steady(91, 200) + steady(201, 900), None, 0, id="by less than a second"),
        pytest.param(steady(99, SECOND) + steady(99, 9 * SECOND) + steady(99, SECOND), None, 0, id="for a while"),
        pytest.param(steady(289, SECOND) + steady(3, 9 * SECOND), None, 0, id="for three batches"),
    ],
)
def test_batches_become_slow_and_stay_so(
    replay: Replay, batches: list[tuple[int, int, int]], change: str | None, seconds: int
) -> None:
    log = Cluster("")
    report_batches(log, batches)
    findings = diagnose(replay, log)["findings"]
    found = [(finding["statement"].partition("batches grew from ")[2], finding["wallTime"]) for finding in findings]
    assert found == ([(f"{change}.", seconds * SECOND)] if change else [])


@pytest.mark.parametrize(("is_dynamic", "found"), [("false", []), ("True", ["tooFewPartitions"])])
def test_dynamic_allocation_could_have_brought_back_the_cores(
    replay: Replay, is_dynamic: str, found: list[str]
) -> None:
    log = Cluster("abcd", {"spark.dynamicAllocation.enabled": is_dynamic})
    log.run([Task(MINUTE)] * 16)
    for _ in range(3):
        log.remove_executor(log.executors.pop())
    log.run([Task(MINUTE)] * 4, site="narrow")
    findings = diagnose(replay, log)["findings"]
    assert column(findings, "kind") == found
    assert column(findings, "wallTime") == pytest.approx([45 * SECOND] * len(found), abs=2 * SECOND)


@pytest.mark.parametrize(("is_dynamic", "step"), [("false", "Ask for about 2 cores"), ("true", "idle for 60s")])
def test_idle_executors_are_told_what_is_left_to_set(replay: Replay, is_dynamic: str, step: str) -> None:
    log = Cluster(settings={"spark.dynamicAllocation.enabled": is_dynamic})
    for _ in range(20):
        log.run([Task(4 * SECOND)])
    (finding,) = diagnose(replay, log)["findings"]
    assert finding["kind"] == "idleExecutors"
    assert step in finding["nextStep"]


def test_work_that_fills_the_cluster_in_bursts_is_not_given_fewer_cores(replay: Replay) -> None:
    log = Cluster()
    command = "SparkSubmit --class org.apache.spark.repl.Main spark-shell"
    log.add("EnvironmentUpdate", {"System Properties": {"sun.java.command": command}})
    for _ in range(2):
        log.run([Task(MINUTE)] * 8)
        log.now += 10 * MINUTE
    (finding,) = diagnose(replay, log)["findings"]
    assert [pick(change, "setting proposed") for change in finding["changes"]] == [
        ("spark.dynamicAllocation.enabled", "true")
    ]


@pytest.mark.parametrize(
    ("reason", "step"), [("another attempt succeeded", "spark.speculation.multiplier"), ("preempted", "Read why")]
)
def test_speculation_is_blamed_only_for_what_it_killed(replay: Replay, reason: str, step: str) -> None:
    log = Cluster(settings={"spark.speculation": "true"})
    log.run([Task(MINUTE, reason={"Reason": "TaskKilled", "Kill Reason": reason}), *[Task(MINUTE)] * 7])
    (finding,) = diagnose(replay, log)["findings"]
    assert step in finding["nextStep"]
    assert ("speculation" in finding["nextStep"]) == ("speculation" in step)


def test_waiting_for_a_trigger_is_idleness_and_no_gap(replay: Replay) -> None:
    log = Cluster()
    for _ in range(3):
        log.run([Task(SECOND)] * 8)
        report_batches(log, [(1, MINUTE, 0)])
    assert kinds(replay, log) == ["idleExecutors"]


def test_a_gap_inside_a_query_is_put_down_to_it(replay: Replay) -> None:
    log = Cluster()
    log.query(3)
    log.run([Task(MINUTE)] * 8, sql=3)
    log.now += MINUTE
    log.end_query(3)
    (finding,) = diagnose(replay, log)["findings"]
    assert pick(finding, "kind wallTime coreTime") == ("driverGaps", MINUTE, 8 * MINUTE)
    assert column(finding["links"], "label") == ["stage 0", "query 3"]


def test_stages_that_the_log_has_lost_are_no_gap(replay: Replay) -> None:
    log = Cluster()
    log.now, log.stages = 10 * MINUTE, 50
    log.run([Task(SECOND)] * 8)
    assert kinds(replay, log) == []


def log_of_spans(jobs: list[list[tuple[int, int]]], end: int) -> Log:
    """Each job's stages, from and to a second. Stages are numbered in this order."""
    log, count = Log(), 0
    for job, spans in enumerate(jobs):
        infos = [stage_info(count + offset) for offset, _ in enumerate(spans)]
        count += len(spans)
        log.job(job, *infos)
        for info, (start, stop) in zip(infos, spans, strict=True):
            log.now = start * SECOND
            stage = log.submit(info)
            log.now = stop * SECOND
            log.complete(stage)
        log.end_job(job)
    log.now = end * SECOND
    return log


@pytest.mark.parametrize(
    ("jobs", "expected"),
    [
        pytest.param([], [(None, 30)], id="no jobs"),
        pytest.param(
            [[(2, 5), (2, 9), (9, 12)], [(15, 28)]],
            [(None, 2), (1, 7), (2, 3), (None, 3), (3, 13), (None, 2)],
            id="the later parent",
        ),
        pytest.param([[(0, 9), (10, 30)], [(5, 10)]], [(0, 9), (None, 1), (1, 20)], id="its own job before another"),
        pytest.param([[(0, 25)], [(20, 30)]], [(0, 20), (1, 10)], id="a stage that was running"),
        pytest.param([[(0, 25)], [(0, 10)], [(10, 30)]], [(1, 10), (2, 20)], id="a handover before that"),
    ],
)
def test_the_critical_path(
    replay: Replay, jobs: list[list[tuple[int, int]]], expected: list[tuple[int | None, int]]
) -> None:
    steps = diagnose(replay, log_of_spans(jobs, 30))["criticalPath"]["steps"]
    assert [(step.get("stageId"), step["duration"] // SECOND) for step in steps] == expected


@pytest.mark.parametrize("seed", range(5))
def test_the_path_covers_the_application_once(replay: Replay, seed: int) -> None:
    chance = random.Random(seed)
    starts = [[chance.randrange(300) for _ in range(chance.randint(1, 4))] for _ in range(40)]
    jobs = [[(start, start + chance.randrange(8)) for start in job] for job in starts]
    path = diagnose(replay, log_of_spans(jobs, 310))["criticalPath"]
    assert path["stageTime"] + path["driverTime"] == 310 * SECOND
    assert path["stepCount"] > len(path["steps"]) == 20
    spans = [span for job in jobs for span in job]
    busy = len({second for start, stop in spans for second in range(start, stop)})
    assert 0.7 * busy <= path["stageTime"] / SECOND <= busy
    time = 0.0
    for step in path["steps"]:
        start = (datetime.fromisoformat(step["startTime"].replace("GMT", "Z")).timestamp() * 1000 - START) / SECOND
        assert start >= time
        time = start + step["duration"] / SECOND
        if "stageId" in step:
            assert spans[step["stageId"]][0] == start < time <= spans[step["stageId"]][1]


@pytest.mark.parametrize("number", [2**63 - 1, -(2**63) + 1, -1])
def test_absurd_numbers_give_sane_costs(replay: Replay, number: int) -> None:
    log = Cluster()
    names = ["Executor Run Time", "JVM GC Time", "Disk Bytes Spilled", "Memory Bytes Spilled"]
    log.run([Task(MINUTE, number, dict.fromkeys(names, number)), *[Task(SECOND, 0)] * 299])
    for finding in diagnose(replay, log)["findings"]:
        assert 0 <= finding["share"] <= 1
        assert "nan" not in finding["statement"]


@pytest.mark.parametrize(("is_on", "changes"), [("false", ["spark.speculation"]), ("true", [])])
def test_speculation_is_advised_only_where_it_is_off(replay: Replay, is_on: str, changes: list[str]) -> None:
    log = Cluster(settings={"spark.speculation": is_on})
    log.run([Task(MINUTE), *[Task(SECOND)] * 7])
    (finding,) = diagnose(replay, log)["findings"]
    assert column(finding["changes"], "setting") == changes
    assert ("speculation" in finding["nextStep"]) == bool(changes)


@pytest.mark.parametrize(("peak", "wants_more"), [(1, False), (15, True)])
def test_more_heap_is_advised_only_where_it_is_used(replay: Replay, peak: int, wants_more: bool) -> None:
    log = Cluster(settings={"spark.executor.memory": "16g"})
    log.run([Task(MINUTE, metrics={"JVM GC Time": 20 * SECOND})] * 8)
    log.events[-3]["Task Executor Metrics"] = {"JVMHeapMemory": peak * 1024 * MIB}
    (finding,) = diagnose(replay, log)["findings"]
    assert ("raise spark.executor.memory from 16g" in finding["nextStep"]) == wants_more


@pytest.mark.parametrize(
    ("platform", "changes"),
    [({}, ["spark.executor.memory"]), ({"spark.databricks.clusterUsageTags.clusterId": "1"}, [])],
)
def test_less_heap_is_set_only_where_that_frees_memory(
    replay: Replay, platform: dict[str, str], changes: list[str]
) -> None:
    log = Cluster(settings={"spark.executor.memory": "16g", **platform})
    log.run([Task(MINUTE)] * 8)
    log.events[-3]["Task Executor Metrics"] = {"JVMHeapMemory": 700 * MIB}
    (finding,) = diagnose(replay, log)["findings"]
    assert (finding["kind"], column(finding["changes"], "setting")) == ("unusedMemory", changes)
    assert ("type of node" in finding["nextStep"]) == (not changes)


def test_less_heap_is_not_advised_after_a_loss(replay: Replay) -> None:
    log = Cluster(settings={"spark.executor.memory": "16g"})
    log.run([Task(MINUTE)] * 8)
    log.events[-3]["Task Executor Metrics"] = {"JVMHeapMemory": 700 * MIB}
    log.remove_executor("1")
    assert "unusedMemory" not in kinds(replay, log)
