"""Exports as NDJSON and CSV, and what all formats share. test_export_arrow.py reads Arrow with pyarrow."""

from __future__ import annotations

import csv
import gzip
import http.client
import io
import json
from collections.abc import Iterator
from typing import Any

import pytest

from tests.harness import exports
from tests.harness.events import App, Replay, column, pick
from tests.harness.exports import ARROW, AWKWARD_TEXTS, CSV, FORMULAS, NDJSON
from tests.harness.support import SAMPLE_IDS, Server

JOBS = "applications/app-tiny/jobs"
JSON = "application/json"
BROWSER = "text/html,application/xhtml+xml,application/xml;q=0.9,image/avif,image/webp,*/*;q=0.8"

csv.field_size_limit(1 << 30)


def lines_of(server: Server, target: str) -> list[Any]:
    reply = server.get(f"{target}&format=ndjson")
    assert (reply.status, reply.headers["Content-Type"]) == (200, NDJSON), f"{target}: {reply.text:.200}"
    *lines, rest = reply.text.split("\n")
    assert rest == ""
    return [json.loads(line) for line in lines]


def table_of(server: Server, target: str) -> list[dict[str, str]]:
    reply = server.get(f"{target}&format=csv")
    assert (reply.status, reply.headers["Content-Type"]) == (200, CSV), f"{target}: {reply.text:.200}"
    assert reply.text.endswith("\r\n")
    names, *rows = csv.reader(io.StringIO(reply.text, newline=""), strict=True)
    assert len(set(names)) == len(names)
    return [dict(zip(names, row, strict=True)) for row in rows]


