"""What the end-to-end tests share: running afterglow, asking a server, and making logs from a sample."""

from __future__ import annotations

import contextlib
import http.client
import json
import os
import re
import signal
import ssl
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = ROOT / "samples"
SAMPLE_IDS = ("app-connect", "app-etl", "app-failures", "app-streaming", "app-thrift", "app-tiny")
AFTERGLOW = Path(os.environ.get("AFTERGLOW", ROOT / "build/afterglow")).resolve()
WIDE_TASKS = 10_000
PATIENCE_SECONDS = 60  # only a failing test waits this long

Event = dict[str, Any]
T = TypeVar("T")


def wait_until(probe: Callable[[], T | None], what: str = "a condition") -> T:
    """The probe's first true result."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.01)
    return found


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


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self) -> str:
        return self.body.decode()

    def json(self) -> Any:
        return json.loads(self.body)


class Server:
    """`afterglow serve` on a free port. A route is relative to /api/v1, unless it starts with a slash."""

    def __init__(self, words: Iterable[object], output: Path, tls: ssl.SSLContext | None = None, **popen: Any) -> None:
        self._output, self.tls = output, tls
        with output.open("wb") as file:
            command = [str(AFTERGLOW), "serve", "--port", "0", *map(str, words)]
            self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **popen)
        address = wait_until(self._address, "the server to listen")
        self.host, self.port = address[1], int(address[2])

    def _address(self) -> re.Match[str] | None:
        assert self.process.poll() is None, f"the server ended:\n{self.log()}"
        return re.search(r"listening on https?://\[?([^\s\]]+)\]?:(\d+)/", self.log())

    def log(self) -> str:
        return self._output.read_text(errors="replace")

    def connect(self) -> http.client.HTTPConnection:
        if self.tls:
            return http.client.HTTPSConnection(self.host, self.port, timeout=PATIENCE_SECONDS, context=self.tls)
        return http.client.HTTPConnection(self.host, self.port, timeout=PATIENCE_SECONDS)

    def get(
        self, route: str, headers: Mapping[str, str] | None = None, method: str = "GET", body: bytes | None = None
    ) -> Reply:
        with contextlib.closing(self.connect()) as connection:
            connection.request(method, route if route.startswith("/") else f"/api/v1/{route}", body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def json(self, route: str) -> Any:
        reply = self.get(route)
        assert reply.status == 200, f"{route} answered {reply.status}: {reply.body[:500]!r}"
        return reply.json()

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

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        """Fails unless the server ends cleanly, so every test also sees what the sanitizers find."""
        if self.process.returncode is not None:
            return
        self.process.send_signal(how)
        try:
            status = self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()
        assert status == 0, f"the server ended with {status}:\n{self.log()[-6000:]}"

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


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
