"""The tuner: what it proposes, what it is too careful to propose, and in which forms."""

from __future__ import annotations

import json
import shlex
from pathlib import Path
from typing import Any

import pytest

from tests.harness.cluster import MINUTE, SECOND, Cluster, Task
from tests.harness.events import column, zstd_events
from tests.harness.runs import scanned
from tests.harness.support import ROOT, Event, Serve, events_named, run, write_log

FAULTS = ROOT / "tests/fixtures/faults"
TUNING = ROOT / "tests/fixtures/tuning"
GIB, DAY = 2**30, 86_400_000
WAITING = {"Executor CPU Time": 1, "Shuffle Read Metrics": {}}


@pytest.fixture
def nowhere(tmp_path: Path) -> list[object]:
    (tmp_path / "nowhere").mkdir()
    return ["--in", tmp_path / "nowhere"]


def tune(log: Path, *options: object) -> Any:
    done = run("tune", log, "--json", *options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def changes(tuning: Any) -> dict[str, tuple[str, str]]:
    return {one["key"].removeprefix("spark."): (one["current"], one["proposed"]) for one in tuning["settings"]}


def ended(log: Cluster, directory: Path, day: int = 0) -> Path:
    log.end()
    log.events[1] |= {"App ID": f"app-{day}"}
    text = json.dumps(log.events)
    events = json.loads(text, parse_int=lambda number: int(number) + (day * DAY if len(number) == 13 else 0))
    return write_log(directory / f"app-{day}", events)


def test_a_healthy_run_gets_no_proposal(serve: Serve) -> None:
    server = scanned(serve(FAULTS, "--no-prewarm", "--job-rule", "(.+)=$1"))
    healthy = [name for name in server.listed() if name.endswith("-healthy")]
    assert len(healthy) > 30
    assert {name: found for name in healthy if (found := changes(server.json(f"applications/{name}/tune")))} == {}


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("idleExecutors", {"cores.max": ("8", "4")}),
        ("unusedMemory", {"executor.memory": ("8g", "4g")}),
        ("unusedOffHeap", {"memory.offHeap.size": ("8g", "2g")}),
        ("outOfMemory", {"executor.memory": ("1g", "2g")}),
        ("missedBroadcast", {"sql.autoBroadcastJoinThreshold": ("-1", "10m")}),
        ("spill", {"memory.fraction": ("0.02", "0.6")}),
        ("dataSkew", {}),
    ],
)
def test_a_fault_gets_its_setting(nowhere: list[object], fault: str, expected: Any) -> None:
    tuning = tune(FAULTS / f"{fault}.zstd", *nowhere)
    assert changes(tuning) == expected
    assert all(one["reason"] and one["evidence"] for one in tuning["settings"])


@pytest.mark.parametrize(
    ("master", "options", "expected"),
    [
        ("yarn", [], {}),
        ("yarn", ["--goal", "time"], {"executor.instances": ("2", "8")}),
        ("spark://master:7077", ["--goal", "time"], {"cores.max": ("8", "32")}),
        ("k8s://https://cluster", ["--deadline", "9m"], {"executor.instances": ("2", "4")}),
        ("yarn", ["--deadline", "17m"], {}),
    ],
)
def test_the_size_follows_the_goal_by_a_bounded_step(tmp_path: Path, master: str, options: Any, expected: Any) -> None:
    log = Cluster(settings={"spark.master": master})
    log.run([Task(MINUTE, metrics=WAITING)] * 128)
    tuning = tune(ended(log, tmp_path), *options)
    assert changes(tuning) == expected
    assert tuning["predicted"]["duration"] * tuning["predicted"]["cores"] == pytest.approx(128 * MINUTE, rel=1e-3)


def with_heap(peak: float | None, spill: int = 0) -> Cluster:
    log = Cluster("a", {"spark.executor.memory": "16g"})
    log.run([Task(30 * SECOND, metrics={"Disk Bytes Spilled": spill})] * 8)
    for end in events_named(log.events, "TaskEnd") if peak else []:
        end["Task Executor Metrics"] = {"JVMHeapMemory": int((peak or 0) * GIB)}
    return log


@pytest.mark.parametrize(
    ("earlier", "proposed", "note"),
    [
        ([], "8g", None),
        ([(6, 0), (1, 0)], "9g", None),
        ([(12, 0), (1, 0)], None, "used much more"),
        ([(None, 0)], None, "too few samples"),
        ([(1, 1)], None, "signs of needing memory"),
    ],
)
def test_memory_is_sized_for_the_worst_recent_run(logs: Path, earlier: Any, proposed: Any, note: Any) -> None:
    for day, (peak, spill) in enumerate(earlier):
        ended(with_heap(peak, spill), logs, day)
    tuning = tune(ended(with_heap(1), logs, len(earlier)))
    assert changes(tuning) == ({"executor.memory": ("16g", proposed)} if proposed else {})
    assert [note in text for text in tuning["notes"]] == ([True] if note else [])


def test_memory_does_not_shrink_without_samples(logs: Path) -> None:
    assert changes(tune(ended(with_heap(None), logs))) == {}


def test_the_heap_of_a_databricks_node_stays(logs: Path) -> None:
    log = with_heap(1)
    events_named(log.events, "EnvironmentUpdate")[0]["Spark Properties"] |= {
        "spark.databricks.clusterUsageTags.clusterId": "0101-a"
    }
    tuning = tune(ended(log, logs))
    assert (changes(tuning), ["type of node" in note for note in tuning["notes"]]) == ({}, [True])


