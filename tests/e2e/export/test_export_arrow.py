"""Arrow exports, as pyarrow reads them. It comes with Spark's environment, and so runs in a process of its own."""

from __future__ import annotations

import http.client
import json
import os
import subprocess
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import pytest

from tests.harness import exports
from tests.harness.events import Log, Replay
from tests.harness.runs import put
from tests.harness.spark_install import Spark
from tests.harness.support import Serve, Server

pytestmark = pytest.mark.spark

Read = Callable[[Sequence[bytes]], list[Any]]
NO_LEAF = dict.fromkeys(["integer", "number", "boolean", "text"])


@pytest.fixture
def read(spark: Spark, tmp_path: Path) -> Read:
    def read_streams(streams: Sequence[bytes]) -> list[Any]:
        (tmp_path / "streams").mkdir()
        for number, stream in enumerate(streams):
            (tmp_path / "streams" / str(number)).write_bytes(stream)
        command = [spark.python, Path(__file__).with_name("read_arrow.py"), tmp_path / "streams"]
        tables = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
        return [tables[str(number)] for number in range(len(streams))]

    return read_streams


def arrow(server: Server, target: str) -> bytes:
    reply = server.get(f"{target}&format=arrow")
    assert (reply.status, reply.headers["Content-Type"]) == (200, exports.ARROW), f"{target}: {reply.body[:200]!r}"
    return reply.body


def leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """JSON of any form, as docs/guides/export.md says that Arrow has it."""
    if value and isinstance(value, dict | list):
        for key, member in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(member, f"{path}/{str(key).replace('~', '~0').replace('/', '~1')}")
    elif isinstance(value, bool | str):
        yield path[1:], {"boolean" if isinstance(value, bool) else "text": value}
    elif isinstance(value, int | float):
        yield path[1:], {"number": value, "integer": value if isinstance(value, int) and value < 2**63 else None}
    else:
        yield path[1:], {}


def check(found: Any, expected: Any, where: str) -> None:
    match found:
        case ["time", time]:
            assert time == (exports.milliseconds(expected) if expected else None), where
        case ["double", text]:
            assert text == repr(float(expected)), where
        case ["list", items]:
            for index, (item, other) in enumerate(zip(items, expected, strict=True)):
                check(item, other, f"{where}[{index}]")
        case ["map", entries]:
            if any(isinstance(entry, dict) and entry.keys() == NO_LEAF.keys() for entry in entries.values()):
                expected = dict(leaves(expected))
            assert list(entries) == list(expected), where
            for key, entry in entries.items():
                check(entry, expected[key], f"{where}[{key!r}]")
        case dict():
            assert set(expected) <= set(found), where
            for name, member in found.items():
                check(member, expected.get(name), f"{where}.{name}")
        case _:
            assert (type(found), found) == (type(expected), expected), where
            assert not (isinstance(found, str) and found.endswith("GMT")), f"{where} is a time"


def test_each_route_has_the_values_of_its_json(samples: Server, read: Read) -> None:
    listings = exports.every_listing(samples)
    schemas: dict[tuple[str, str], Any] = {}
    for listing, table in zip(listings, read([arrow(samples, each.target) for each in listings]), strict=True):
        check(["list", table["rows"]], listing.rows, listing.target)
        route = listing.template, listing.target.partition("&list=")[2]
        assert schemas.setdefault(route, table["types"]) == table["types"] != {}, listing.target
    assert {bool(listing.rows) for listing in listings} == {True, False}


def test_values_have_native_types_even_without_rows(samples: Server, read: Read) -> None:
    routes = ["tasks?length=0", "sql?length=0", "connect/sessions?", "streaming-queries/any/events?schemaOnly=true"]
    tables = read([arrow(samples, f"applications/app-tiny/{route}") for route in routes])
    assert [table["batches"] for table in tables] == [[]] * 4
    task, sql, session, event = (table["types"] for table in tables)
    assert task["launchTime"] == session["startTimestamp"] == event["timestamp"] == "timestamp[ms, tz=UTC]"
    assert (task["taskId"], task["status"], task["speculative"]) == ("int64", "string", "bool")
    assert task["executorLogs"] == "map<string, string>"
    assert "shufflePushReadMetrics: struct<corruptMergedBlockChunks: int64" in task["taskMetrics"]
    assert sql["nodes"].endswith("metrics: list<item: struct<name: string, value: string>>>>")
    assert event["exception"] == "string"
    assert "observedMetrics: map<string, map<string, struct<integer: int64, number: double" in event["progress"]


