"""Finding logs, and Spark's routes that list them."""

from __future__ import annotations

import gzip
import io
import os
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.harness.failing import Failing, shut_down
from tests.harness.runs import (
    HOUR,
    JUNE_FIRST,
    NO_SCANS,
    QUICK_SCANS,
    flip_byte,
    job_count,
    put,
    put_run,
    put_runs,
    run_events,
    scanned,
    stored,
)
from tests.harness.support import SAMPLES, Serve, log_bytes, run, wait_until, write_log


def test_applications_are_filtered_and_ordered_as_in_spark(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-a", duration=HOUR)
    put_run(logs, "app-b", duration=HOUR)
    put_run(logs, "app-late", start=JUNE_FIRST + 48 * HOUR)
    put_run(logs, "app-running", file="app-running.inprogress")
    put_run(logs, "app-cut", start=JUNE_FIRST + 48 * HOUR, duration=None)
    put_run(logs, "app-ancient", start=1_000_000)
    server = scanned(serve(logs))
    expected = {
        "": "late b a running cut",
        "status=completed": "late b a",
        "status=RUNNING": "running cut",
        "status=running&status=completed&limit=4": "late b a running",
        "limit=0": "",
        "limit=-1": "",
        "minDate=2024-06-02": "late cut",
        "maxDate=2024-06-01": "b a running",
        "minEndDate=2024-06-01T01:00:00.001GMT": "late running cut",
        "maxEndDate=2024-06-01T01:00:00.000GMT": "b a",
        "minDate=1970-01-01&minEndDate=1970-01-01&maxDate=2000-01-01": "ancient",
    }
    listed = {query: " ".join(app["id"][4:] for app in server.json(f"applications?{query}")) for query in expected}
    assert listed == expected


def test_attempts_make_one_application_with_the_newest_first(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-x", attempt="1", file="app-x_1", name="first", duration=None)
    put_run(logs, "app-x", attempt="2", file="app-x_2", name="second", start=JUNE_FIRST + HOUR, jobs=[None] * 2)
    server = scanned(serve(logs))
    application = server.json("applications/app-x")
    assert server.json("applications?status=completed") == [application]
    assert application["name"] == "second"
    assert application["attempts"] == [server.json(f"applications/app-x/{attempt}") for attempt in "21"]
    assert [(a["completed"], a["duration"], a["endTimeEpoch"]) for a in application["attempts"]] == [
        (True, HOUR, JUNE_FIRST + 2 * HOUR),
        (False, 0, -1),
    ]
    assert (job_count(server, "app-x/1"), job_count(server, "app-x/2")) == (1, 2)
    refusals = {path: server.get(f"applications/{path}") for path in ("app-y", "app-x/3", "app-x/jobs", "app-x/3/jobs")}
    assert [(reply.status, reply.text) for reply in refusals.values()] == [
        (404, "unknown app: app-y"),
        (404, "unknown app app-x, attempt 3"),
        (404, "no such app: app-x"),
        (404, "no such app: app-x/3"),
    ]


def test_listing_replays_nothing(serve: Serve, store: Path) -> None:
    server = scanned(serve(SAMPLES))
    assert server.json("applications/app-etl")["attempts"][0]["completed"]
    assert stored(store) == set()


def test_of_two_logs_of_one_attempt_the_complete_and_then_the_newer_is_served(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-x", file="older", age=200, jobs=[None])
    newer = put_run(logs, "app-x", file="newer", age=100, jobs=[None] * 2)
    put_run(logs, "app-x", file="newest.inprogress", jobs=[None] * 3)
    server = scanned(serve(logs, *QUICK_SCANS))
    assert len(server.json("applications/app-x")["attempts"]) == 1
    assert job_count(server, "app-x") == 2
    assert f"and not {logs / 'older'}" in server.log()
    newer.unlink()
    wait_until(lambda: job_count(server, "app-x") == 1, "the other log to take over")


def test_unreadable_logs_are_named_with_their_cause_and_other_files_are_not(serve: Serve, logs: Path) -> None:
    put(logs / "headless", log_bytes(run_events("app-x")[2:]))
    put(logs / "app-noise", b"not JSON\n")
    put(logs / "app-never-began.inprogress", log_bytes(run_events("app-x")[:1]), age=10_000)
    put(logs / "app-starting.inprogress", log_bytes(run_events("app-x")[:1]))
    put(logs / "notes.txt", b"moved on Friday\n")
    put(logs / "app-empty", b"")
    server = scanned(serve(logs, *QUICK_SCANS))
    causes = {Path(entry["path"]).name: entry["cause"] for entry in server.json("unreadable")}
    assert list(causes) == ["app-never-began.inprogress", "app-noise", "headless"]
    assert "SparkListenerApplicationStart" in causes["headless"]
    assert f"{logs / 'headless'} is not listed" in server.log()
    put_run(logs, "app-mended", file="headless")
    server.wait_until_listed("app-mended")
    assert len(server.json("unreadable")) == 2


def test_a_deleted_log_leaves_the_listing(serve: Serve, logs: Path) -> None:
    put_runs(logs, 2)
    server = serve(logs, *QUICK_SCANS)
    assert job_count(server, "app-0000") == 1
    (logs / "app-0000").unlink()
    wait_until(lambda: server.listed() == ["app-0001"])
    assert server.get("applications/app-0000/jobs").status == 404


@pytest.mark.parametrize("route", ["app-new", "app-new/jobs", "app-new/logs", "app-new/replay"])
def test_an_application_asked_for_before_the_next_scan_is_found_at_once(serve: Serve, logs: Path, route: str) -> None:
    server = scanned(serve(logs, *NO_SCANS))
    put_run(logs, "app-new", file="any name")
    assert server.get(f"applications/{route}").status == 200


def test_a_log_that_moved_or_was_overwritten_since_the_scan_is_never_served_wrong(serve: Serve, logs: Path) -> None:
    put_runs(logs, 2)
    server = scanned(serve(logs, *NO_SCANS))
    (logs / "app-0000").rename(logs / "moving")
    assert server.get("applications/app-0000/logs").status == 200
    (logs / "moving").rename(logs / "moved")
    assert job_count(server, "app-0000") == 1
    put_run(logs, "app-other", file="app-0001", jobs=[None] * 5)
    assert server.get("applications/app-0001/jobs").status == 404


def test_a_restart_reads_only_the_logs_that_changed(serve: Serve, logs: Path) -> None:
    put_runs(logs, 3)
    scanned(serve(logs)).stop()
    unchanged = logs / "app-0000"
    before = unchanged.stat()
    unchanged.write_bytes(b"?" * before.st_size)  # reading it again would show
    os.utime(unchanged, ns=(before.st_atime_ns, before.st_mtime_ns))
    put_run(logs, "app-0001", name="renamed", start=JUNE_FIRST + HOUR)
    (logs / "app-0002").unlink()
    names = {app["id"]: app["name"] for app in scanned(serve(logs)).json("applications")}
    assert names == {"app-0000": "report", "app-0001": "renamed"}


@pytest.mark.parametrize("offset", [3, 200, -5])
def test_a_damaged_listing_is_made_again(serve: Serve, logs: Path, store: Path, offset: int) -> None:
    ids = put_runs(logs, 5)
    scanned(serve(logs)).stop()
    flip_byte(next(store.glob("listings/*[!k]")), offset)
    assert scanned(serve(logs)).listed() == ids[::-1]


def test_the_kept_listing_shrinks_when_logs_go(serve: Serve, logs: Path, store: Path) -> None:
    ids = put_runs(logs, 400)
    server = scanned(serve(logs, *QUICK_SCANS))
    journal = next(store.glob("listings/*[!k]"))
    full = journal.stat().st_size
    for app_id in ids[1:]:
        (logs / app_id).unlink()
    wait_until(lambda: server.listed() == ids[:1] and journal.stat().st_size < full / 2)
    server.stop()
    assert scanned(serve(logs)).listed() == ids[:1]


def test_the_first_scan_lists_the_newest_logs_first(serve: Serve, logs: Path) -> None:
    ids = put_runs(logs, 3000)
    server = serve(logs)
    first = wait_until(server.listed)
    # One that is slow to read may be overtaken, by as many as are read at once.
    assert set(first) <= set(ids[-len(first) - max(4, os.cpu_count() or 1) :])
    assert server.json(f"applications/{ids[0]}")["id"] == ids[0]
    assert scanned(server).listed() == ids[::-1]


def test_several_and_nested_directories_are_served(serve: Serve, tmp_path: Path) -> None:
    one, two = tmp_path / "one", tmp_path / "two"
    put_run(one, "app-top")
    put_run(two, "app-second")
    put_run(one / "team/2024", "app-deep")
    shutil.copytree(SAMPLES / "eventlog_v2_app-etl", two / "team/eventlog_v2_app-etl")
    events = run_events("app-bricks", jobs=[None] * 3)
    cluster = one / "0601-cluster/eventlog/0601-cluster_10_0_0_1/4242"
    put(cluster / "eventlog-2024-06-01--01-00.gz", gzip.compress(log_bytes(events[:4])))
    put(cluster / "eventlog", log_bytes(events[4:]))
    (one / "team/back").symlink_to(one)
    assert set(scanned(serve(one, two, one)).listed()) == {"app-top", "app-second"}
    server = scanned(serve(one, two, "--recursive"))
    assert set(server.listed()) == {"app-top", "app-second", "app-deep", "app-etl", "app-bricks"}
    assert job_count(server, "app-bricks") == 3
    assert "two logs" not in server.log()


@pytest.mark.parametrize("name", ["eventlog_v2_app-etl", "app-tiny"])
def test_a_log_may_be_named_in_place_of_a_directory(serve: Serve, name: str) -> None:
    assert scanned(serve(SAMPLES / name)).listed() == [name.removeprefix("eventlog_v2_")]


def test_each_attempt_in_a_zip_is_listed(serve: Serve, logs: Path) -> None:
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for attempt in 1, 2:
            archive.writestr(f"x_{attempt}", log_bytes(run_events("x", attempt=str(attempt), jobs=[None] * attempt)))
    put(logs / "eventLogs-x.zip", content.getvalue())
    server = serve(logs)
    assert (job_count(server, "x/1"), job_count(server, "x/2")) == (1, 2)


def test_a_missing_log_directory_is_an_error(tmp_path: Path) -> None:
    done = run("serve", tmp_path / "absent", "--port", 0)
    assert done.returncode == 1
    assert "absent: No such file or directory" in done.stderr


def test_the_end_event_is_found_before_the_jobs_that_the_shutdown_cancelled(serve: Serve, logs: Path) -> None:
    log = Failing()
    stage = log.begin(1)
    log.end()
    log.finish(stage, shut_down(0) + "\n\tat a.B.c(B.scala:1)" * 2000)
    log.good_job(1)
    write_log(logs / "app-made", log.events)
    assert serve(logs).wait_until_ready().json("applications/app-made")["attempts"][0]["completed"]
