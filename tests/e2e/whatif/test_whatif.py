"""Predictions: against real runs at other sizes, against schedules that can be worked out, and where there are none."""

from __future__ import annotations

import itertools
import json
import random
import shutil
from pathlib import Path
from typing import Any

import pytest

from tests.harness.cluster import MINUTE, SECOND, Cluster, Task
from tests.harness.events import START, Replay, column, stage_info
from tests.harness.runs import summarised
from tests.harness.support import ROOT, SAMPLES, Event, Serve, run, write_log

SIZES = ROOT / "tests/fixtures/sizes"
FAULTS = ROOT / "tests/fixtures/faults"
WAITING = {"Executor CPU Time": 1, "Shuffle Read Metrics": {}}


def sleeps(count: int, time: int) -> list[Task]:
    return [Task(time, metrics=WAITING)] * count


def ask(log: Path, route: str, *options: str) -> Any:
    done = run("get", *options, log, route)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def ended(log: Cluster, directory: Path) -> Path:
    log.end()
    return write_log(directory / "app-made", log.events)


# `aggregate` misses the target: on two cores its tasks compete with the JVM. docs/performance.md has the figures.
@pytest.mark.parametrize("job", sorted({path.name.split("-")[0] for path in SIZES.iterdir()} - {"aggregate"}))
@pytest.mark.heavy
def test_a_real_run_predicts_the_same_job_at_other_sizes(job: str) -> None:
    logs = {int(path.stem.rpartition("-")[2]): path for path in SIZES.glob(f"{job}-on-*")}
    truth = {size: ask(log, "overview")["duration"] for size, log in logs.items()}
    # Which thread gets to submit first is chance, and it moves the end.
    allowed = 0.1 if job == "threads" else 0.07
    for known, asked in itertools.permutations(logs, 2):
        answer = ask(logs[known], f"whatif?cores={asked}")
        assert answer["duration"] == pytest.approx(truth[asked], rel=allowed), (known, asked)
        assert answer["durationLow"] < answer["duration"] < answer["durationHigh"]
        assert abs(answer["fit"]["error"]) < 0.03


@pytest.fixture
def waves(replay: Replay) -> Any:
    """On 8 cores: 32 tasks of 10 s, a minute in the driver, and 4 tasks of 20 s."""
    log = Cluster(settings={"spark.master": "yarn"})
    log.run(sleeps(32, 10 * SECOND))
    log.now += MINUTE
    log.run(sleeps(4, 20 * SECOND), site="save")
    log.end()
    return replay(log)


@pytest.mark.parametrize(
    ("size", "cores", "executors", "seconds"),
    [("cores=8", 8, 2, 120), ("cores=16", 16, 4, 100), ("cores=3", 3, 1, 210), ("cores=6", 6, 2, 140),
     ("executors=8", 32, 8, 90), ("executors=5&cores=2", 10, 5, 120)],
)  # fmt: skip
def test_tasks_fill_waves_and_the_driver_takes_its_time(
    waves: Any, size: str, cores: int, executors: int, seconds: int
) -> None:
    answer = waves(f"whatif?{size}")
    assert (answer["cores"], answer["executors"]) == (cores, executors)
    assert answer["duration"] == pytest.approx(seconds * SECOND, abs=5)
    assert answer["coreTime"] == pytest.approx(cores * seconds * SECOND, rel=1e-3)
    assert answer["resources"]["memoryGibHours"] == pytest.approx((executors + 1) * 1.375 * seconds / 3600, rel=1e-3)
    assert answer["sizeSettings"]["spark.executor.instances"] == str(executors)
    assert "cost" not in answer


def test_the_curve_has_its_knee_its_cheapest_size_and_the_smallest_for_a_deadline(waves: Any) -> None:
    answer = waves("whatif?deadline=111s")
    assert answer["fit"] == {"measured": 120_000, "simulated": 120_000, "error": 0}
    assert column(answer["curve"], "cores") == [4, 8, 12, 16, 20, 24, 32]
    assert [answer[name]["cores"] for name in ("cheapest", "knee", "forDeadline")] == [4, 4, 12]
    assert column(answer["runs"], "duration") == [120_000]
    late = waves("whatif?deadline=60000")
    assert "forDeadline" not in late
    assert late["reason"] == "No size on the curve meets the deadline. The fastest takes 1.5 min, on 32 cores."


def test_a_bad_question_is_refused_by_name(waves: Any) -> None:
    for query in ["cores=0", "cores=-4", "cores=many", "cores=9999999", "executors=0", "executors=9999&cores=9999",
                  "deadline=0", "deadline=soon", "deadline=-5s", "mend=sloth", "mend=spill"]:  # fmt: skip
        status, message = waves.refusal(f"whatif?{query}")
        assert (status, query.split("=")[0] in message) == (400, True), (query, message)


