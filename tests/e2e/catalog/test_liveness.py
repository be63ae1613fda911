"""Whether a log without an end is growing or abandoned, and how the feed shows that."""

from __future__ import annotations

import os
import shutil
import time
from pathlib import Path

from tests.harness.runs import HOUR, JUNE_FIRST, QUICK_SCANS, append, found, job_count, job_events, put_run, state
from tests.harness.support import ROOT, Serve, Server, log_bytes, wait_until


def put_unfinished(logs: Path, age: float) -> Path:
    return put_run(logs, "app", file="app.inprogress", duration=None, age=age)


def grow_unnoticed_by_the_clock(log: Path) -> None:
    before = log.stat()
    longer = shutil.copy(log, log.with_name(".longer"))
    append(longer, log_bytes(job_events(1, JUNE_FIRST + 100)))
    os.utime(longer, ns=(before.st_atime_ns, before.st_mtime_ns))
    longer.replace(log)


def feed_of(server: Server, count: int) -> list[tuple[str, bool]]:
    wait_until(lambda: len(server.json("feed")["items"]) >= count, f"{count} items")
    return [(item["id"], item["abandoned"]) for item in server.json("feed")["items"]]


def test_a_log_that_grows_is_running_whatever_its_time(serve: Serve, logs: Path) -> None:
    log = put_unfinished(logs, 10**6)
    server = serve(logs, *QUICK_SCANS).wait_until_ready()
    assert found(server)["app"]["outcome"] == "abandoned"
    grow_unnoticed_by_the_clock(log)
    wait_until(lambda: found(server)["app"]["outcome"] == "running")
    assert (job_count(server, "app"), state(server, "app")) == (2, "following")


def test_growth_while_no_server_ran_is_no_sign_of_life(serve: Serve, logs: Path) -> None:
    log = put_unfinished(logs, 10**6)
    serve(logs).wait_until_ready().stop()
    grow_unnoticed_by_the_clock(log)
    assert found(serve(logs).wait_until_ready())["app"]["outcome"] == "abandoned"


def test_a_later_attempt_stops_the_clocks_of_an_earlier_one(serve: Serve, logs: Path) -> None:
    start = int(time.time() * 1000) - HOUR // 2
    put_run(logs, "app", file="app_1.inprogress", attempt="1", start=start, duration=None)
    server = serve(logs, *QUICK_SCANS).wait_until_ready()
    assert (job_count(server, "app/1"), state(server, "app/1")) == (1, "following")
    later = put_run(logs, "app", file="app_2.inprogress", attempt="2", start=start + 1000, duration=None)
    wait_until(lambda: state(server, "app/1") == "ready")
    assert feed_of(server, 1) == [("app", True)]
    assert [attempt["completed"] for attempt in server.json("applications/app")["attempts"]] == [False, False]
    assert server.json("summaries")["total"] == 1
    later.unlink()
    wait_until(lambda: server.json("summaries")["total"] == 0)


def test_an_abandoned_run_enters_the_feed_once_and_again_when_it_ends(serve: Serve, logs: Path, tmp_path: Path) -> None:
    log = put_unfinished(logs, 0)
    first = serve(logs, "--abandon-after", "300ms", *QUICK_SCANS)
    assert feed_of(first, 1) == [("app", True)]
    first.stop()
    (tmp_path / "more").mkdir()  # The feed of the larger set of directories continues the first.
    servers = [serve(logs, tmp_path / "more", "--abandon-after", "1ms", *QUICK_SCANS) for _ in range(2)]
    append(log, log_bytes(job_events(1, JUNE_FIRST + 100)))
    put_run(logs, "app-other")
    assert feed_of(servers[0], 2) == [("app", True), ("app-other", False)]
    put_run(logs, "app")
    log.unlink()
    feed_of(servers[0], 3)
    put_run(logs, "app-last")
    for server in servers:
        assert feed_of(server, 4) == [("app", True), ("app-other", False), ("app", False), ("app-last", False)]


def test_the_format_abandoned_1_still_opens(serve: Serve, logs: Path, tmp_path: Path) -> None:
    data = shutil.copytree(ROOT / "tests/fixtures/abandoned-1", tmp_path / "kept")
    put_run(logs, "app")
    assert feed_of(serve(logs, "--data", data), 2) == [("app", True), ("app", False)]