def test_awkward_values_arrive(replay: Replay, read: Read) -> None:
    app = replay(exports.awkward_log())
    routes = ["jobs", "streaming-queries/run/progress", "streaming-queries/run/events"]
    tables = read([arrow(app.server, f"applications/app-made/{route}?") for route in routes])
    for route, table in zip(routes, tables, strict=True):
        check(["list", table["rows"]], app(route), route)
    first = tables[1]["rows"][0]
    assert first["inputRowsPerSecond"] == ["double", "nan"]
    seen = first["observedMetrics"][1]["seen"][1]
    assert list(seen) == ["n", "mean", "ok", "a~1b~0", "none", "deep/0/0", "deep/1/x", "huge"]
    assert seen["n"] == {**NO_LEAF, "integer": 3, "number": ["double", "3.0"]}


def test_a_text_that_is_no_utf8_is_mended(serve: Serve, logs: Path, read: Read) -> None:
    put(logs / os.fsdecode(b"app-\xff"), b"not JSON\n")
    server = serve(logs).wait_until_ready()
    (table,) = read([arrow(server, "unreadable?")])
    assert [row["path"] for row in table["rows"]] == [f"{logs}/app-\ufffd"]
    assert "app-\ufffd," in server.get("unreadable?format=csv").text


def test_batches_are_bounded_by_bytes_and_by_rows(replay: Replay, read: Read) -> None:
    log = Log()
    stage = log.begin(100)
    for index in range(100):
        failure = {"Reason": "ExceptionFailure", "Class Name": "E", "Full Stack Trace": f"{index} " * 15_000}
        log.task(stage, index, failure if index % 3 else None)
    plan = {"nodeName": "Union", "children": [{"nodeName": "Range"}] * 10_000}
    log.query(0, plan)
    app = replay(log)
    targets = ["applications/app-made/tasks?", "applications/app-made/sql/0?list=edges"]
    tasks, edges = read([arrow(app.server, target) for target in targets])
    check(["list", tasks["rows"]], app("tasks"), "tasks")
    assert len(tasks["batches"]) > 4
    assert max(size for _, size in tasks["batches"]) < 600_000
    assert [rows for rows, _ in edges["batches"]] == [8192, 1808]


def test_a_stream_that_broke_off_is_not_taken_for_a_whole_one(replay: Replay, read: Read) -> None:
    server = replay(exports.running_tasks_log(100_001, 5000)).server
    with pytest.raises(http.client.IncompleteRead) as cut:
        server.get("applications/app-made/stages?details=true&taskStatus=running&format=arrow")
    (table,) = read([cut.value.partial])
    assert list(table) == ["error"]


def test_a_statements_columns_get_the_types_of_their_values(samples: Server, read: Read) -> None:
    sql = (
        "SELECT id, start_time, summarised, tasks, iif(id = 'app-etl', 1, 0.5) AS wider, iif(id = 'app-etl', 1, 'a') "
        "AS mixed, team FROM runs WHERE id IN ('app-etl', 'app-tiny') ORDER BY id"
    )
    target = f"query?{urlencode({'sql': sql})}"
    (table,), (first, _) = read([arrow(samples, target)]), samples.json(target)
    assert " ".join(table["types"].values()) == "string timestamp[ms, tz=UTC] bool int64 double string string"
    start = ["time", exports.milliseconds(first["start_time"] + "Z")]
    assert list(table["rows"][0].values()) == ["app-etl", start, True, first["tasks"], ["double", "1.0"], "1", None]
