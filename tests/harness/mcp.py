"""Plain clients of the Model Context Protocol, for the tests that need no npm, and for the benchmark."""

from __future__ import annotations

import itertools
import json
import subprocess
from collections.abc import Mapping
from typing import Any, Self

from tests.harness.launcher import AFTERGLOW, PATIENCE_SECONDS, HttpServer, Reply, ServerError

STATELESS = "2026-07-28"
META = {"io.modelcontextprotocol/protocolVersion": STATELESS, "io.modelcontextprotocol/clientCapabilities": {}}
_ids = itertools.count(1)


def request(method: str, **params: Any) -> dict[str, Any]:
    return {"jsonrpc": "2.0", "id": next(_ids), "method": method, "params": {"_meta": META, **params}}


def call(tool: str, /, **arguments: Any) -> dict[str, Any]:
    return request("tools/call", name=tool, arguments=arguments)


def post(server: HttpServer, message: Any, headers: Mapping[str, str] | None = None, path: str = "/mcp") -> Reply:
    """Sends the headers that the message needs. An empty one among `headers` leaves that out."""
    own = {"Content-Type": "application/json"}
    if isinstance(message, dict) and "_meta" in message.get("params", {}):
        own |= {"MCP-Protocol-Version": STATELESS, "Mcp-Method": message["method"]}
        own["Mcp-Name"] = message["params"].get("name", "")
    body = message if isinstance(message, bytes) else json.dumps(message).encode()
    return server.get(path, {name: value for name, value in {**own, **(headers or {})}.items() if value}, "POST", body)


class Stdio:
    """`afterglow mcp`. Leaving a `with` block closes its input, and fails unless it then ends cleanly."""

    def __init__(self, *words: object) -> None:
        command = [str(word) for word in (AFTERGLOW, "mcp", *words)]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            rest, _errors = self.process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            self.process.kill()
        if self.process.returncode or rest:
            raise ServerError(f"afterglow mcp ended with {self.process.returncode}, after {rest[:500]!r}")

    def send(self, message: Any) -> None:
        assert self.process.stdin
        self.process.stdin.write((message if isinstance(message, bytes) else json.dumps(message).encode()) + b"\n")
        self.process.stdin.flush()

    def ask(self, message: Any) -> Any:
        assert self.process.stdout
        self.send(message)
        return json.loads(self.process.stdout.readline())
