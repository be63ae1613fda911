"""The default quota, and what leaves the store directory when a log is deleted."""

from __future__ import annotations

import os
import random
import shutil
from pathlib import Path

import pytest

from tests.harness.acting import admin_of, files_under
from tests.harness.object_store import Bucket, s3_error
from tests.harness.runs import QUICK_SCANS, job_count, put, put_run, put_runs, reindex, scanned, store_size, stored
from tests.harness.support import Serve, Server, wait_until

CANARY = "the-canary-of-a-deleted-log"


def is_anywhere_in(store: Path) -> bool:
    try:
        return any(CANARY.encode() in content for content in files_under(store).values())
    except FileNotFoundError:
        return True


def wait_for_a_purge(server: Server, logs: Path, store: Path) -> None:
    """Two, so that one has gone through the whole store directory."""
    for app in "app-probe-1", "app-probe-2":
        log = put_run(logs, app)
        job_count(server, app)
        log.unlink()
        wait_until(lambda app=app: app not in stored(store), "a purge")


def test_the_quota_counts_blocks_on_disk(logs: Path, store: Path) -> None:
    ids = put_runs(logs, 12)
    reindex(logs, store, "--app", ids[0])
    quota = store_size(store, ids[0]) * 5
    reindex(logs, store, "--quota", quota)
    assert quota // 2 < sum(store_size(store, app) for app in stored(store)) <= quota


def test_the_default_quota_yields_to_a_larger_one_that_was_given(logs: Path, store: Path, tmp_path: Path) -> None:
    old, new = put_runs(logs, 2)
    ballast = put(tmp_path / "ballast", random.Random(1).randbytes(8 << 20))
    reindex(logs, store, "--quota", "20G")
    (directory,) = store.glob(f"stores/{old}.*")
    for number in range(1400):  # Each link counts, so this passes for 11 GiB.
        os.link(ballast, directory / f"ballast-{number}")
    os.utime(directory, (0, 0))
    reindex(logs, store, "--app", new)
    assert stored(store) == {old, new}
    (store / "quota").unlink()
    reindex(logs, store, "--app", new)
    assert stored(store) == {new}


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize("place", ["app-x", "team/day/app-x"])
@pytest.mark.concurrent
def test_nothing_stays_of_a_deleted_log(
    serve: Serve, logs: Path, store: Path, tmp_path: Path, place: str, is_running: bool
) -> None:
    put_run(logs, "app-x", file=place, jobs=[CANARY])
    other = put_run(tmp_path / "other", "app-other").parent
    reindex(logs, store, "--recursive")  # This leaves a listing of another set of directories.
    server = scanned(serve(logs, other, "--recursive", *QUICK_SCANS))
    assert (job_count(server, "app-x"), job_count(server, "app-other"), is_anywhere_in(store)) == (1, 1, True)
    if not is_running:
        server.stop()
    (logs / place).unlink()
    shutil.rmtree(logs / "team", ignore_errors=True)
    if not is_running:
        server = serve(logs, other, "--recursive", *QUICK_SCANS)
    wait_until(lambda: stored(store) == {"app-other"} and not is_anywhere_in(store), "a purge")
    assert server.listed() == ["app-other"]


def test_nothing_stays_of_a_log_that_another_has_replaced(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-x", jobs=[CANARY])
    job_count(serve(logs, *QUICK_SCANS), "app-x")
    put_run(logs, "app-y", file="app-x")
    wait_until(lambda: not stored(store) and not is_anywhere_in(store), "a purge")


def test_nothing_stays_under_the_old_name_of_a_moved_directory(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-x", jobs=[CANARY])
    reindex(logs, store)
    moved = logs.rename(logs.with_name("moved"))
    (moved / "app-x").unlink()
    serve(moved, *QUICK_SCANS)
    wait_until(lambda: not stored(store) and not is_anywhere_in(store), "a purge")


def test_the_store_of_a_disposed_savepoint_goes(serve: Serve, logs: Path, store: Path) -> None:
    log = put_run(logs, "app-x", jobs=[CANARY])
    admin = admin_of(serve, logs, *QUICK_SCANS)
    made = admin.savepoint("trigger", "app-x")
    log.unlink()
    admin.savepoint("restore", "app-x")
    assert (admin.job_count("app-x"), stored(store)) == (1, {"app-x"})
    admin.savepoint("dispose", "app-x", id=made["id"])
    wait_until(lambda: not stored(store) and not is_anywhere_in(store), "a purge")


@pytest.mark.parametrize("how", ["missing", "mount point", "new mount point", "broken link"])
def test_a_log_that_is_out_of_reach_keeps_its_store(
    serve: Serve, logs: Path, store: Path, tmp_path: Path, how: str
) -> None:
    mount, empty = tmp_path / "mount", tmp_path / "empty"
    empty.mkdir()
    os.utime(empty, (0, 0))
    log = put_run(mount, "app-x")
    if how == "broken link":
        (logs / "app-x").symlink_to(log)
    server = scanned(serve(logs, *([] if how == "broken link" else [mount]), *QUICK_SCANS))
    job_count(server, "app-x")
    mount.rename(tmp_path / "away")
    if how == "mount point":
        empty.rename(mount)
    elif how == "new mount point":
        mount.mkdir()
    wait_until(lambda: not server.listed())
    wait_for_a_purge(server, logs, store)
    assert stored(store) == {"app-x"}


def test_the_stores_of_other_processes_stay(serve: Serve, logs: Path, store: Path, tmp_path: Path) -> None:
    for directory in logs / "inner", tmp_path / "logs-other":
        put_run(directory, "app-kept")
        log = put_run(directory, f"app-{directory.name}")
        reindex(directory, store)
        log.unlink()
    wait_for_a_purge(serve(logs, *QUICK_SCANS), logs, store)
    assert stored(store) == {"app-kept", "app-inner", "app-logs-other"}


def test_a_renamed_log_keeps_its_store(serve: Serve, logs: Path, store: Path) -> None:
    log = put_run(logs, "app-x")
    server = serve(logs, *QUICK_SCANS)
    job_count(server, "app-x")
    server.stop()
    log.rename(logs / "renamed")
    wait_for_a_purge(serve(logs, *QUICK_SCANS), logs, store)
    assert stored(store) == {"app-x"}


@pytest.mark.services
def test_a_remote_store_goes_with_its_log_but_not_in_an_outage(
    serve: Serve, bucket: Bucket, logs: Path, store: Path
) -> None:
    bucket.put_log("app-a"), bucket.put_log("app-b")
    server = serve(bucket.url(), logs, *QUICK_SCANS).wait_until_listed("app-a", "app-b")
    job_count(server, "app-a"), job_count(server, "app-b")
    bucket.delete("logs/app-a")
    wait_until(lambda: stored(store) == {"app-b"}, "a purge")
    bucket.proxy.rule = lambda _: s3_error(404, "NoSuchBucket")
    wait_for_a_purge(server, logs, store)
    assert stored(store) == {"app-b"}
