"""What waits for another process, for a scan or for a replay holds up nothing else."""

from __future__ import annotations

import fcntl
from pathlib import Path

from tests.e2e.runs import QUICK_SCANS, found, job_count, put, put_run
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