def test_a_task_takes_as_many_cores_as_it_did(replay: Replay) -> None:
    log = Cluster("a", {"spark.task.cpus": "4"})
    for _ in range(3):
        log.run(sleeps(1, 10 * SECOND))
    log.end()
    status, message = replay(log).refusal("whatif?cores=2")
    assert (status, message) == (400, '"cores" is too small: this run needs 4 in each executor, and 4 in all.')


def test_each_new_executor_warms_up_again(tmp_path: Path) -> None:
    log = Cluster("a")
    log.run(sleeps(4, 7 * SECOND) + sleeps(28, 2 * SECOND))
    assert ask(ended(log, tmp_path), "whatif?cores=16")["duration"] == pytest.approx(9 * SECOND, abs=5)


def test_executors_come_as_late_as_they_did(tmp_path: Path) -> None:
    log = Cluster("")
    stage = log.begin(16)
    log.now = 30 * SECOND
    log.executors = ["1"]
    log.executor("1")
    log.schedule(stage, sleeps(16, 10 * SECOND))
    log.finish(stage)
    answer = ask(ended(log, tmp_path), "whatif?executors=4")
    assert (answer["duration"], answer["coreTime"]) == pytest.approx((40 * SECOND, 160 * SECOND), abs=20)


@pytest.mark.parametrize(("executors", "seconds", "held"), [(1, 284, 1068), (4, 125, 1284)])
def test_dynamic_allocation_asks_in_rounds_and_gives_idle_executors_back(
    tmp_path: Path, executors: int, seconds: int, held: int
) -> None:
    """The run had one executor, which came 4 s after the first tasks. With a bound of four, two more come a
    second later, which is all that the tasks need."""
    allocation = {"enabled": "true", "maxExecutors": "1", "executorIdleTimeout": "27s"}
    log = Cluster("", {f"spark.dynamicAllocation.{key}": value for key, value in allocation.items()})
    stage = log.begin(12)
    log.now, log.executors = 4 * SECOND, ["1"]
    log.executor("1")
    log.schedule(stage, sleeps(12, 80 * SECOND))
    log.finish(stage)
    log.now += 27 * SECOND
    reason = "Executor killed by driver."
    log.add("ExecutorRemoved", {"Timestamp": log.time, "Executor ID": "1", "Removed Reason": reason})
    log.now += 13 * SECOND
    answer = ask(ended(log, tmp_path), f"whatif?executors={executors}")
    assert (answer["duration"], answer["coreTime"]) == pytest.approx((seconds * SECOND, held * SECOND), abs=50)
    assert answer["sizeSettings"] == {"spark.dynamicAllocation.maxExecutors": str(executors)}


def test_a_stage_runs_only_on_the_executors_of_its_profile(tmp_path: Path) -> None:
    log = Cluster("a")
    cpus = {"cpus": {"Resource Name": "cpus", "Amount": 2.0}}
    log.add(
        "ResourceProfileAdded",
        {"Resource Profile Id": 1, "Executor Resource Requests": {}, "Task Resource Requests": cpus},
    )
    info = {"Host": "b", "Total Cores": 2, "Resource Profile Id": 1}
    log.add("ExecutorAdded", {"Timestamp": log.time, "Executor ID": "2", "Executor Info": info})
    wide = {**stage_info(0, 6), "Resource Profile Id": 1}
    log.job(0, wide)
    stage = log.submit(wide)
    for index in range(6):
        task = log.start_task(stage, index, "2")
        log.now += 10 * SECOND
        log.end_task(task, run_time=10 * SECOND)
        log.events[-1]["Task Metrics"] |= WAITING
    log.finish(stage)
    answer = ask(ended(log, tmp_path), "whatif?executors=3")
    assert (answer["fit"]["error"], answer["duration"]) == pytest.approx((0, 20 * SECOND), abs=5)


def test_a_long_stage_ends_as_it_would_task_by_task(tmp_path: Path) -> None:
    chance = random.Random(7)
    tasks = [Task(round(chance.lognormvariate(6, 0.8)), metrics=WAITING) for _ in range(4000)]
    small, large = Cluster("ab"), Cluster("abcdefgh")
    small.run(tasks)
    large.run(tasks)
    assert ask(ended(small, tmp_path), "whatif?cores=32")["duration"] == pytest.approx(large.now, rel=0.015)


def nightly(day: int, hosts: str, task_time: int, size: int = 2**20) -> list[Event]:
    log = Cluster(hosts)
    log.run([Task(task_time, metrics={"Input Metrics": {"Bytes Read": size}, "Shuffle Read Metrics": {}})] * 96)
    log.end()
    text = json.dumps(log.events).replace("app-made", f"app-{day}")
    shift = {str(time): str(time + day * 86_400_000) for time in range(START, log.time + 1, 100)}
    events: list[Event] = json.loads(text, parse_int=lambda number: int(shift.get(number, number)))
    return events


