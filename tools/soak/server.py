"""A server that can be killed and started again on its port, and the ways to ask it and to look at it."""

from __future__ import annotations

import contextlib
import gzip
import http.client
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from tests.harness import launcher
from tests.harness.launcher import HttpServer, ServerError, clean_environment, serve_command
from tests.harness.services import reserve_port

PATIENCE_SECONDS = 120
ADMIN = "operator"
ACCESS = ("--user-header", "X-User", "--trusted-proxy", "127.0.0.1", "--admins", ADMIN, "--allow-actions")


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
    def probe() -> object:
        with contextlib.suppress(Interrupted):
            return is_so()
        return None

    launcher.wait_until(probe, what, PATIENCE_SECONDS)


class Server(HttpServer):
    patience = PATIENCE_SECONDS

    def __init__(self, logs: Path, home: Path, options: Sequence[str] = ()) -> None:
        self.store, self.data = home / "store", home / "data"
        self.life = 0  # Odd while it is up.
        port = reserve_port()
        words = [logs, "--scan-interval", "50ms", "--store", self.store, "--data", self.data, *ACCESS, *options]
        home.mkdir()
        super().__init__(serve_command(words, port, defaults=()), home / "server.log", port, env=clean_environment())

    def start(self) -> None:
        super().start()
        wait_until(self._answers, "the server to start")
        self.life += 1

    def _answers(self) -> bool:
        self.check_alive()
        return self.ask("version").status == 200

    def kill(self) -> None:
        self.life += 1
        super().kill()

    def ask(self, route: str, method: str = "GET") -> Reply:
        with contextlib.closing(Client(self)) as client:
            return client.ask(route, method)

    def usage(self) -> Usage:
        self.check_alive()
        return Usage(self.memory("RssAnon") / 1e6, len(self.descriptors()), self.sockets())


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
                raise ServerError(f"{method} {route} got no whole answer: {error!r}") from error
            raise Interrupted from error
        return Reply(response.status, gzip.decompress(body) if response.getheader("Content-Encoding") else body)

    def close(self) -> None:
        self._connection.close()