@pytest.mark.parametrize(
    ("initial", "key", "proposed"),
    [(None, "maxExecutors", "4"), ("2", "maxExecutors", "4"), ("8", "initialExecutors", "2")],
)
def test_fewer_executors_at_the_start_are_counted_on_only_if_a_setting_governs_them(
    logs: Path, initial: str | None, key: str, proposed: str
) -> None:
    """Eight executors are there from the start, whether or not a setting asked for them."""
    asked = {"spark.dynamicAllocation.initialExecutors": initial} if initial else {}
    log = Cluster("abcdefgh", {"spark.master": "yarn", "spark.dynamicAllocation.enabled": "true", **asked})
    log.run([Task(50 * SECOND, metrics=WAITING)])
    log.run([Task(10 * SECOND, metrics=WAITING)] * 32)
    assert changes(tune(ended(log, logs))) == {f"dynamicAllocation.{key}": ("8", proposed)}


def dying_of(error: str, settings: Event) -> Cluster:
    log = Cluster("a", settings)
    stage = log.begin(1)
    log.schedule(stage, [Task(MINUTE, reason={"Reason": "ExceptionFailure", "Full Stack Trace": error})])
    lost = f"most recent failure: Lost task 0.0 in stage 0.0 (TID 0) (a executor 1): {error}"
    log.finish(stage, f"Job aborted due to stage failure: Task 0 in stage 0.0 failed 1 times, {lost}")
    return log


OFF_HEAP = "java.lang.RuntimeException: Not enough spark off-heap execution memory."
POOL = {"spark.memory.offHeap.enabled": "true", "spark.memory.offHeap.size": "3g"}
HEAP = "java.lang.OutOfMemoryError: Java heap space"


@pytest.mark.parametrize(
    ("error", "settings", "expected"),
    [
        (HEAP, {"spark.executor.memory": "6g"}, {"executor.memory": ("6g", "12g")}),
        (HEAP, {"spark.executor.memory": "48g"}, {"executor.cores": ("4", "2")}),
        ("java.lang.OutOfMemoryError: Direct buffer memory", {}, {"executor.memoryOverhead": ("384m", "1408m")}),
        (OFF_HEAP, POOL, {"memory.offHeap.size": ("3g", "6g")}),
        (OFF_HEAP, {}, {}),
        ("java.lang.IllegalStateException: no such shop", {}, {}),
    ],
)
def test_a_run_that_died_of_memory_gets_the_settings_for_its_retry(
    logs: Path, error: str, settings: Any, expected: Any
) -> None:
    tuning = tune(ended(dying_of(error, settings), logs))
    assert changes(tuning) == expected
    assert "predicted" not in tuning
    assert ("for its retry" in tuning["summary"]) == bool(expected)


def test_memory_does_not_shrink_after_a_memory_failure(logs: Path) -> None:
    ended(dying_of(HEAP, {"spark.executor.memory": "8g"}), logs)
    assert changes(tune(ended(with_heap(1), logs, 1))) == {}


def test_the_settings_come_as_options_or_as_a_file(tmp_path: Path, nowhere: list[object]) -> None:
    log = ROOT / "tests/fixtures/sizes/even-on-4.zstd"
    options = run("tune", log, "--goal", "time", "--format", "conf", *nowhere).stdout
    assert (options, shlex.split(options)[1]) == ("--conf 'spark.master=local[16]'\n", "spark.master=local[16]")
    events = zstd_events(FAULTS / "unusedMemory.zstd")
    events_named(events, "EnvironmentUpdate")[0]["Spark Properties"]["spark.executor.memory"] = "8g\nspark.evil=1"
    lines = run("tune", write_log(tmp_path / "app", events), "--format", "properties", *nowhere).stdout.splitlines()
    assert [line for line in lines if line and not line.startswith("# ")] == ["spark.executor.memory 4g"]


@pytest.mark.parametrize(
    "options",
    ["--goal speed", "--goal deadline", "--deadline 0s", "--deadline 30", "--deadline soon", "--format xml",
     "--deadline 1m --goal cost"],
)  # fmt: skip
def test_a_bad_option_is_refused_by_name(options: str) -> None:
    done = run("tune", FAULTS / "spill.zstd", *options.split())
    assert (done.returncode, options.split()[0].lstrip("-") in done.stderr) == (2, True)


def test_a_run_that_took_the_advice_shows_predicted_beside_measured(serve: Serve) -> None:
    server = scanned(serve(TUNING, "--no-prewarm"))
    for turn in ("before", "after"):
        (taken,) = server.json(f"applications/few-executors-{turn}/tune?followUps=true")["followUps"]
        assert (taken["advisedId"], taken["measured"]["id"]) == ("few-executors-before", "few-executors-after")
        assert (taken["goal"], taken["keys"], taken["succeeded"]) == ("time", ["spark.cores.max"], True)
        assert taken["predicted"]["cores"] == taken["measured"]["cores"]
    retries = server.json("applications/executor-heap-after/tune?followUps=true")["followUps"]
    assert column(retries, "keys") == [["spark.executor.memory"]]
    printed = run(
        "tune",
        "--server",
        f"http://127.0.0.1:{server.port}",
        "few-executors-before",
        "--goal",
        "time",
        "--format",
        "conf",
    )
    assert printed.stdout.startswith("--conf spark.cores.max=")
