"""What the tests of exports share: every exportable list of a server, and logs with awkward values."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import yaml

from tests.harness.events import Log
from tests.harness.routes import paths_for, query_for
from tests.harness.streaming import report, started
from tests.harness.support import SAMPLE_IDS, Server, log_bytes

ARROW = "application/vnd.apache.arrow.stream"
NDJSON = "application/x-ndjson"
CSV = "text/csv;charset=utf-8"

AWKWARD_TEXTS = ["", " ", "a,b", 'say "hi"', "two\r\nlines", "tab\tand;semicolon", "nul\0", "é漢😀", "-5", "-1.25"]
FORMULAS = ["=1+1", "+1", "-1+1", "-A1", "@SUM(A1)", "\t=1", "\r=1", "\n=1", "  =1", "\0=1", "\uff1d1", '="a",b', "'x"]
OBSERVED = {"n": 3, "mean": 0.5, "ok": True, "a/b~": "é", "none": None, "deep": [[1], {"x": []}], "huge": 2**63}


@dataclass(frozen=True)
class Listing:
    """A target, and the rows that its JSON has."""

    template: str
    target: str
    rows: list[Any]


@functools.cache
def document_of(server: Server) -> Any:
    return yaml.load(server.get("openapi.yaml").text, yaml.CSafeLoader)


def operations(server: Server) -> dict[str, Any]:
    """Those that answer in JSON. An attempt's are the same rows of the route table as its application's."""
    return {
        template: item["get"]
        for template, item in document_of(server)["paths"].items()
        if "{attemptId}" not in template
        and "application/json" in item.get("get", {}).get("responses", {}).get("200", {}).get("content", {})
    }


def is_exportable(operation: Any) -> bool:
    """Whether its rows have a fixed type. Those of a statement are tested with SQL."""
    return ARROW in operation["responses"]["200"]["content"] and operation["operationId"] != "getQuery"


def list_choices(operation: Any) -> list[str]:
    """Empty for a list or a page."""
    return next((each["schema"]["enum"] for each in operation.get("parameters", []) if each["name"] == "list"), [])


def rows_in(answer: Any, path: str | None) -> list[Any]:
    if path is None:
        lists = [answer] if isinstance(answer, list) else [each for each in answer.values() if isinstance(each, list)]
        return lists[0] if lists else []
    for name in path.split("."):
        answer = (answer or {}).get(name)
    return answer or []


def _listings_of(server: Server, template: str, operation: Any) -> Iterator[Listing]:
    for path in paths_for(server, template):
        target = f"/api/v1{path}?{query_for(server, path, operation)}"
        if (reply := server.get(target)).status != 200:
            continue
        for choice in list_choices(operation) or [None]:
            yield Listing(template, target + (f"&list={choice}" if choice else ""), rows_in(reply.json(), choice))


@functools.cache
def every_listing(server: Server) -> list[Listing]:
    """Each list of each exportable route, with each id that the samples offer."""
    for app_id in SAMPLE_IDS:
        server.json(f"applications/{app_id}/jobs")  # a replay changes what the listing knows
    exportable = {template: operation for template, operation in operations(server).items() if is_exportable(operation)}
    found = [each for template, operation in exportable.items() for each in _listings_of(server, template, operation)]
    assert {each.template for each in found} == set(exportable)
    return found


def milliseconds(time: str | int) -> int:
    """Of a time in any of the forms that JSON has."""
    if isinstance(time, int):
        return time
    return round(datetime.fromisoformat(time.replace("GMT", "Z")).timestamp() * 1000)


def awkward_log() -> bytes:
    """A job for each awkward text, one with bytes that are no UTF-8, and a stream with odd numbers."""
    log = started()
    for number, text in enumerate([*AWKWARD_TEXTS, *FORMULAS, "BROKEN"]):
        log.job(number, properties={"spark.job.description": text})
    fields = [{"name": name} for name in OBSERVED]
    observed = {"seen": {"values": list(OBSERVED.values()), "schema": {"fields": fields}}}
    report(log, 0, {"inputRowsPerSecond": "NaN", "processedRowsPerSecond": "-Infinity"}, observedMetrics=observed)
    report(log, 1, {"inputRowsPerSecond": -2.5e-7, "processedRowsPerSecond": "Infinity", "numInputRows": -1})
    log.end()
    return log_bytes(log.events).replace(b"BROKEN", b"\xff\xc3 \xed\xa0\x80")


def running_tasks_log(*counts: int) -> Log:
    """Stage n has counts[n] tasks, none of which ends."""
    log = Log()
    for number, count in enumerate(counts):
        stage = log.begin(count, number=number)
        for index in range(count):
            log.start_task(stage, index)
    log.end()
    return log
