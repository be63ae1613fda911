"""What must hold for logs in any remote storage."""

from __future__ import annotations

import io
import random
import zipfile
from collections.abc import Callable
from pathlib import Path

from tests.harness.acting import shell
from tests.harness.runs import found, job_count, job_events, reindex, replays, run_events, scanned
from tests.harness.support import SAMPLE_IDS, SAMPLES, Serve, Server, log_bytes, run

ODD_NAMES = ("app with spaces", "app+plus", "app 100%", "app%20with%20spaces", "app-größe-日本", "app&a=b?c#d")


def large_log(app_id: str, jobs: int = 3) -> bytes:
    """About 1 MiB for each job, so that it is read in many ranges."""
    events = run_events(app_id, jobs=[None] * jobs)
    return b"".join(log_bytes([event]) + (filler(500_000) if "Job ID" in event else b"") for event in events)


def filler(size: int) -> bytes:
    """An event that changes nothing."""
    return log_bytes([{"Event": "com.example.Filler", "text": random.Random(size).randbytes(size // 2).hex()}])


def more_jobs(*ids: int) -> bytes:
    return log_bytes(event for job_id in ids for event in job_events(job_id, 0))


def members(server: Server, app: str) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(server.get(f"applications/{app}/logs").body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def check_samples(serve: Serve, local: Server, url: str) -> None:
    """The URL holds a copy of samples/."""
    server = serve(url).wait_until_listed(*SAMPLE_IDS)
    assert server.listed() == local.listed()
    for app in SAMPLE_IDS:
        for route in "jobs", "stages?details=true", "sql", "diagnosis":
            assert server.json(f"applications/{app}/{route}") == local.json(f"applications/{app}/{route}"), route
        assert members(server, app) == members(local, app)
    assert "WARN" not in server.log().upper()
    for log in "app-failures.lz4", "eventlog_v2_app-etl":
        assert run("get", f"{url}/{log}", "jobs").stdout == run("get", SAMPLES / log, "jobs").stdout != ""
    assert "app-failures" in run("diagnose", f"{url}/app-failures.lz4").stdout


def check_sharing(serve: Serve, url: str, shared: str, home: Path) -> None:
    """The URL holds the large log of app-1."""
    for words, result in ([], "built"), (["--force"], "built"), ([], "fetched"):
        store = home / f"{result}{len(words)}"
        assert [line["result"] for line in reindex(url, store, "--shared-store", shared, *words)["log"]] == [result]
    server = serve(url, "--shared-store", shared)
    assert (job_count(server, "app-1"), replays(server)) == (3, 0)


def check_savepoints(serve: Serve, local: Server, url: str, data: Path) -> None:
    """The URL holds a copy of samples/. The server that restores them cannot reach it."""
    apps = "app-etl", "app-failures"
    for app in apps:
        shell("trigger", url, "--data", data, "--app", app)
        shell("restore", "--data", data, "--app", app)
    (elsewhere := data / "no-logs").mkdir()
    server = serve(elsewhere, "--data", data)
    for app in apps:
        assert server.json(f"applications/{app}/stages") == local.json(f"applications/{app}/stages")
        assert members(server, app) == members(local, app)


def refusal(*words: object, status: int = 1) -> str:
    done = run(*words)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def check_cleaning(serve: Serve, url: str, put: Callable[[str, bytes], object], data: Path) -> None:
    """`put` makes a file below the URL."""
    events = run_events("app-rolled")
    put("eventlog_v2_app-rolled/appstatus_app-rolled", b"")
    put("eventlog_v2_app-rolled/events_1_app-rolled", log_bytes(events[:3]))
    put("eventlog_v2_app-rolled/events_2_app-rolled", log_bytes(events[3:]))
    put("app odd", log_bytes(run_events("app-odd")))
    put("app odd.inprogress", log_bytes(run_events("app-running", duration=None)))
    done = run("clean", url, "--data", data, "--delete", "--max-logs", "1")
    assert (done.returncode, done.stdout.count("deleted ")) == (0, 2), done.stdout + done.stderr
    server = scanned(serve(url, "--data", data))
    assert (server.listed(), sorted(found(server))) == (["app-running"], ["app-odd", "app-rolled", "app-running"])
    assert "is not listed" not in server.log()
    assert (next(data.rglob("deletions"))).read_bytes() == b"afterglow deletions 1\n"
