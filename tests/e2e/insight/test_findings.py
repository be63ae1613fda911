"""Findings on logs of real Spark jobs: one with each fault, and a healthy twin of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import pytest

from tests.harness.events import App, column, pick
from tests.harness.support import ROOT, SAMPLE_IDS, Server

FAULTS = ROOT / "tests/fixtures/faults"
KINDS = re.findall(r'X\(AG_FINDING_\w+, "(\w+)"\)', (ROOT / "schemas/finding.h").read_text())

# From what each job was written to do: figures with their least and greatest values, and a part of the next step.
EXPECTED: dict[str, tuple[dict[str, tuple[float, float]], str]] = {
    "dataSkew": ({"slow task": (8250, 9000), "median task": (250, 500), "slow tasks": (1, 1)}, "hot ones"),
    "slowHost": ({"their mean": (2500, 3000), "median task": (500, 700)}, "executor 1"),
    "stragglers": ({"slow task": (8000, 8500), "median task": (500, 700)}, "spark.speculation"),
    "hungTask": ({"unfinished after": (14000, 18500), "median task": (500, 700)}, "thread dump"),
    "spill": ({"spilled to disk": (30e6, 80e6), "tasks": (4, 4)}, "8 partitions"),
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
}


@pytest.fixture(scope="module")
def faults(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    home = tmp_path_factory.mktemp("faults")
    with Server([FAULTS, "--store", home / "store", "--data", home / "data"], home / "server.log") as server:
        yield server.wait_until_listed(*KINDS, *(f"{kind}-healthy" for kind in KINDS))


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


@pytest.mark.parametrize("kind", KINDS)
def test_a_job_with_a_fault_has_that_finding_alone(faults: Server, kind: str) -> None:
    app = App(faults, kind)
    (finding,) = app("diagnosis")["findings"]
    assert finding["kind"] == kind
    ranges, advice = EXPECTED[kind]
    figures = {figure["name"]: figure["value"] for figure in finding["figures"]}
    for name, (least, greatest) in ranges.items():
        assert least <= figures[name] <= greatest, name
    assert advice in finding["nextStep"]
    assert finding["figures"][0]["text"] in finding["statement"]
    assert (finding["share"] > 0) == (kind != "unusedMemory")
    assert finding["links"]
    assert all(follow(app, link) for link in finding["links"])


@pytest.mark.parametrize("kind", KINDS)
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
