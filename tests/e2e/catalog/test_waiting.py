"""What waits for another process, for a scan or for a replay holds up nothing else."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
from pathlib import Path

import pytest

from tests.harness.object_store import Bucket, is_listing
from tests.harness.runs import NO_SCANS, QUICK_SCANS, found, job_count, put, put_endless_run, put_run
from tests.harness.support import Serve, Server, wait_until


def is_waiting_for_a_lock(server: Server) -> bool:
    return bool(re.search(rf"-> FLOCK.* {server.process.pid} ", Path("/proc/locks").read_text()))


@pytest.mark.concurrent
def test_a_process_that_holds_the_listings_journal_stops_nothing(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-1")
    server = serve(logs, *QUICK_SCANS).wait_until_ready()
    (lock,) = store.glob("listings/*.lock")
    journal = lock.with_suffix("")
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        put_run(logs, "app-2")
        put(logs / "app-3", b'{"Event":"SparkListenerLogStart"}\n')
        wait_until(lambda: "app-3 is not listed" in server.log())
        assert job_count(server.wait_until_listed("app-2"), "app-2") == 1
        wait_until(lambda: found(server)["app-2"]["outcomeSource"] == "index")
        assert b"app-2" not in journal.read_bytes()
    wait_until(lambda: b"app-2" in journal.read_bytes(), "the records that had to wait")


@pytest.mark.concurrent
def test_downloads_that_wait_for_a_scan_hold_no_worker(serve: Serve, logs: Path, tmp_path: Path) -> None:
    log = put_run(logs, "app-1")
    server = serve(logs, *NO_SCANS, "--data", tmp_path / "data").wait_until_ready()
    assert server.json("feed")["items"]
    (lock,) = tmp_path.glob("data/**/feed.lock")
    connections = [server.connect() for _ in range(2 * max(os.cpu_count() or 1, 8))]
    with lock.open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)  # This stops the scanner once it has found a new log.
        put_run(logs, "app-2")
        assert job_count(server, "app-2") == 1
        wait_until(lambda: is_waiting_for_a_lock(server))
        log.rename(logs / "renamed")
        for connection in connections:
            connection.request("GET", "/api/v1/applications/app-1/logs")
        assert job_count(server, "app-2") == 1
    for connection in connections:
        with contextlib.closing(connection):
            assert b"renamed" in connection.getresponse().read()


@pytest.mark.services
def test_the_download_of_an_unknown_id_takes_one_walk_like_any_request(serve: Serve, bucket: Bucket) -> None:
    bucket.put_log("app-1")
    server = serve(bucket.url(), *NO_SCANS).wait_until_ready()
    bucket.proxy.requests.clear()
    assert server.get("applications/unknown/logs").status == 404
    assert sum(map(is_listing, bucket.proxy.requests)) == 1


@pytest.mark.concurrent
def test_a_small_log_passes_large_ones(serve: Serve, logs: Path, wide_logs: Path) -> None:
    large = [f"app-large-{number}" for number in range(3)]
    for name in large:
        put_endless_run(logs, name, wide_logs)
    put_run(logs, "app-small")
    server = serve(logs, "--threads", 2).wait_until_ready()

    def states() -> list[str]:
        return sorted(server.json(f"applications/{name}/replay")["state"] for name in large)

    wait_until(lambda: states() == ["queued", "replaying", "replaying"])
    assert server.json("applications/app-small/jobs")
    assert states() == ["queued", "replaying", "replaying"]


def test_among_many_logs_a_new_one_is_found_by_its_name(serve: Serve, logs: Path) -> None:
    for number in range(2000):
        put_run(logs, f"app-{number}")
    server = serve(logs, "--scan-interval", "1h").wait_until_ready()
    put_run(logs, "app-hidden", file="another-name")
    assert server.get("applications/app-hidden").status == 404  # So no scan was made for it.
    put_run(logs, "app-new")
    assert server.get("applications/app-new").status == 200
