"""A server that can be killed and started again on its port, and the ways to ask it and to look at it."""

from __future__ import annotations

import contextlib
import gzip
import http.client
import os
import re
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.harness.services import reserve_port
from tools.benchmark.servers import afterglow_environment

PATIENCE_SECONDS = 120
ADMIN = "operator"
ACCESS = ("--user-header", "X-User", "--trusted-proxy", "127.0.0.1", "--admins", ADMIN, "--allow-actions")


class SoakError(RuntimeError):
    pass


class Interrupted(Exception):
    """A kill has cut a request off, which is no fault of the server's."""


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes


@dataclass(frozen=True)
class Usage:
    megabytes: float
    descriptors: int
    sockets: int


def wait_until(is_so: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        with contextlib.suppress(Interrupted):
            if is_so():
                return
        if time.monotonic() > deadline:
            raise SoakError(f"gave up waiting for {what}")
        time.sleep(0.02)


class Server:
    def __init__(self, program: Path, logs: Path, home: Path, options: Sequence[str] = ()) -> None:
        self.port = reserve_port()
        self.store, self.data, self.output = home / "store", home / "data", home / "server.log"
        self.life = 0  # Odd while it is up.
        places = ["--store", str(self.store), "--data", str(self.data), "--port", str(self.port)]
        self._command = [str(program), "serve", str(logs), "--scan-interval", "50ms", *places, *ACCESS, *options]
        home.mkdir()
        self.start()

    def start(self) -> None:
        with self.output.open("ab") as output:
            self._process = subprocess.Popen(
                self._command, env=afterglow_environment(), stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        wait_until(self._answers, "the server to start")
        self.life += 1

    def _answers(self) -> bool:
        self.check_alive()
        return self.ask("version").status == 200

    def check_alive(self) -> None:
        if self._process.poll() is not None:
            raise SoakError(f"the server ended with status {self._process.returncode}")

    def kill(self) -> None:
        self.life += 1
        self._process.kill()
        self._process.wait()

    def stop(self) -> None:
        self._process.terminate()
        if status := self._process.wait(PATIENCE_SECONDS):
            raise SoakError(f"the server stopped with status {status}")

    def connect(self) -> http.client.HTTPConnection:
        return http.client.HTTPConnection("127.0.0.1", self.port, PATIENCE_SECONDS)

    def ask(self, route: str, method: str = "GET") -> Reply:
        with contextlib.closing(Client(self)) as client:
            return client.ask(route, method)

    def usage(self) -> Usage:
        self.check_alive()
        own = Path("/proc", str(self._process.pid))
        (kibibytes,) = re.findall(r"RssAnon:\s*(\d+)", (own / "status").read_text())
        targets = []
        for descriptor in (own / "fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                targets.append(os.readlink(descriptor))
        return Usage(int(kibibytes) * 1024 / 1e6, len(targets), sum(each.startswith("socket:") for each in targets))


class Client:
    """Keeps its connection for as long as the server lives."""

    def __init__(self, server: Server) -> None:
        self._server, self._life, self._connection = server, server.life, server.connect()

    def ask(self, route: str, method: str = "GET", encoding: str = "identity") -> Reply:
        life = self._server.life
        if life != self._life:
            self._life = life
            self.close()
        try:
            self._connection.request(method, f"/api/v1/{route}", None, {"X-User": ADMIN, "Accept-Encoding": encoding})
            response = self._connection.getresponse()
            body = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            if life % 2 and life == self._server.life:
                raise SoakError(f"{method} {route} got no whole answer: {error!r}") from error
            raise Interrupted from error
        return Reply(response.status, gzip.decompress(body) if response.getheader("Content-Encoding") else body)

    def close(self) -> None:
        self._connection.close()
