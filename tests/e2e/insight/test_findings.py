"""Findings on logs of real Spark jobs: one with each fault, and a healthy twin of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import pytest

from tests.harness.events import App, column, pick
from tests.harness.support import ROOT, SAMPLE_IDS, Server, wait_until

FAULTS = ROOT / "tests/fixtures/faults"
KINDS = re.findall(r'X\(AG_FINDING_\w+, "(\w+)"\)', (ROOT / "schemas/finding.h").read_text())

# From what each job was written to do: figures with their least and greatest values, and a part of the next step.
EXPECTED: dict[str, tuple[dict[str, tuple[float, float]], str]] = {
    "dataSkew": ({"slow task": (8250, 9000), "median task": (250, 500), "slow tasks": (1, 1)}, "a salted key"),
    "slowHost": ({"their mean": (2500, 3000), "median task": (500, 700)}, "executor 1"),
    "stragglers": ({"slow task": (8000, 8500), "median task": (500, 700)}, "executor's log"),
    "hungTask": ({"unfinished after": (14000, 18500), "median task": (500, 700)}, "thread dump"),
    "spill": ({"spilled to disk": (30e6, 80e6), "tasks": (4, 4)}, "spark.memory.fraction=0.6 (now 0.02)"),
    "gcPressure": ({"of the run time": (0.3, 1)}, "spark.driver.memory"),
    "outOfMemory": ({"attempts out of memory": (2, 4), "executors lost to it": (1, 2)}, "spark.executor.memory"),
    "lostExecutors": ({"executors lost": (1, 1), "tasks run again": (2, 6)}, "executor's log"),
    "wastedWork": ({"attempts": (4, 4), "their task time": (6000, 7000)}, "Read the error of task"),
    "idleExecutors": ({"mean cores in use": (0.5, 1), "mean cores held": (5, 8)}, "about 2 cores"),
    "driverGaps": ({"longest gap": (16000, 17000), "gaps": (1, 1)}, "between stage 0 and stage 1"),
    "tooFewPartitions": ({"tasks": (1, 1), "tasks that could run at once": (4, 4)}, "at least 4 partitions"),
    "tooManyPartitions": ({"tasks": (2000, 2000)}, "about 8 partitions"),
    "smallFilesRead": ({"files": (600, 600), "total size": (24000, 24000)}, "about 1 file"),
    "smallFilesWritten": ({"files": (300, 300)}, "repartition"),
    "largeBroadcast": ({"size in memory": (200e6, 300e6)}, "spark.sql.autoBroadcastJoinThreshold"),
    "explodingJoin": ({"rows out": (8e7, 8e7), "growth": (4000, 4000)}, "repeats on both sides"),
    "unusedMemory": ({"heap": (2**33, 2**33)}, "spark.executor.memory=1g"),
    "streamBehind": ({"rows in a second": (9, 11), "rows done a second": (6, 8.4)}, "Add cores"),
    "streamBehind-capped": ({"rows in a batch": (500, 500), "interval": (950, 1050)}, "maxOffsetsPerTrigger"),
    "pythonUdf": ({"rows": (4000, 4000), "time in Python": (8000, 14000)}, "built-in functions"),
    "repeatedWork": ({"reads": (8, 8)}, "persist()"),
    "repeatedWork-rdd": ({"first computation": (8000, 8500)}, "persist()"),
    "noPruning": ({"partitions read": (29, 29), "rows kept": (172800, 172800)}, "the partition column dt"),
    "unpushedFilter": ({"rows read": (5e6, 5e6), "rows kept": (172800, 172800)}, "the bare column"),
    "narrowRepartition": ({"tasks": (1, 1)}, "change repartition(1) to repartition(4)"),
    "fileListing": ({"tasks": (1200, 1200)}, "parallelPartitionDiscovery.parallelism=4 (now 10000)"),
    "missedBroadcast": ({"smaller side": (24000, 24000), "larger side": (72e6, 72e6)}, "broadcast(the right side)"),
    "crossJoin": ({"pairs of rows": (8e8, 8e8), "rows out": (40000, 40000)}, "an equality"),
    "globalWindow": ({"tasks": (1, 1)}, "partitionBy"),
    "unusedCache": ({"task time of the stage": (12000, 15000)}, "without the cache"),
    "evictedCache": ({"rows computed": (1200, 1200), "most in one query": (400, 400)}, "MEMORY_AND_DISK"),
    "unusedOffHeap": ({"off-heap memory": (2**33, 2**33)}, "spark.memory.offHeap.size=1g (now 8g)"),
    "executorWait": ({"longest wait": (10000, 20000)}, "minExecutors=1 (now 0)"),
    "coreWait": ({"wait": (11000, 13000)}, "spark.scheduler.mode=FAIR (now FIFO)"),
}
UNPRICED = {"unusedMemory", "unusedOffHeap", "unusedCache", "coreWait"}


@pytest.fixture(scope="module")
def faults(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    home = tmp_path_factory.mktemp("faults")
    with Server([FAULTS, "--store", home / "store", "--data", home / "data"], home / "server.log") as server:
        yield server.wait_until_listed(*EXPECTED, *(f"{name}-healthy" for name in EXPECTED))


def follow(app: App, link: dict[str, Any]) -> Any:
    """Fails unless the link leads somewhere."""
    if "stageId" in link:
        stage = f"stages/{link['stageId']}/{link['stageAttemptId']}"
        if "taskId" not in link:
            return app(stage)
        (task,) = (task for task in app(f"{stage}/taskList?length=100") if task["taskId"] == link["taskId"])
        return task
    if "sqlExecutionId" in link:
        query = app(f"sql/{link['sqlExecutionId']}")
        if "nodeId" not in link:
            return query
        (node,) = (node for node in query["nodes"] if node["nodeId"] == link["nodeId"])
        return node
    if "executorId" in link:
        (executor,) = (executor for executor in app("allexecutors") if executor["id"] == link["executorId"])
        return executor
    return app(f"jobs/{link['jobId']}" if "jobId" in link else f"streaming-queries/{link['runId']}")


@pytest.mark.parametrize("kind", sorted({*KINDS, *EXPECTED}))
def test_a_job_with_a_fault_has_that_finding_alone(faults: Server, kind: str) -> None:
    app = App(faults, kind)
    (finding,) = app("diagnosis")["findings"]
    assert finding["kind"] == kind.split("-")[0]
    ranges, advice = EXPECTED[kind]
    figures = {figure["name"]: figure["value"] for figure in finding["figures"]}
    for name, (least, greatest) in ranges.items():
        assert least <= figures[name] <= greatest, name
    assert advice in finding["nextStep"]
    assert finding["figures"][0]["text"] in finding["statement"]
    assert (finding["share"] > 0) == (kind not in UNPRICED)
    assert finding["links"]
    assert all(follow(app, link) for link in finding["links"])


@pytest.mark.parametrize("kind", sorted({*KINDS, *EXPECTED}))
def test_a_healthy_twin_is_quiet(faults: Server, kind: str) -> None:
    assert pick(App(faults, f"{kind}-healthy")("diagnosis"), "findings findingTotals") == ([], [])


@pytest.mark.parametrize("name", ["app-tiny", "app-connect", "app-streaming", "app-thrift"])
def test_a_small_healthy_application_has_no_findings(samples: Server, name: str) -> None:
    assert App(samples, name)("diagnosis")["findings"] == []


@pytest.mark.parametrize(
    ("kind", "key", "field", "value"),
    [
        ("dataSkew", "taskId", "index", 5),
        ("stragglers", "taskId", "index", 9),
        ("hungTask", "taskId", "index", 9),
        ("slowHost", "taskId", "executorId", "1"),
        ("wastedWork", "taskId", "status", "FAILED"),
        ("lostExecutors", "executorId", "isActive", False),
        ("spill", "nodeId", "nodeName", "Sort"),
        ("smallFilesRead", "nodeId", "nodeName", "Scan csv"),
        ("largeBroadcast", "nodeId", "nodeName", "BroadcastExchange"),
        ("explodingJoin", "nodeId", "nodeName", "BroadcastHashJoin"),
        ("streamBehind", "runId", "name", "clicks"),
    ],
)
def test_a_link_leads_to_the_culprit(faults: Server, kind: str, key: str, field: str, value: object) -> None:
    app = App(faults, kind)
    (link,) = (link for link in app("diagnosis")["findings"][0]["links"] if key in link)
    assert follow(app, link)[field] == value


@pytest.mark.parametrize("kind", ["dataSkew", "stragglers", "wastedWork", "tooFewPartitions"])
def test_the_cost_is_about_what_the_twin_saves(faults: Server, kind: str) -> None:
    faulty, healthy = (App(faults, name)("diagnosis") for name in (kind, f"{kind}-healthy"))
    saved = faulty["criticalPath"]["stageTime"] - healthy["criticalPath"]["stageTime"]
    assert faulty["findings"][0]["wallTime"] == pytest.approx(saved, rel=0.2)


@pytest.mark.parametrize("name", SAMPLE_IDS)
def test_the_accounts_add_up(samples: Server, name: str) -> None:
    app = App(samples, name)
    diagnosis, overview = app("diagnosis"), app("overview")
    cores, path = diagnosis["coreTime"], diagnosis["criticalPath"]
    assert pick(cores, "held used") == pick(overview, "coreTime usedCoreTime")
    assert cores["used"] + cores["idle"] == cores["held"]
    assert overview["timeSplit"]["failedOrKilled"] <= cores["wasted"] <= cores["used"]
    assert path["stageTime"] + path["driverTime"] == path["duration"] == overview["duration"]
    shares = column(diagnosis["findings"], "share")
    assert shares == sorted(shares, reverse=True)


@pytest.mark.parametrize(
    ("kind", "about"),
    [
        ("pythonUdf", {"operator": "BatchEvalPython"}),
        ("missedBroadcast", {"operator": "SortMergeJoin", "keys": ["shop"]}),
        ("noPruning", {"operator": "Scan parquet", "table": "file:/data/clicks"}),
        ("repeatedWork", {"table": "file:/data/visits"}),
        ("fileListing", {"table": "file:/data/sales"}),
        ("globalWindow", {"operator": "Window"}),
    ],
)
def test_a_finding_names_its_thing(faults: Server, kind: str, about: dict[str, Any]) -> None:
    (finding,) = App(faults, kind)("diagnosis")["findings"]
    assert {key: finding[key] for key in about} == about
    assert kind in {"fileListing", "pythonUdf"} or "faults.scala:" in finding["callSite"]


def test_a_change_has_its_current_and_proposed_value(faults: Server) -> None:
    def changes(kind: str) -> Any:
        return App(faults, kind)("diagnosis")["findings"][0]["changes"]

    assert changes("narrowRepartition") == [
        {"current": "repartition(1)", "isDefault": False, "proposed": "repartition(4)"}
    ]
    assert pick(changes("spill")[0], "setting current isDefault proposed") == (
        "spark.memory.fraction",
        "0.02",
        False,
        "0.6",
    )
    assert pick(changes("fileListing")[0], "current isDefault") == ("10000", True)
    assert changes("stragglers") == []  # Spark does not speculate in local mode.


def test_the_critical_path_has_a_wait_apart_from_its_stage(faults: Server) -> None:
    path = App(faults, "executorWait")("diagnosis")["criticalPath"]
    wait, work = (step for step in path["steps"] if step.get("stageId") == 0)
    assert pick(wait, "waitsFor duration") == ("executors", path["waitTime"])
    assert "waitsFor" not in work
    assert wait["duration"] + work["duration"] == path["stageTime"]


def test_runs_are_found_by_their_findings_and_tables(faults: Server) -> None:
    for name in EXPECTED:
        App(faults, name)("diagnosis")

    def found(query: str) -> list[str]:
        return sorted(column(faults.json(f"search?{query}")["runs"], "id"))

    wait_until(lambda: found("finding=repeatedWork") == ["repeatedWork", "repeatedWork-rdd"], "the summaries")
    assert "unpushedFilter" in found("table=file:/data/archive")
    assert found("table=file:/data/arch") == []
