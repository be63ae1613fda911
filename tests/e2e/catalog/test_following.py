"""Logs that change while they are served."""

from __future__ import annotations

import gzip
import json
import os
import random
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pytest

from tests.harness.runs import (
    JUNE_FIRST,
    NO_SCANS,
    QUICK_SCANS,
    append,
    bytes_read,
    drafts,
    found,
    job_count,
    job_events,
    put,
    put_run,
    replays,
    run_events,
    state,
    stored,
)
from tests.harness.spark_install import Spark
from tests.harness.support import ROOT, SAMPLES, Serve, Server, log_bytes, wait_until

ROUTES = ("jobs", "stages?details=true", "allexecutors", "storage/rdd", "environment", "sql?length=1000")
CLOCKED = {"duration", "totalDuration", "gettingResultTime"}
LONG_AGO = 100_000


def answers(server: Server, app: str, ignored: set[str] | None = None) -> list[Any]:
    def keep(record: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in record.items() if key not in (ignored or ())}

    replies = (server.get(f"applications/{app}/{route}") for route in ROUTES)
    return [json.loads(reply.body, object_hook=keep) if reply.status == 200 else reply.status for reply in replies]


def wait_for_size(server: Server, app: str, size: int) -> None:
    wait_until(lambda: found(server).get(app, {}).get("logBytes") == size, f"{size} bytes to be listed")


def is_complete(server: Server, app: str) -> bool:
    return bool(server.json(f"applications/{app}")["attempts"][0]["completed"])


def sample_files(name: str) -> tuple[list[tuple[str, bytes]], str]:
    """The files of a running log in the order of writing, and the one whose name says that it runs."""
    if name == "app-tiny.gz":
        return [(f"{name}.inprogress", gzip.compress((SAMPLES / "app-tiny").read_bytes()))], f"{name}.inprogress"
    if (SAMPLES / name).is_file():
        return [(f"{name}.inprogress", (SAMPLES / name).read_bytes())], f"{name}.inprogress"
    marker = f"{name}/{next((SAMPLES / name).glob('appstatus_*')).name}.inprogress"
    parts = [(f"{name}/{part.name}", part.read_bytes()) for part in sorted((SAMPLES / name).glob("events_*"))]
    return [(marker, b""), *parts], marker


@pytest.mark.parametrize("name", [*sorted(path.name for path in SAMPLES.glob("*app-*")), "app-tiny.gz"])
@pytest.mark.concurrent
def test_a_log_cut_at_random_places_always_answers_as_a_fresh_replay(serve: Serve, tmp_path: Path, name: str) -> None:
    chance = random.Random(f"{name} {os.environ.get('AFTERGLOW_SEED', '')}")
    app = name.removeprefix("eventlog_v2_").split(".")[0]
    files, marker = sample_files(name)
    growing, copies = tmp_path / "growing", tmp_path / "copies"
    for directory in growing, copies:
        (directory / marker).parent.mkdir(parents=True)
    follower, fresh = serve(growing, *QUICK_SCANS), serve(copies, *QUICK_SCANS, "--abandon-after", "1ms")
    size = compared = 0
    for file, content in files:
        cuts = sorted({*chance.choices(range(len(content) + 1), k=2 if len(files) > 1 else 7), len(content)})
        for start, end in zip([0, *cuts], cuts, strict=False):
            append(growing / file, content[start:end])
            put(copies / file, content[:end], age=LONG_AGO)
            size += end - start
            if follower.get(f"applications/{app}").status == 200:  # not before its start event is whole
                wait_for_size(follower, app, size)
                wait_for_size(fresh, app, size)
                assert answers(follower, app, CLOCKED) == answers(fresh, app, CLOCKED), f"at byte {end} of {file}"
                assert (state(follower, app), state(fresh, app)) == ("following", "ready")
                compared += 1
    (growing / marker).rename(growing / marker.removesuffix(".inprogress"))
    wait_until(lambda: is_complete(follower, app))
    assert answers(follower, app) == answers(fresh, app)
    assert (state(follower, app), replays(follower), compared > 2) == ("ready", 1, True)


