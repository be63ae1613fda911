"""Asks a server in SQL, and gives it runs to ask about."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from tests.harness.fleet import Run
from tests.harness.runs import put
from tests.harness.support import Reply, Server, log_bytes, run


def put_fleet(logs: Path, runs: Iterable[Run]) -> None:
    for each in runs:
        put(logs / (f"{each.id}_{each.attempt}" if each.attempt else each.id), log_bytes(each.events()))


def summarise(logs: Path, store: Path) -> None:
    """For a server that is started afterwards."""
    done = run("query", logs, "SELECT 1", "--store", store, "--data", store.with_name("data-of-command"))
    assert (done.returncode, done.stderr) == (0, "")


def reply_to(server: Server, sql: str, headers: Mapping[str, str] | None = None, **parameters: object) -> Reply:
    return server.get(f"query?{urlencode({'sql': sql, **parameters})}", headers)


def records(server: Server, sql: str, headers: Mapping[str, str] | None = None) -> list[dict[str, Any]]:
    reply = reply_to(server, sql, headers)
    assert reply.status == 200, reply.text
    return list(reply.json())


def rows(server: Server, sql: str, headers: Mapping[str, str] | None = None) -> list[tuple[Any, ...]]:
    return [tuple(record.values()) for record in records(server, sql, headers)]


def refusal(server: Server, sql: str, **parameters: object) -> str:
    reply = reply_to(server, sql, **parameters)
    assert reply.status == 400, reply.text
    return reply.text