def cells_of(record: Any, names: set[str], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if prefix + key in names:
            yield prefix + key, value
        elif value is not None:
            yield from cells_of(value, names, f"{prefix}{key}.")


def says(cell: str, value: Any) -> bool:
    if value is None:
        return cell == ""
    if isinstance(value, str):
        return cell.removeprefix("'") in (value, value.replace("GMT", "Z"))
    if cell == "" or cell.endswith("Z"):  # a time that JSON has in milliseconds, and as 0 until it comes
        return bool(value == (exports.milliseconds(cell) if cell else 0))
    return bool(json.loads(cell) == value)


def test_every_route_that_holds_a_list_of_records_is_exportable(samples: Server) -> None:
    schemas = exports.document_of(samples)["components"]["schemas"]

    def resolved(schema: Any) -> Any:
        return schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema

    def holds_list(schema: Any) -> bool:
        members = [resolved(each) for each in schema.get("properties", {}).values()]
        return "properties" in resolved(schema.get("items", {})) or any(map(holds_list, members))

    for template, operation in exports.operations(samples).items():
        content = operation["responses"]["200"]["content"]
        reply = resolved(content[JSON]["schema"])
        if template != "/query" and (holds_list(reply) or reply["type"] == "array"):  # Its columns are not fixed.
            assert list(content) == [JSON, ARROW, NDJSON, CSV], template
        names = column(operation.get("parameters", []), "name")
        assert len(set(names)) == len(names), template


def test_lists_and_pages_need_no_list_parameter(samples: Server) -> None:
    plain = {
        template.removeprefix("/applications/{appId}")
        for template, operation in exports.operations(samples).items()
        if exports.is_exportable(operation) and not exports.list_choices(operation)
    }
    assert plain >= {"/applications", "/search", "/feed", "/jobs", "/tasks", "/sql/summaries", "/executors/events"}
    assert not plain & {"/overview", "/environment", "/sql/{executionId}", "/version"}


def test_ndjson_has_the_rows_of_each_routes_json(samples: Server) -> None:
    listings = exports.every_listing(samples)
    for listing in listings:
        assert lines_of(samples, listing.target) == listing.rows, listing.target
    assert sum(len(each.rows) for each in listings) > 1000


def test_csv_has_the_values_of_each_routes_json(samples: Server) -> None:
    for listing in exports.every_listing(samples):
        for row, record in zip(table_of(samples, listing.target), listing.rows, strict=True):
            values = dict(cells_of(record, set(row)))
            wrong = {name: cell for name, cell in row.items() if not says(cell, values.get(name))}
            assert not wrong, listing.target


def test_no_cell_can_become_a_formula(replay: Replay) -> None:
    app = replay(exports.awkward_log())
    app.report()
    cells = column(table_of(app.server, "applications/app-made/jobs?"), "description")[::-1]
    assert cells == [*AWKWARD_TEXTS, *(f"'{text}" for text in FORMULAS), "\ufffd\ufffd \ufffd\ufffd\ufffd"]
    assert [says(cell, job["description"]) for cell, job in zip(cells, app("jobs")[::-1], strict=True)].count(
        False
    ) == 0
    progress = table_of(app.server, "applications/app-made/streaming-queries/run/progress?")
    numbers = [pick(row, "numInputRows inputRowsPerSecond processedRowsPerSecond") for row in progress]
    assert numbers == [("0", "NaN", "'-Infinity"), ("-1", "-2.5E-7", "Infinity")]


def test_csv_tells_an_empty_text_from_an_absent_one(replay: Replay) -> None:
    app = replay(exports.awkward_log())
    head, *_, of_empty, _ = app.server.get("applications/app-made/jobs?format=csv").text.split("\r\n")
    row = dict(zip(head.split(","), of_empty.split(","), strict=True))
    assert pick(row, "description completionTime submissionTime") == ('""', "", "2023-11-14T22:13:20.000Z")


@pytest.mark.parametrize(
    ("accept", "expected"),
    [
        (ARROW, ARROW),
        ("Text/CSV; header=present", CSV),
        ("application/x-ndjson", NDJSON),
        ("application/jsonl", NDJSON),
        (f"*/*, {ARROW}", ARROW),
        (f"{JSON};q=0.5, text/csv;q=0.501", CSV),
        (f"{JSON}, text/csv", JSON),
        ("text/csv;q=0.5, */*", JSON),
        (f"text/csv;q=0.5, {JSON};q=0, */*", CSV),
        ("text/csv;q=0", JSON),
        (BROWSER, JSON),
        ("text/*", JSON),
        ("image/png", JSON),
        (",;=;q=,", JSON),
    ],
)
def test_accept_chooses_the_format(samples: Server, accept: str, expected: str) -> None:
    reply = samples.get(JOBS, {"Accept": accept})
    name = {JSON: "json", ARROW: "arrow", NDJSON: "ndjson", CSV: "csv"}[expected]
    assert (reply.headers["Content-Type"], reply.headers["Vary"]) == (expected, "Accept, Accept-Encoding")
    assert reply.body == samples.get(f"{JOBS}?format={name}").body
    assert (reply.body == samples.get(JOBS).body) == (expected == JSON)


def test_the_parameter_overrules_accept_and_names_a_file(samples: Server) -> None:
    headers = {"Accept": ARROW, "Accept-Encoding": "gzip"}
    reply = samples.get("applications/app-tiny/stages/0/0/taskList?format=CSV", headers)
    assert pick(reply.headers, "Content-Type Vary") == (CSV, "Accept-Encoding")
    assert reply.headers["Content-Disposition"] == "attachment; filename=app-tiny-stages-0-0-taskList.csv"
    assert gzip.decompress(reply.body).startswith(b"taskId,index,")
    assert samples.get("search?format=arrow").headers["Content-Disposition"].endswith("=search.arrows")


def test_a_record_stays_json_unless_a_list_is_named(samples: Server) -> None:
    reply = samples.get("applications/app-tiny/sql/0", {"Accept": CSV})
    assert pick(reply.headers, "Content-Type Vary") == (JSON, "Accept-Encoding")
    assert samples.get("applications/app-tiny/sql/0?list=edges", {"Accept": CSV}).text.startswith("fromId,toId\r\n")


@pytest.mark.parametrize(
    ("route", "status", "words"),
    [
        ("jobs?format=xml", 400, '"format".  Expected one of json, arrow, ndjson, csv, got "xml"'),
        ("jobs?format=csv&list=items", 400, "is a list itself"),
        ("jobs/0?format=csv", 400, "no list to export"),
        ("sql/0?format=csv", 400, "holds these: nodes, edges"),
        ("sql/0?format=csv&list=nodes.metrics", 400, 'one of nodes, edges, got "nodes.metrics"'),
        ("stages/99?format=arrow", 404, "unknown stage: 99"),
        ("jobs/summaries?length=-1", 400, "from 0 to 10000"),
    ],
)
def test_a_refusal_is_plain_text(samples: Server, route: str, status: int, words: str) -> None:
    reply = samples.get(f"applications/app-tiny/{route}")
    assert (reply.status, reply.headers["Content-Type"]) == (status, "text/plain;charset=utf-8")
    assert words in reply.text
    assert "Content-Disposition" not in reply.headers


def test_a_schema_needs_no_application(samples: Server) -> None:
    head = samples.get("applications/nobody/tasks?format=csv&schemaOnly=true").text
    assert head == samples.get("applications/app-tiny/tasks?format=csv").text.splitlines(keepends=True)[0]
    assert samples.get("applications/nobody/tasks?schemaOnly=true").status == 404


@pytest.mark.parametrize("app_id", SAMPLE_IDS)
def test_all_tasks_are_those_of_each_stage(samples: Server, app_id: str) -> None:
    app = App(samples, app_id)
    expected = [
        {"stageId": stage, "stageAttemptId": attempt, **task}
        for stage, attempt in sorted(pick(each, "stageId attemptId") for each in app("stages"))
        for task in app(f"stages/{stage}/{attempt}/taskList?length=-1")
    ]
    assert app("tasks") == expected
    assert app("tasks?status=failed&status=killed") == [t for t in expected if t["status"] in ("FAILED", "KILLED")]
    assert app("tasks?status=success&offset=1&length=3") == [t for t in expected if t["status"] == "SUCCESS"][1:4]
    assert app("tasks?stageId=1") == [task for task in expected if task["stageId"] == 1]
    assert app("tasks?length=0") == []


@pytest.mark.heavy
def test_a_large_stage_is_exported_by_its_tasks_and_not_as_one_row(replay: Replay) -> None:
    app = replay(exports.running_tasks_log(100_001, 5000))
    server, path = app.server, "applications/app-made"
    assert server.get(f"{path}/tasks?format=csv").body.count(b"\r\n") == 1 + 105_001
    assert server.get(f"{path}/stages/0/0/tasks?format=csv&length=-1").body.count(b"\r\n") == 1 + 100_001
    assert len(lines_of(server, f"{path}/stages/1?")[0]["tasks"]) == 5000
    for route in "stages?details=true&format=arrow", "stages/0?format=csv":
        status, text = app.refusal(route)
        assert (status, 'export the route "tasks"' in text) == (400, True)

    # With a filter, nothing tells the size before stage 1 has gone out.
    with pytest.raises(http.client.IncompleteRead) as cut:
        server.get(f"{path}/stages?details=true&taskStatus=running&format=arrow")
    assert cut.value.partial.endswith(b"\xff" * 4)  # the marker of a message that never came
    assert "too much for one row" in server.log()
