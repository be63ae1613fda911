"""What a server does with a bucket while nobody asks."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from pathlib import Path

import pytest

from tests.harness.object_store import NO_TIMEOUT, QUICK_SCANS, Bucket, is_listing, range_of
from tests.harness.proxy import Request
from tests.harness.runs import found, job_count, run_events, summarised
from tests.harness.support import PATIENCE_SECONDS, Serve, Server, log_bytes, wait_until, write_wide_log

pytestmark = pytest.mark.services


def lowest_threads(server: Server) -> set[str]:
    names = set()
    for task in Path(f"/proc/{server.process.pid}/task").iterdir():
        with contextlib.suppress(OSError):
            if os.getpriority(os.PRIO_PROCESS, int(task.name)) == 19:
                names.add((task / "comm").read_text().strip())
    return names


@pytest.mark.concurrent
def test_the_rate_bounds_remote_reads_and_holds_up_no_local_log(bucket: Bucket, serve: Serve, logs: Path) -> None:
    for number in range(3):
        bucket.put_log(f"app-{number}")
    server = serve(bucket.url(), logs, "--prewarm-rate", 1, *QUICK_SCANS, defaults=())
    wait_until(lambda: server.json("summaries")["summarised"] == 1)
    (logs / "app-local").write_bytes(log_bytes(run_events("app-local")))
    wait_until(lambda: found(server).get("app-local", {}).get("outcomeSource") == "index")
    assert (server.json("summaries")["summarised"], server.json("summaries")["total"]) == (2, 4)
    assert job_count(server, "app-0") == job_count(server, "app-1") == job_count(server, "app-2")
    summarised(server, 4)


@pytest.mark.concurrent
def test_a_request_does_not_wait_for_a_background_replay(bucket: Bucket, serve: Serve, tmp_path: Path) -> None:
    content = write_wide_log(tmp_path / "app-wide", 8000).read_bytes()
    bucket.put("logs/app-wide", content)
    is_held, may_go_on = threading.Event(), threading.Event()

    def hold_the_middle(request: Request) -> None:
        if not is_listing(request) and "range" in request.headers and len(content) // 2 in range_of(request):
            is_held.set()
            may_go_on.wait(PATIENCE_SECONDS)

    bucket.proxy.rule = hold_the_middle
    server = serve(bucket.url(), "--prewarm", *NO_TIMEOUT)
    try:
        assert is_held.wait(PATIENCE_SECONDS)
        server.json("applications/app-wide/replay")
        wait_until(lambda: "afterglow_replays_total 2\n" in server.get("/metrics").text, "the request's own replay")
        assert lowest_threads(server) == {"prewarm", "replay"}
    finally:
        may_go_on.set()
    assert job_count(server, "app-wide")
    assert summarised(server, 1).json("summaries")["failed"] == 0
    assert "cannot" not in server.log()


def test_a_silent_rolling_log_is_not_abandoned(bucket: Bucket, serve: Serve) -> None:
    start = int(time.time() * 1000)
    for key in "eventlog_v2_app-rolling/events_1_app-rolling", "app-whole.inprogress":
        app_id = "app-whole" if "whole" in key else "app-rolling"
        bucket.put(f"logs/{key}", log_bytes(run_events(app_id, start=start, duration=None)))
    bucket.put("logs/eventlog_v2_app-rolling/appstatus_app-rolling.inprogress", b"")
    server = serve(bucket.url(), "--abandon-after", "1ms", *QUICK_SCANS)
    wait_until(lambda: server.json("feed")["items"])
    assert [item["id"] for item in server.json("feed")["items"]] == ["app-whole"]
    assert {app_id: run["outcome"] for app_id, run in found(server).items()} == {
        "app-rolling": "unknown",
        "app-whole": "abandoned",
    }
