"""The task table and the series for charts, against the same sums done the slow way."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from statistics import mean
from typing import Any

import pytest

from tests.harness.events import START, App, Log, Replay, column, pick, sample_events, stage_info
from tests.harness.support import Server, events_named, first_event, write_log

STAGE = "stages/0/0"
END = 1200
REASONS = {
    "SUCCESS": None,
    "KILLED": {"Reason": "TaskKilled"},
    "FAILED": {"Reason": "ExceptionFailure", "Class Name": "E", "Full Stack Trace": "No Space left"},
}


@dataclass
class Task:
    id: int
    executor: str
    status: str
    start: int
    duration: int
    read: int


def made_tasks() -> list[Task]:
    """More than one block of the store holds."""
    chance, tasks = random.Random(6), []
    for number in range(5000):
        start, status = chance.randrange(1000), chance.choices([*REASONS, "RUNNING"], [90, 3, 6, 1])[0]
        duration, read = (END - start, 0) if status == "RUNNING" else (chance.randrange(200), chance.randrange(999))
        tasks.append(Task(number, chance.choice(["2", "2", "9", "10", "10", "10"]), status, start, duration, read))
    return tasks


TASKS = made_tasks()


@pytest.fixture(scope="module")
def app(tmp_path_factory: pytest.TempPathFactory) -> Iterator[App]:
    log = Log()
    stage = log.begin(len(TASKS))
    for task in TASKS:
        log.now = task.start
        started = log.start_task(stage, task.id, task.executor)
        log.now += task.duration
        if task.status != "RUNNING":
            log.end_task(started, REASONS[task.status], run_time=task.duration // 2)
            read = {"Local Bytes Read": task.read // 3, "Remote Bytes Read": task.read - task.read // 3}
            log.events[-1]["Task Metrics"]["Shuffle Read Metrics"] = read
    log.now = END
    log.end()
    home = tmp_path_factory.mktemp("tasks")
    logs = write_log(home / "logs/app-made", log.events).parent
    with Server([logs, "--store", home / "store", "--data", home / "data"], home / "server.log") as server:
        yield App(server, "app-made")


def means(tasks: Iterable[Task], start: int, end: int, width: int) -> Any:
    running = Counter(time for task in tasks for time in range(task.start, task.start + task.duration))
    bins = [range(first, min(first + width, end)) for first in range(start, end, width)]
    return pytest.approx([mean(running[time] for time in times) for times in bins], abs=0.00051)


@pytest.mark.parametrize(
    ("query", "passes"),
    [
        ("", lambda task: True),
        ("status=failed&status=running", lambda task: task.status in {"FAILED", "RUNNING"}),
        ("text=no+space&executorId=9", lambda task: task.status == "FAILED" and task.executor == "9"),
        ("text=4500", lambda task: task.id == 4500),
        ("text=10", lambda task: task.id == 10),
        ("text=executor+10", lambda task: task.executor == "10"),
        ("minDuration=50&maxDuration=59", lambda task: 50 <= task.duration <= 59),
        (f"from={START + 900}&to={START + 910}", lambda task: 900 - task.duration <= task.start <= 910),
    ],
)
def test_the_task_table_sorts_what_passes_and_counts_it(app: App, query: str, passes: Callable[[Task], bool]) -> None:
    for name, member in ("id", "id"), ("duration", "duration"), ("shuffleReadBytes", "read"), ("status", "status"):
        expected = [number for _, number in sorted((getattr(task, member), task.id) for task in TASKS if passes(task))]
        for order, ordered in ("asc", expected), ("desc", expected[::-1]):
            offset = len(expected) // 3
            page = app(f"{STAGE}/tasks?{query}&sortBy={name}&order={order}&offset={offset}&length=30")
            assert (page["total"], column(page["items"], "taskId")) == (len(expected), ordered[offset : offset + 30])


def test_a_task_is_found_by_its_id_alone(app: App, samples: Server) -> None:
    for task in TASKS[::611]:
        assert pick(app(f"tasks/{task.id}"), "executorId status") == (task.executor, task.status)
    failures = App(samples, "app-failures")
    (task,) = failures("stages/2/1/taskList?length=1")
    assert failures(f"tasks/{task['taskId']}") == {"stageId": 2, "stageAttemptId": 1, **task}


def test_quantiles_are_of_successful_tasks_alone(app: App) -> None:
    durations = sorted(task.duration for task in TASKS if task.status == "SUCCESS")
    expected = [durations[0], durations[len(durations) // 2], durations[-1]]
    spread = app(f"{STAGE}/quantiles?quantiles=0,0.5,1")
    assert spread["duration"] == expected != app(f"{STAGE}/taskSummary?quantiles=0,0.5,1")["duration"]
    assert spread["schedulerDelay"] == [duration - duration // 2 for duration in expected]
    assert spread["executorRunTime"] == [duration // 2 for duration in expected]


def test_a_search_counts_a_stages_tasks_across_blocks(app: App) -> None:
    (match,) = app("search?text=space")["items"]
    assert match["count"] == sum(task.status == "FAILED" for task in TASKS)


def test_the_timeline_is_the_mean_number_of_running_tasks(app: App) -> None:
    timeline = app(f"{STAGE}/timeline?bins=7&lanes=2")
    start = min(task.start for task in TASKS)
    bins = start, END, timeline["binWidth"]
    assert pick(timeline, "start taskCount executorCount tasks") == (START + start, len(TASKS), 3, None)
    assert len(timeline["running"]) == 7
    assert timeline["running"] == means(TASKS, *bins)
    assert timeline["failedOrKilled"] == means((task for task in TASKS if task.status in {"FAILED", "KILLED"}), *bins)
    assert column(timeline["lanes"], "executorId") == ["2", "10"]
    for lane in timeline["lanes"]:
        assert lane["running"] == means((task for task in TASKS if task.executor == lane["executorId"]), *bins)


def test_a_narrow_window_of_the_timeline_has_single_tasks(app: App) -> None:
    timeline = app(f"{STAGE}/timeline?from={START + 1100}&to={START + 1110}")
    within = [task for task in TASKS if task.start + task.duration >= 1100]
    assert timeline["running"] == means(within, 1100, 1110, 1)
    bars = [(*pick(bar, "taskId start status"), sum(bar["timeSplit"].values())) for bar in timeline["tasks"]]
    assert bars == [(task.id, START + task.start, task.status, task.duration) for task in within]


def test_the_histogram_has_round_bins(app: App) -> None:
    histogram = app(f"{STAGE}/histogram?bins=30")
    assert pick(histogram, "start binWidth") == (0, 50)
    for key, statuses in ("succeeded", "SUCCESS"), ("failedOrKilled", "FAILED KILLED"), ("unfinished", "RUNNING"):
        expected = Counter(task.duration // 50 for task in TASKS if task.status in statuses)
        assert {place: count for place, count in enumerate(histogram[key]) if count} == expected


def test_a_stage_without_tasks_and_a_window_without_time_have_empty_series(replay: Replay) -> None:
    log = Log()
    log.job(0, stage_info(0))
    app = replay(log)
    assert app(f"{STAGE}/tasks") == {"total": 0, "items": []}
    assert app(f"{STAGE}/histogram")["succeeded"] == app(f"{STAGE}/timeline")["running"] == []
    assert app("cores?from=9&to=1")["used"] == []
    assert app("cores?from=0&to=9223372036854775807&bins=2")["used"] == [0, 0]


def test_cores_in_use_stand_against_cores_held(replay: Replay) -> None:
    log = Log()
    log.add("EnvironmentUpdate", {"Spark Properties": {"spark.task.cpus": "2"}})
    log.executor("1")
    log.now = 100
    log.executor("2")
    task = log.start_task(log.begin(1), 0, "2")
    log.now = 250
    log.end_task(task)
    log.remove_executor("1")
    log.now = 400
    log.end()
    app = replay(log)
    assert app("cores?bins=4") == {"start": START, "binWidth": 100, "held": [4, 8, 6, 4], "used": [0, 2, 1, 0]}
    assert pick(app("overview"), "coreTime usedCoreTime executors removedExecutors") == (2200, 300, 2, 1)


def test_a_lost_executor_that_calls_again_keeps_its_life(replay: Replay) -> None:
    log = Log()
    log.executor("1")
    task = log.start_task(log.begin(1), 0)
    log.now = 100
    log.end_task(task)
    log.remove_executor("1")
    log.now = 150
    log.events.append({**first_event(log.events, "BlockManagerAdded"), "Timestamp": log.time})
    log.now = 200
    log.end()
    app = replay(log)
    assert pick(app("cores?bins=2"), "held used") == ([4, 0], [1, 0])
    assert pick(app("overview"), "coreTime usedCoreTime removedExecutors") == (400, 100, 1)
    assert column(app("allexecutors"), "totalCores") == [0]  # as Spark has it


@pytest.mark.parametrize(("tells_of_executors", "cores"), [(True, 4), (False, 5)])
def test_no_more_cores_are_in_use_than_are_held(replay: Replay, tells_of_executors: bool, cores: int) -> None:
    log = Log()
    if tells_of_executors:
        log.executor("1")
    stage = log.begin(5)
    tasks = [log.start_task(stage, index) for index in range(5)]
    log.now = 100
    for task in tasks:
        log.end_task(task)
    log.end()
    app = replay(log)
    assert pick(app("cores?bins=1"), "held used") == ([cores], [cores])
    assert pick(app("overview"), "coreTime usedCoreTime") == (100 * cores, 100 * cores)


def millis(date: str) -> int:
    return round(datetime.fromisoformat(date).timestamp() * 1000)


@pytest.mark.parametrize("points", [500, 2])
def test_a_streams_series_are_the_means_of_its_reports(samples: Server, points: int) -> None:
    app = App(samples, "app-streaming")
    progress = column(events_named(sample_events("app-streaming.snappy"), "QueryProgressEvent"), "progress")
    watermarks = []
    for run in set(column(progress, "runId")):
        reports = [report for report in progress if report["runId"] == run]
        size = -(-len(reports) // points)
        groups = [reports[first : first + size] for first in range(0, len(reports), size)]
        for point, group in zip(app(f"streaming-queries/{run}/series?points={points}"), groups, strict=True):
            last, durations = group[-1], column(group, "batchDuration")
            assert pick(point, "time batchId reports") == (millis(last["timestamp"]), last["batchId"], len(group))
            assert pick(point, "batchDuration maxBatchDuration") == (mean(durations), max(durations))
            assert point["numInputRows"] == mean(sum(column(one["sources"], "numInputRows")) for one in group)
            assert point["stateRowsTotal"] == mean(sum(column(one["stateOperators"], "numRowsTotal")) for one in group)
            assert point["durationMs"]["triggerExecution"] == mean(
                one["durationMs"]["triggerExecution"] for one in group
            )
            assert point.get("watermark", 0) == millis(last["eventTime"].get("watermark", "1970-01-01T00:00Z"))
            watermarks.append(point.get("watermark"))
    assert any(watermarks)
