"""Input past the limits in docs/reference/logs.md is refused in words, and within bounded memory."""

from __future__ import annotations

import json
import resource
import subprocess
from pathlib import Path

import pytest

from tests.harness.events import Log, stage_info
from tests.harness.machine import HAS_SANITIZER
from tests.harness.programs import MIB
from tests.harness.support import AFTERGLOW, PATIENCE_SECONDS, log_bytes, tiny_events, write_around, write_log, zstd


def cap_memory():
    """Thread stacks are counted too, though never touched."""
    if not HAS_SANITIZER:
        resource.setrlimit(resource.RLIMIT_DATA, (3 << 30, 3 << 30))


def get(log: Path, route: str, most_mib: int) -> tuple[int, str, str]:
    with (log.parent / "out").open("w+") as out, (log.parent / "err").open("w+") as err:
        # A child of this process would begin with its peak, so `time` stands between.
        command = ["/usr/bin/time", "-o", log.parent / "peak", "-qf", "%M", AFTERGLOW, "get", log, route]
        status = subprocess.run(
            command, stdout=out, stderr=err, preexec_fn=cap_memory, timeout=PATIENCE_SECONDS
        ).returncode
    assert HAS_SANITIZER or int((log.parent / "peak").read_text()) < most_mib << 10
    return status, (log.parent / "out").read_text(), (log.parent / "err").read_text()


def problems(log: Path, most_mib: int) -> list[str]:
    """The log is served to its end all the same."""
    status, out, _ = get(log, "replay", most_mib)
    assert status == 0
    report = json.loads(out)["report"]
    assert report["eventsRead"] == len(tiny_events())
    return [problem["cause"] for problem in report["problems"]]


@pytest.mark.parametrize(
    ("filler", "message"),
    [
        (b"a", "the file expands to more than 1024 MiB plus 1000 times its size, which is the limit"),
        (b"\n", "which is the limit"),
        (b"no event\n", "more than 1000000 lines are no events, which is the limit"),
    ],
)
@pytest.mark.heavy
def test_a_bomb_is_refused(logs, filler, message):
    log = write_around(logs / "bomb", zstd(b"\nx"), zstd(filler * (64 * MIB // len(filler))) * 1000)
    status, _, err = get(log, "jobs", 300)
    assert status == 1
    assert "bomb, " in err and message in err.splitlines()[-1]


@pytest.mark.heavy
def test_a_line_that_is_too_long_is_skipped(logs):
    log = write_around(logs / "long", zstd(b'{"Event":"'), zstd(b"a" * 57 * MIB) * 9)
    assert problems(log, 600) == ["the line is longer than 512 MiB, which is the limit"]


def test_a_log_that_ends_in_a_huge_hole_is_listed_from_its_ends(serve, logs):
    with write_log(logs / "app-tiny", tiny_events()).open("ab") as file:
        file.truncate(1 << 40)
    serve(logs).wait_until_listed("app-tiny")


@pytest.mark.parametrize("opener", [b"[", b'{"a":'])
def test_a_line_that_is_too_deep_is_skipped(logs, opener):
    log = write_around(logs / "deep", zstd(b'{"Event":"SparkListenerJobEnd","x":' + opener * MIB))
    assert problems(log, 150) == ["nested more than 50000 deep, which is the limit"]


@pytest.mark.parametrize("item", [b'{"Stage ID":1},', b"{},"])
def test_a_line_of_too_many_values_is_skipped(logs, item):
    line = b'{"Event":"SparkListenerJobStart","Job ID":9,"Stage Infos":[' + item * 3 * MIB + b"{}]}"
    (problem,) = problems(write_around(logs / "wide", zstd(line)), 500)
    assert problem.startswith("too many values: the limit is")


@pytest.mark.parametrize(
    ("key", "most", "message"),
    [
        ("App ID", 1024, "its App ID is longer than 1024 bytes, which is the limit"),
        ("App Attempt ID", 1024, "its App Attempt ID is longer than 1024 bytes, which is the limit"),
        ("App Name", MIB - 100, "its name, user and ACLs take more than 1024 KiB, which is the limit"),
    ],
)
def test_long_ids_and_names_have_a_limit(logs, key, most, message):
    log = Log()
    log.events[1][key] = "a" * most
    assert get(write_log(logs / "app-made", log.events), "jobs", 100)[:2] == (0, "[ ]\n")
    log.events[1][key] += "a" * (1 if "ID" in key else 100)
    status, _, err = get(write_log(logs / "app-made", log.events), "jobs", 100)
    assert status == 1 and message in err


@pytest.mark.parametrize("huge", [2**31 - 1, 2**63 - 1])
def test_huge_numbers_size_nothing(logs, huge):
    log = Log()
    log.executor("1")
    log.events[-2]["Executor Info"]["Total Cores"] = huge
    level = {"Use Disk": False, "Use Memory": True, "Deserialized": True, "Replication": 1}
    rdd = {"RDD ID": huge, "Name": "rdd", "Storage Level": level, "Number of Partitions": huge}
    info = {**stage_info(huge, huge, attempt=huge), "RDD Info": [rdd]}
    log.query(0)
    log.job(huge, info, sql=0)
    stage = log.submit(info)
    task = log.start_task(stage, huge - 1)
    log.now = 10**15
    log.end_task(task, run_time=huge, updates={huge: 5})
    block = {"Block ID": f"rdd_{huge}_{huge - 1}", "Storage Level": level, "Memory Size": 1, "Disk Size": 0}
    log.add("BlockUpdated", {"Block Updated Info": {"Block Manager ID": log.events[3]["Block Manager ID"], **block}})
    log.complete(stage)
    log.end_job(huge)
    log.end_query(0)
    path = write_log(logs / "app-made", log.events)
    (shown,) = json.loads(get(path, "stages?details=true&withSummaries=true", 100)[1])
    assert (shown["numTasks"], shown["tasks"]["0"]["index"]) == (huge, huge - 1)
    for route in "jobs", "sql", "storage/rdd", "allexecutors", "overview", "diagnosis":
        assert get(path, route, 100)[0] == 0


def write_stage_of(path: Path, tasks: int) -> Path:
    """The first is a straggler."""
    log = Log()
    log.job(0, info := stage_info(0, tasks))
    stage = log.submit(info)
    first = log.start_task(stage, 0)
    log.now += 600_000
    log.end_task(first, None, 600_000)
    (start, end), head = log.events[-2:], len(log.events)
    quick = {**end["Task Info"], "Task ID": "@", "Index": "@", "Finish Time": end["Task Info"]["Launch Time"] + 1}
    metrics = {"Executor Run Time": 1}
    pattern = log_bytes([{**start, "Task Info": quick}, {**end, "Task Info": quick, "Task Metrics": metrics}])
    log.finish(stage)
    log.end()
    with subprocess.Popen(["zstd", "-q1", "-o", path], stdin=subprocess.PIPE) as packer:
        packer.stdin.write(log_bytes(log.events[:head]))
        packer.stdin.writelines(pattern.replace(b'"@"', b"%d" % task) for task in range(1, tasks))
        packer.stdin.write(log_bytes(log.events[head:]))
    return path


@pytest.mark.plain_build
def test_findings_do_not_hold_the_tasks_of_a_large_stage(logs):
    _, out, _ = get(write_stage_of(logs / "wide", 2_000_000), "diagnosis", 110)
    (finding,) = (each for each in json.loads(out)["findings"] if each["kind"] == "stragglers")
    assert "task 0 took 10 min against a median of 1 ms" in finding["statement"]
