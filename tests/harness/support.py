"""What the end-to-end tests share: running afterglow, asking a server, and making logs from a sample."""

from __future__ import annotations

import json
import os
import signal
import ssl
import subprocess
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from tests.harness.launcher import AFTERGLOW as AFTERGLOW
from tests.harness.launcher import DEFAULT_FLAGS, HttpServer, serve_command
from tests.harness.launcher import PATIENCE_SECONDS as PATIENCE_SECONDS
from tests.harness.launcher import ROOT as ROOT
from tests.harness.launcher import Reply as Reply
from tests.harness.launcher import wait_until as wait_until

SAMPLES = ROOT / "samples"
SAMPLE_IDS = ("app-connect", "app-etl", "app-failures", "app-streaming", "app-thrift", "app-tiny")
WIDE_TASKS = 10_000
ALL_TASKS = "applications/app-wide/stages/0/0/taskList?length=2147483647"

Event = dict[str, Any]


def run(*words: object, env: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
    """Runs a command of afterglow to its end. `env` adds to the environment."""
    return subprocess.run(
        [AFTERGLOW, *map(str, words)],
        env={**os.environ, **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
        timeout=PATIENCE_SECONDS,
    )


class Server(HttpServer):
    """`afterglow serve` on a free port. Leaving a `with` block stops it, and fails unless it ends cleanly."""

    def __init__(
        self,
        words: Iterable[object],
        output: Path,
        tls: ssl.SSLContext | None = None,
        defaults: Iterable[str] = DEFAULT_FLAGS,
        program: Path = AFTERGLOW,
        **popen: Any,
    ) -> None:
        super().__init__(serve_command(words, 0, defaults, program), output, 0, **popen)
        address = self.wait_for_output(r"listening on https?://\[?([^\s\]]+)\]?:(\d+)/")
        self.host, self.port, self.tls = address[1], int(address[2]), tls

    def __exit__(self, *_: object) -> None:
        self.stop()

    def listed(self) -> list[str]:
        return [application["id"] for application in self.json("applications")]

    def wait_until_listed(self, *app_ids: str) -> Server:
        wait_until(lambda: set(app_ids) <= set(self.listed()), f"{app_ids} to be listed")
        return self

    def wait_until_ready(self) -> Server:
        wait_until(lambda: self.get("/readyz").status == 200, "the first scan")
        return self

    def reload(self) -> None:
        before = self.log().count("reloaded")
        self.process.send_signal(signal.SIGHUP)
        wait_until(lambda: self.log().count("reloaded") > before, "the reload")


Serve = Callable[..., Server]


def tiny_events(app_id: str = "app-tiny", attempt_id: str | None = None) -> list[Event]:
    """A fresh copy of the smallest sample's events, under another identity if one is given."""
    events: list[Event] = [json.loads(line) for line in (SAMPLES / "app-tiny").read_text().splitlines()]
    start = first_event(events, "ApplicationStart")
    start["App ID"] = app_id
    if attempt_id is not None:
        start["App Attempt ID"] = attempt_id
    return events


def events_named(events: Iterable[Event], suffix: str) -> list[Event]:
    return [event for event in events if event["Event"].endswith(suffix)]


def first_event(events: Iterable[Event], suffix: str) -> Event:
    return events_named(events, suffix)[0]


def log_bytes(events: Iterable[Event]) -> bytes:
    return "".join(json.dumps(event, separators=(",", ":"), ensure_ascii=False) + "\n" for event in events).encode()


def write_log(path: Path, events: Iterable[Event]) -> Path:
    """Atomically, so that a running server never sees half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_bytes(log_bytes(events))
    return draft.replace(path)


def zstd(data: bytes) -> bytes:
    return subprocess.run(["zstd", "-c"], input=data, capture_output=True, check=True).stdout


def write_around(path: Path, *frames: bytes) -> Path:
    """The smallest sample, with these frames before its last event."""
    events = tiny_events()
    path.write_bytes(b"".join([zstd(log_bytes(events[:-1])), *frames, zstd(b"\n" + log_bytes(events[-1:]))]))
    return path


def write_wide_log(path: Path, tasks: int) -> Path:
    """The smallest sample with this many tasks in stage 0. The file's name is the application's id."""
    events = tiny_events(path.name)
    start, end = first_event(events, "TaskStart"), first_event(events, "TaskEnd")
    for event in start, end:
        event["Task Info"].update({"Task ID": "@", "Index": "@", "Partition ID": "@", "Accumulables": []})
    pattern = log_bytes([start, end])
    at = events.index(start)
    rest = [event for event in events[at:] if "Task Info" not in event]
    with path.open("wb") as file:
        file.write(log_bytes(events[:at]))
        file.writelines(pattern.replace(b'"@"', b"%d" % task) for task in range(tasks))
        file.write(log_bytes(rest))
    return path
