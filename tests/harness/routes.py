"""Turns the route templates of the OpenAPI document into requests that a server on the samples can answer."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, urlencode

from tests.harness.support import SAMPLE_IDS, Server

KNOWN_VALUES = {"appId": list(SAMPLE_IDS), "attemptId": ["1"], "batchId": ["0", "1"], "taskId": ["0"], "text": ["1"]}
KNOWN_QUERIES = {
    "/compare": {"before": "app-tiny", "after": "app-etl"},
    "/fleet": {"name": "Nightly revenue"},
    "/query": {"sql": "SELECT * FROM runs"},
    "/news": {"from": "2020-01-01", "to": "2100-01-01"},
}
FIELD_OF = {"stageAttemptId": "attemptId"}  # where a listed record has another name for a placeholder; else "id"


@functools.cache
def values_for(server: Server, name: str, parent: str) -> list[Any]:
    """What a client could put for `name` below a path, learnt from the records that the path lists."""
    if name in KNOWN_VALUES:
        return KNOWN_VALUES[name]
    reply = server.get(f"/api/v1{parent}")
    records = reply.json() if reply.status == 200 else []
    if not records:
        return []
    return [record.get(name, record.get(FIELD_OF.get(name, "id"))) for record in (records[0], records[-1])]


def paths_for(server: Server, template: str) -> Iterator[str]:
    if not (found := re.search(r"/\{(\w+)\}", template)):
        yield template
        return
    parent = template[: found.start()]
    for value in dict.fromkeys(values_for(server, found[1], parent)):
        yield from paths_for(server, f"{parent}/{quote(str(value), safe='')}{template[found.end() :]}")


def query_for(server: Server, path: str, operation: Any) -> str:
    """The required parameters, and every flag on, which gives the fullest answer."""
    query: dict[str, Any] = {}
    for parameter in operation.get("parameters", []):
        name, schema = parameter["name"], parameter["schema"]
        if schema["type"] == "boolean" and name != "schemaOnly":
            query[name] = "true"
        elif parameter["in"] == "path" or not parameter.get("required"):
            continue
        elif schema["type"] == "integer":
            query[name] = 1
        else:
            query[name] = (schema.get("enum") or values_for(server, name, path.rpartition("/")[0]) or ["none"])[0]
    return urlencode(query | KNOWN_QUERIES.get(path, {}))