def running_log(logs: Path, app: str = "app-x", jobs: int = 1) -> Path:
    return put_run(logs, app, file=f"{app}.inprogress", duration=None, jobs=[None] * jobs)


def add_job(log: Path, job_id: int) -> None:
    append(log, log_bytes(job_events(job_id, JUNE_FIRST + 10 * job_id)))


@pytest.mark.concurrent
def test_only_the_new_bytes_are_read_and_no_walk_is_needed(serve: Serve, logs: Path, wide_logs: Path) -> None:
    *lines, end = (wide_logs / "app-wide").read_bytes().splitlines(keepends=True)
    log = put(logs / "app-wide.inprogress", b"".join(lines))
    server = serve(logs, *NO_SCANS)
    jobs = job_count(server, "app-wide")
    before = bytes_read(server)
    add_job(log, 99)
    wait_until(lambda: job_count(server, "app-wide") == jobs + 1)
    assert bytes_read(server) - before < log.stat().st_size / 10
    append(log, end)
    log.rename(logs / "app-wide")
    wait_until(lambda: is_complete(server, "app-wide"))
    assert (job_count(server, "app-wide"), replays(server)) == (jobs + 1, 1)


@pytest.mark.concurrent
def test_answers_are_whole_snapshots_while_the_log_grows(serve: Serve, logs: Path) -> None:
    log = running_log(logs)
    server = serve(logs, *QUICK_SCANS).wait_until_listed("app-x")

    def watch() -> None:
        seen = 0
        while seen < 200:
            jobs = server.json("applications/app-x/jobs")
            assert [job["jobId"] for job in jobs] == list(reversed(range(len(jobs))))
            assert len(jobs) >= seen
            seen = len(jobs)

    with ThreadPoolExecutor(4) as clients:
        watchers = [clients.submit(watch) for _ in range(4)]
        for job_id in range(1, 200):
            add_job(log, job_id)
            assert server.listed() == ["app-x"]
    for watcher in watchers:
        watcher.result()


@pytest.mark.concurrent
def test_a_replaced_or_shortened_log_starts_over(serve: Serve, logs: Path) -> None:
    log = running_log(logs, jobs=3)
    server = serve(logs, *QUICK_SCANS)
    assert job_count(server, "app-x") == 3
    os.truncate(log, len(log_bytes(run_events("app-x", duration=None))))
    wait_until(lambda: job_count(server, "app-x") == 1)
    put_run(logs, "app-x", file=log.name, duration=None, jobs=["broken"] * 4)
    wait_until(lambda: [job["status"] for job in server.json("applications/app-x/jobs")] == ["FAILED"] * 4)


def test_a_compacted_log_answers_as_a_fresh_replay_of_it(serve: Serve, logs: Path) -> None:
    events, log = run_events("app-x", duration=None, jobs=[None] * 3), logs / "eventlog_v2_app-x"
    put(log / "appstatus_app-x.inprogress", b"")
    first = put(log / "events_1_app-x", log_bytes(events[:6]))
    second = put(log / "events_2_app-x", log_bytes(events[6:]))
    server = serve(logs, *QUICK_SCANS)
    assert job_count(server, "app-x") == 3
    put(log / "events_1_app-x.compact", log_bytes(events[:2]))
    first.unlink()
    add_job(second, 3)
    wait_until(lambda: [job["jobId"] for job in server.json("applications/app-x/jobs")] == [3, 2])


def test_a_log_that_grows_without_saying_so_in_its_name_is_followed(serve: Serve, logs: Path) -> None:
    log = put_run(logs / "cluster", "app-x", file="eventlog", duration=None)
    server = serve(logs, *QUICK_SCANS).wait_until_listed("app-x")
    for job_id in 1, 2, 3:
        add_job(log, job_id)
        wait_for_size(server, "app-x", log.stat().st_size)
        assert job_count(server, "app-x") == job_id + 1
    assert (found(server)["app-x"]["outcome"], replays(server)) == ("running", 1)


