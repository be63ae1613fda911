"""Other programs' servers, which a test starts on loopback."""

from __future__ import annotations

import contextlib
import http.client
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from tests.harness.proxy import Request
from tests.harness.support import Reply, wait_until


@dataclass
class Daemon:
    process: subprocess.Popen[bytes]
    output: Path

    def wait_for(self, text: str) -> None:
        def has_said() -> bool:
            said = self.output.read_text(errors="replace")
            assert self.process.poll() is None, f"{self.output.stem} ended:\n{said[-4000:]}"
            return text in said

        wait_until(has_said, f"{self.output} to say {text!r}")


@contextlib.contextmanager
def daemon(command: Sequence[object], output: Path, **popen: Any) -> Iterator[Daemon]:
    words = [str(word) for word in command]
    with (
        output.open("wb") as file,
        subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=file, stderr=file, **popen) as process,
    ):
        try:
            yield Daemon(process, output)
        finally:
            process.kill()


def call(
    connection: http.client.HTTPConnection,
    method: str,
    target: str,
    body: bytes = b"",
    headers: Mapping[str, str] | None = None,
) -> Reply:
    """Fails unless the server does as it is asked."""
    with contextlib.closing(connection):
        connection.request(method, target, body, dict(headers or {}))
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
    assert reply.status < 400, reply.body
    return reply


def query_of(request: Request) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(request.target).query))
