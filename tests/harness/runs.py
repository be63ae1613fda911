"""Small logs of runs with chosen times, names and fates, and looks at what afterglow does with them."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tests.harness.support import Event, Server, log_bytes, run, wait_until

HOUR = 3_600_000
JUNE_FIRST = 1_717_200_000_000  # 2024-06-01T00:00Z
QUICK_SCANS = ("--scan-interval", "10ms")
NO_SCANS = ("--scan-interval", "1h")


def job_events(job_id: int, at: int, failure: str | None = None) -> list[Event]:
    result = {"Result": "JobFailed", "Exception": {"Message": failure}} if failure else {"Result": "JobSucceeded"}
    return [
        {"Event": "SparkListenerJobStart", "Job ID": job_id, "Submission Time": at, "Stage Infos": [], "Stage IDs": []},
        {"Event": "SparkListenerJobEnd", "Job ID": job_id, "Completion Time": at + 1, "Job Result": result},
    ]


def run_events(
    app_id: str,
    *,
    attempt: str | None = None,
    name: str = "report",
    user: str = "ann",
    start: int = JUNE_FIRST,
    duration: int | None = HOUR,
    jobs: Iterable[str | None] = (None,),
    exit_code: int = 0,
) -> list[Event]:
    """Each of `jobs` is None for a success, or else the message of a failure. Without a duration there is no end."""
    begun = {"Event": "SparkListenerApplicationStart", "App Name": name, "App ID": app_id, "Timestamp": start}
    events: list[Event] = [
        {"Event": "SparkListenerLogStart", "Spark Version": "4.1.2"},
        {**begun, "User": user, **({"App Attempt ID": attempt} if attempt else {})},
    ]
    for job_id, failure in enumerate(jobs):
        events += job_events(job_id, start + 10 * job_id, failure)
    if duration is not None:
        events.append({"Event": "SparkListenerApplicationEnd", "Timestamp": start + duration, "ExitCode": exit_code})
    return events


def put(path: Path, content: bytes, *, age: float = 0) -> Path:
    """Atomically, as if it had been written `age` seconds ago."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(content)
    written = time.time() - age
    os.utime(draft, (written, written))
    return draft.replace(path)


def put_run(directory: Path, app_id: str, *, file: str | None = None, age: float = 0, **shape: Any) -> Path:
    return put(directory / (file or app_id), log_bytes(run_events(app_id, **shape)), age=age)


def put_runs(directory: Path, count: int, first: int = 0) -> list[str]:
    """Each is newer than the one before."""
    ids = [f"app-{number:04}" for number in range(first, first + count)]
    for number, app_id in enumerate(ids, first):
        put_run(directory, app_id, start=JUNE_FIRST + number * HOUR, age=100_000 - number)
    return ids


def put_endless_run(directory: Path, app_id: str, wide_logs: Path) -> None:
    """Writes a rolling log whose replay is far too long to end within a test. Its parts are links to one file."""
    lines = (wide_logs / "app-wide").read_bytes().splitlines(keepends=True)
    tasks = put(directory.parent / f"tasks-of-{app_id}", b"".join(line for line in lines if b'"Task Info"' in line))
    first = put(directory / f"eventlog_v2_{app_id}/events_1_{app_id}", log_bytes(run_events(app_id, duration=None)))
    for index in range(2, 1000):
        os.link(tasks, first.with_name(f"events_{index}_{app_id}"))


def append(path: Path, content: bytes) -> None:
    with path.open("ab") as file:
        file.write(content)


def scanned(server: Server) -> Server:
    wait_until(lambda: not server.json("search?limit=0")["partial"], "the first scan")
    return server


def summarised(server: Server, count: int) -> Server:
    """Waits until that many logs have stopped growing, and each has its summary or has failed."""

    def is_done() -> bool:
        progress = server.json("summaries")
        return not progress["partial"] and progress["summarised"] + progress["failed"] == progress["total"] == count

    wait_until(is_done, "the summaries")
    return server


def found(server: Server, query: str = "") -> dict[str, Any]:
    return {hit["id"]: hit for hit in server.json(f"search?{query}")["runs"]}


def job_count(server: Server, app: str) -> int:
    return len(server.json(f"applications/{app}/jobs"))


def state(server: Server, app: str) -> str:
    return str(server.json(f"applications/{app}/replay?start=false")["state"])


def replays(server: Server) -> int:
    """How often it has read a log from the start."""
    return server.log().count(" replayed ")


def bytes_read(server: Server) -> int:
    return int(Path(f"/proc/{server.process.pid}/io").read_text().split()[1])


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def stored(store: Path) -> set[str]:
    return {path.name.split(".")[0] for path in store.glob("stores/*")}


def drafts(store: Path) -> list[Path]:
    return list(store.glob("drafts/*"))


def table_file(store: Path, app_id: str) -> Path:
    return max(store.glob(f"stores/{app_id}.*/*.sst"), key=lambda path: path.stat().st_size)


def store_size(store: Path, app_id: str) -> int:
    """As `du` counts it."""
    (directory,) = store.glob(f"stores/{app_id}.*")
    return sum(path.stat().st_blocks * 512 for path in (directory, *directory.iterdir()))


def flip_byte(path: Path, offset: int) -> None:
    content = bytearray(path.read_bytes())
    content[offset] ^= 0xFF
    path.write_bytes(content)


def reindex(logs: Path, store: Path, *words: object, status: int = 0) -> dict[str, list[Any]]:
    """What it printed, by kind of event."""
    done = run("reindex", logs, "--store", store, *words)
    assert done.returncode == status, done.stderr
    lines = json_lines(done.stdout)
    return {kind: [line for line in lines if line["event"] == kind] for kind in ("log", "batch", "summary")}