def test_clocks_run_while_a_log_grows_and_stop_when_it_is_abandoned(serve: Serve, logs: Path, store: Path) -> None:
    lines = (SAMPLES / "app-tiny").read_bytes().splitlines(keepends=True)
    cut = next(number for number, line in enumerate(lines) if b"SparkListenerTaskStart" in line)
    log = put(logs / "app-tiny.inprogress", b"".join(lines[: cut + 1]))
    server = serve(logs, "--abandon-after", "2s").wait_until_listed("app-tiny")

    def duration() -> int:
        return int(server.json("applications/app-tiny/stages/0/0/taskList")[0].get("duration", 0))

    append(log, lines[cut + 1][:10])
    first = duration()
    wait_until(lambda: duration() != first, "the clock to move")
    wait_until(lambda: stored(store) == {"app-tiny"}, "the replay to be finished unasked")
    assert (duration(), drafts(store), replays(server)) == (0, [], 1)


@pytest.mark.concurrent
def test_live_replays_are_bounded_and_one_that_was_dropped_starts_over(serve: Serve, logs: Path, store: Path) -> None:
    files = {app: running_log(logs, app) for app in ("app-a", "app-b", "app-c")}
    server = serve(logs, *QUICK_SCANS, "--live-replays", 2)
    assert [job_count(server, app) for app in files] == [1, 1, 1]
    wait_until(lambda: [state(server, app) for app in files] == ["notStarted", "following", "following"])
    add_job(files["app-a"], 1)
    wait_until(lambda: job_count(server, "app-a") == 2)
    shutil.rmtree(logs)
    wait_until(lambda: not server.listed() and not drafts(store), "deleted logs to be let go")


@pytest.mark.concurrent
def test_live_replays_are_bounded_by_their_memory(serve: Serve, logs: Path) -> None:
    apps = [f"app-{number:02}" for number in range(20)]
    for app in apps:
        running_log(logs, app)
    roomy, tight = serve(logs, *QUICK_SCANS), serve(logs, *QUICK_SCANS, "--live-memory", "1")
    assert [job_count(server, app) for server in (roomy, tight) for app in apps] == [1] * 40
    wait_until(lambda: [state(tight, app) for app in apps] == ["notStarted"] * 19 + ["following"])
    assert {state(roomy, app) for app in apps} == {"following"}


def wait_for_success(server: Server, app: str, job_id: int) -> None:
    wait_until(lambda: b"SUCCEEDED" in server.get(f"applications/{app}/jobs/{job_id}").body, f"job {job_id}")


JOB = """
import sys
from pyspark.sql import SparkSession
spark = (SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false")
         .config("spark.eventLog.enabled", "true").config("spark.eventLog.dir", sys.argv[1]).getOrCreate())
print(spark.sparkContext.applicationId, flush=True)
for line in sys.stdin:
    spark.range(0, 1000, 1, 4).write.format("noop").mode("overwrite").save()
spark.stop()
"""


@pytest.mark.spark
def test_a_real_spark_job_is_followed_to_its_end(spark: Spark, serve: Serve, logs: Path, tmp_path: Path) -> None:
    server = serve(logs)
    command = [str(spark.python), "-c", JOB, str(logs)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=spark.environment(), cwd=tmp_path, stdin=pipe, stdout=pipe, text=True) as job:
        assert job.stdin and job.stdout
        app = job.stdout.readline().strip()
        server.wait_until_listed(app)
        for job_id in range(3):
            print(file=job.stdin, flush=True)
            wait_for_success(server, app, job_id)
            assert (found(server)[app]["outcome"], state(server, app)) == ("running", "following")
    wait_until(lambda: is_complete(server, app))
    assert answers(server, app) == answers(serve(logs, "--store", tmp_path / "fresh"), app)
    assert (found(server)[app]["outcome"], replays(server)) == ("succeeded", 1)


@pytest.mark.spark
@pytest.mark.plain_build
def test_a_browser_follows_a_real_spark_job(spark: Spark) -> None:
    command = ["node", "--test", "tests/driver.spark.js"]
    environment = {**spark.environment(), "DRIVER_PROGRAM": JOB}
    done = subprocess.run(command, cwd=ROOT / "server/ui", env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
