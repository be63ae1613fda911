"""Starts, asks and stops servers on loopback. The tests, the benchmark and the soak all go through it."""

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
from typing import Any, Self, TypeVar

from tests.harness import OFFLINE

ROOT = Path(__file__).resolve().parents[2]
AFTERGLOW = Path(os.environ.get("AFTERGLOW") or ROOT / "build/afterglow").resolve()
PATIENCE_SECONDS = 60  # Only a failing test waits this long.

# Every `afterglow serve` gets these flags, before the caller's own. Pass `defaults=()` to see what a user gets.
DEFAULT_FLAGS: tuple[str, ...] = ("--no-prewarm",)

T = TypeVar("T")


class ServerError(RuntimeError):
    """A server has ended, kept us waiting, or given a wrong answer."""


def wait_until(probe: Callable[[], T | None], what: str = "a condition", patience: float = PATIENCE_SECONDS) -> T:
    """Returns the probe's first true result."""
    start = time.monotonic()
    while not (found := probe()):
        waited = time.monotonic() - start
        if waited > patience:
            raise ServerError(f"gave up waiting for {what}")
        # The pause grows with the wait, which bounds both the delay and the load that polling adds.
        time.sleep(max(0.001, waited * 0.03))
    return found


def is_ambient(variable: str) -> bool:
    """Whether an environment variable could lead a client to somebody's real account, or through a proxy."""
    prefixes = "AWS_", "AZURE_", "GCE_", "GOOGLE_", "GS_", "HADOOP_", "IDENTITY_", "MINIO_", "YARN_"
    return variable.startswith(prefixes) or variable.lower().endswith("_proxy")


def clean_environment() -> dict[str, str]:
    """Returns our environment without the user's Spark settings and storage accounts."""
    ours = {name: value for name, value in os.environ.items() if not (name.startswith("SPARK_") or is_ambient(name))}
    return ours | OFFLINE


def serve_command(
    words: Iterable[object], port: int = 0, defaults: Iterable[str] = DEFAULT_FLAGS, program: Path = AFTERGLOW
) -> list[object]:
    return [program, "serve", "--port", port, *defaults, *words]


class Process:
    """A program that runs in the background and appends its output to a file. Leaving a `with` block kills it."""

    def __init__(self, command: Iterable[object], output: Path, **popen: Any) -> None:
        self.command, self.output, self._popen = [str(word) for word in command], output, popen
        if popen.get("env") is not None:
            popen["env"] = {**OFFLINE, **popen["env"]}
        output.write_bytes(b"")
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def start(self) -> None:
        with self.output.open("ab") as file:
            self.process = subprocess.Popen(
                self.command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **self._popen
            )

    def log(self) -> str:
        return self.output.read_text(errors="replace")

    def check_alive(self) -> None:
        if self.process.poll() is not None:
            raise self._ended()

    def wait_for_output(self, pattern: str) -> re.Match[str]:
        def match() -> re.Match[str] | None:
            self.check_alive()
            return re.search(pattern, self.log())

        return wait_until(match, f"{self.output} to say {pattern!r}")

    def memory(self, field: str) -> int:
        """Returns a size in bytes from /proc/PID/status, such as VmHWM."""
        (kibibytes,) = re.findall(rf"{field}:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())
        return int(kibibytes) * 1024

    def descriptors(self) -> list[str]:
        """Returns what each open descriptor refers to: a path, or the likes of "socket:[7]"."""
        targets = []
        for link in Path(f"/proc/{self.process.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                targets.append(os.readlink(link))
        return targets

    def sockets(self) -> int:
        return sum(target.startswith("socket:") for target in self.descriptors())

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        """Fails unless the program ends cleanly, so every test also sees what the sanitizers find."""
        if self.process.returncode is not None:
            return
        self.process.send_signal(how)
        try:
            status = self.process.wait(PATIENCE_SECONDS)
        finally:
            self.kill()
        if status:
            raise self._ended()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def _ended(self) -> ServerError:
        return ServerError(f"{Path(self.command[0]).name} ended with {self.process.returncode}:\n{self.log()[-6000:]}")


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


class HttpServer(Process):
    """A process that serves Spark's REST API. A route is relative to /api/v1, unless it starts with a slash."""

    host = "127.0.0.1"
    tls: ssl.SSLContext | None = None
    patience: float = PATIENCE_SECONDS

    def __init__(self, command: Iterable[object], output: Path, port: int, **popen: Any) -> None:
        self.port = port
        super().__init__(command, output, **popen)

    def connect(self) -> http.client.HTTPConnection:
        if self.tls:
            return http.client.HTTPSConnection(self.host, self.port, timeout=self.patience, context=self.tls)
        return http.client.HTTPConnection(self.host, self.port, timeout=self.patience)

    def get(
        self, route: str, headers: Mapping[str, str] | None = None, method: str = "GET", body: bytes | None = None
    ) -> Reply:
        with contextlib.closing(self.connect()) as connection:
            connection.request(method, route if route.startswith("/") else f"/api/v1/{route}", body, headers or {})
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def get_ok(self, route: str) -> Reply:
        reply = self.get(route)
        if reply.status != 200:
            raise ServerError(f"{route} answered {reply.status}: {reply.body[:500]!r}")
        return reply

    def json(self, route: str) -> Any:
        return self.get_ok(route).json()
