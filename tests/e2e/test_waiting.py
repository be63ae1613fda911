"""What waits for another process, for a scan or for a replay holds up nothing else."""

from __future__ import annotations

import contextlib
import fcntl
import json
import os
import re
from pathlib import Path

from tests.e2e.runs import QUICK_SCANS, found, job_count, put, put_run, reindex, replays, state
from tests.e2e.support import Serve, wait_until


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


def test_a_request_waits_for_the_replay_of_prewarm(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-1")
    reindex(logs, store)
    put_run(logs, "app-1", jobs=[None, None])
    (outdated,) = store.glob("stores/app-1.*")
    lock = os.open(outdated, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)  # This stops prewarm before it replays.
    try:
        server = serve(logs, "--prewarm")
        wait_until(lambda: re.search(rf"-> FLOCK.* {server.process.pid} ", Path("/proc/locks").read_text()))
        connection = server.connect()
        connection.request("GET", "/api/v1/applications/app-1/jobs")
        assert state(server, "app-1") == "queued"
    finally:
        os.close(lock)
    with contextlib.closing(connection):
        assert len(json.load(connection.getresponse())) == 2
    assert replays(server) == 0
    assert "afterglow_replays_total 1\n" in server.get("/metrics").text
