"""Summaries that are made in the background, and by the fleet command."""

from __future__ import annotations

import os
import pty
import shutil
import subprocess
from pathlib import Path
from typing import Any

import pytest

from tests.harness.events import pick
from tests.harness.runs import (
    JUNE_FIRST,
    QUICK_SCANS,
    drafts,
    found,
    job_count,
    put_run,
    put_runs,
    reindex,
    stored,
    summarised,
)
from tests.harness.support import AFTERGLOW, SAMPLE_IDS, SAMPLES, Serve, Server, run, wait_until


def metric(server: Server, name: str) -> int:
    (line,) = (line for line in server.get("/metrics").text.splitlines() if line.startswith(f"afterglow_{name} "))
    return int(line.split()[1])


def judgements(server: Server) -> Any:
    return server.json("fleet"), found(server)


@pytest.mark.concurrent
def test_a_default_server_judges_every_log_as_its_store_would_and_keeps_none(
    serve: Serve, store: Path, tmp_path: Path
) -> None:
    server = summarised(serve(SAMPLES, defaults=()), len(SAMPLE_IDS))
    assert (stored(store), drafts(store), metric(server, "replays_total")) == (set(), [], len(SAMPLE_IDS))
    reindex(SAMPLES, tmp_path / "built")
    assert judgements(server) == judgements(serve(SAMPLES, "--store", tmp_path / "built").wait_until_ready())
    server.stop()
    assert metric(summarised(serve(SAMPLES, defaults=()), len(SAMPLE_IDS)), "replays_total") == 0


@pytest.mark.concurrent
def test_the_newest_logs_go_first(serve: Serve, logs: Path, store: Path) -> None:
    put_runs(logs, 3)
    put_run(logs, "app-lost", file="app-lost.inprogress", start=2 * JUNE_FIRST, duration=None, age=10**6)
    summarised(serve(logs, "--threads", 1, defaults=()), 4)
    (journal,) = store.glob("listings/*[0-9a-f]")
    ids = ["app-lost", "app-0002", "app-0001", "app-0000"]
    assert sorted(ids, key=lambda app_id: journal.read_bytes().rindex(app_id.encode())) == ids


def test_progress_counts_finished_logs_and_failures(serve: Serve, logs: Path, store: Path) -> None:
    put_runs(logs, 2)
    put_run(logs, "app-busy", file="app-busy.inprogress", duration=None)
    lazy = serve(logs).wait_until_ready()
    assert lazy.json("summaries") == {"summarised": 0, "failed": 0, "total": 2, "enabled": False, "partial": False}
    lazy.stop()
    # A log with the same size and time is not examined again, so only its replay finds that it is no longer one.
    before = (logs / "app-0000").stat()
    (logs / "app-0000").write_bytes(b"PK\3\4".ljust(before.st_size))
    os.utime(logs / "app-0000", ns=(before.st_atime_ns, before.st_mtime_ns))
    server = summarised(serve(logs, *QUICK_SCANS, defaults=()), 2)
    assert pick(server.json("summaries"), "summarised failed enabled") == (1, 1, True)
    assert [metric(server, name) for name in ("logs_summarised", "logs_summary_failed", "logs_finished")] == [1, 1, 2]
    put_run(logs, "app-0000", jobs=[])
    wait_until(lambda: pick(server.json("summaries"), "summarised failed") == (2, 0))


@pytest.mark.heavy
def test_a_store_too_large_for_memory_is_built_on_disk_and_pushes_out_no_other(
    serve: Serve, logs: Path, store: Path
) -> None:
    (used,) = put_runs(logs, 1)
    server = summarised(serve(logs, "--quota", 1, *QUICK_SCANS, defaults=()), 1)
    assert job_count(server, used) == 1
    before = metric(server, "replays_total")
    put_run(logs, "app-large", jobs=[f"{number} " + "x" * 60_000 for number in range(400)])
    summarised(server, 2)
    assert found(server)["app-large"]["failedJobs"] == 400
    assert (stored(store), drafts(store), metric(server, "replays_total") - before) == ({used}, [], 2)


def test_a_shared_store_spares_the_replay(serve: Serve, logs: Path, store: Path, tmp_path: Path) -> None:
    put_runs(logs, 2)
    reindex(logs, store, "--shared-store", tmp_path / "shared")
    shutil.rmtree(store)
    server = summarised(serve(logs, "--shared-store", tmp_path / "shared", defaults=()), 2)
    assert (metric(server, "replays_total"), metric(server, "shared_store_fetches_total")) == (0, 2)
    assert (stored(store), server.json("fleet")["covered"]) == (set(), 2)


def test_a_summary_is_not_taken_for_an_evicted_store(serve: Serve, logs: Path, store: Path) -> None:
    first, second = put_run(logs, "app-old", age=7200).name, put_run(logs, "app-new").name
    summarised(serve(logs, defaults=()), 2).stop()
    reindex(logs, store, "--quota", "1G", "--since", "1h")
    assert stored(store) == {second}
    serve(logs, "--prewarm")
    wait_until(lambda: stored(store) == {first, second})


@pytest.mark.concurrent
def test_the_fleet_command_summarises_what_it_lacks(logs: Path, store: Path) -> None:
    put_runs(logs, 3)
    reader, terminal = pty.openpty()
    command = [str(AFTERGLOW), "fleet", str(logs), "--store", str(store)]
    answer = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, text=True, check=True).stdout
    os.close(terminal)
    shown = os.read(reader, 4096).decode()
    os.close(reader)
    assert answer.startswith("Covers 3 of 3 applications.")
    assert shown.startswith("Summarising [") and "] 0 of 3\r" in shown and shown.endswith("\x1b[K")
    put_runs(logs, 1, first=3)
    piped = run("fleet", logs, "--store", store)
    assert (piped.stdout.splitlines()[0], piped.stderr, stored(store)) == ("Covers 4 of 4 applications.", "", set())