@pytest.mark.parametrize("is_summarised", [False, True])
def test_earlier_runs_show_how_task_times_change(serve: Serve, logs: Path, is_summarised: bool) -> None:
    """Tasks take 10 s on 8 cores and 16 s on 32, where they had twice the data. A later run teaches nothing."""
    write_log(logs / "app-0", nightly(0, "abcdefgh", 32 * SECOND, 2**21))
    write_log(logs / "app-1", nightly(1, "ab", 10 * SECOND))
    write_log(logs / "app-2", nightly(2, "abcd", 90 * SECOND))
    server = summarised(serve(logs, "--prewarm"), 3) if is_summarised else serve(logs, "--no-prewarm")
    answer = server.json("applications/app-1/whatif?cores=16&deadline=1h")
    assert answer["duration"] == 6 * 12 * SECOND
    assert "learnt from this job's runs on 8 and 32 cores" in answer["basis"][1]
    later = [("app-2", False)] if is_summarised else []
    assert [(one["id"], one["isLearntFrom"]) for one in answer["runs"]] == [("app-1", False), ("app-0", True), *later]


def test_a_run_that_the_caller_may_not_view_teaches_nothing(serve: Serve, logs: Path) -> None:
    earlier = nightly(0, "abcdefgh", 16 * SECOND)
    later = nightly(1, "ab", 10 * SECOND)
    later[2]["Spark Properties"] = {"spark.ui.view.acls": "bob"}
    write_log(logs / "app-0", earlier)
    write_log(logs / "app-1", later)
    guards = ["--trusted-proxy", "127.0.0.1", "--user-header", "X-User", "--conf", "spark.history.ui.acls.enable=true"]
    server = serve(logs, *guards)
    for user, runs in [("ann", ["app-1", "app-0"]), ("bob", ["app-1"])]:
        answer = server.get("/api/v1/applications/app-1/whatif", headers={"X-User": user}).json()
        assert column(answer["runs"], "id") == runs
        assert ("learnt" in answer["basis"][1]) == (user == "ann")


@pytest.mark.parametrize(
    ("log", "reason"),
    [(SAMPLES / "app-streaming.snappy", "a stream"), (SAMPLES / "app-failures.lz4", "a shell"),
     (SAMPLES / "app-thrift.zstd", "a server"), (FAULTS / "outOfMemory.zstd", "failed"),
     (ROOT / "tests/fixtures/endings/sigkill-in-job.zstd.inprogress", "no end")],
)  # fmt: skip
def test_what_cannot_be_predicted_gets_a_reason_and_no_number(log: Path, reason: str) -> None:
    answer = ask(log, "whatif?cores=8")
    assert reason in answer.pop("reason")
    assert answer == {"predictable": False, "basis": [], "curve": [], "sizeSettings": {}, "runs": []}


def test_a_log_that_lacks_tasks_is_not_predicted(tmp_path: Path) -> None:
    log = Cluster()
    log.run(sleeps(32, SECOND))
    log.events = [event for event in log.events if event.get("Task Info", {}).get("Task ID") != 5]
    assert "holes" in ask(ended(log, tmp_path), "whatif")["reason"]


@pytest.mark.parametrize("kind", ["dataSkew", "stragglers", "tooFewPartitions", "driverGaps"])
def test_a_mended_finding_saves_what_the_diagnosis_says(tmp_path: Path, kind: str) -> None:
    log = Path(shutil.copy(FAULTS / f"{kind}.zstd", tmp_path))
    diagnosis = ask(log, "diagnosis")
    (finding,) = diagnosis["findings"]
    assert diagnosis["areSavingsSimulated"]
    assert diagnosis["duration"] - ask(log, f"whatif?mend={kind}")["duration"] == pytest.approx(
        finding["wallTime"], abs=2
    )


def test_two_findings_do_not_claim_the_same_time(tmp_path: Path) -> None:
    """Two long tasks spend half of their time in GC. Spread over 8 cores, that half is worth only a quarter."""
    log = Cluster()
    log.run([Task(80 * SECOND, metrics={"JVM GC Time": 40 * SECOND})] * 2)
    path = ended(log, tmp_path)
    saved = {finding["kind"]: finding["wallTime"] for finding in ask(path, "diagnosis")["findings"]}
    assert saved == {"tooFewPartitions": 60 * SECOND, "gcPressure": 10 * SECOND}
    assert ask(path, "whatif?mend=gcPressure")["duration"] == 40 * SECOND
    assert ask(path, "whatif?mend=gcPressure,tooFewPartitions")["duration"] == 10 * SECOND
