"""Logs as people hand them over, and logs that are damaged."""

from __future__ import annotations

import gzip
import json
import random
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest

from tests.harness.encoders import Lz4, Lzf, Plain, Snappy, Zstd
from tests.harness.events import App, Log, Replay, column, pick, sample_events
from tests.harness.support import SAMPLES, Serve, Server, log_bytes, run, tiny_events

TINY = (SAMPLES / "app-tiny").read_bytes()
ROUTES = ("jobs", "stages?details=true&withSummaries=true", "allexecutors", "environment", "sql", "storage/rdd")


def with_vendors_keys(value: Any) -> Any:
    if not isinstance(value, dict) or not {"Event", "Task ID", "Stage ID", "Executor Run Time"} & value.keys():
        return value
    return {"Vendor Data": {"Task ID": [1.5, None]}, **{key: with_vendors_keys(item) for key, item in value.items()}}


def rewritten(**options: Any) -> bytes:
    return "".join(json.dumps(event, **options) + "\n" for event in tiny_events()).encode()


FORMS: dict[str, Callable[[], bytes]] = {
    "renamed.txt": lambda: TINY,
    "plain.zstd": lambda: TINY,
    "gzipped": lambda: gzip.compress(TINY),
    "twice.gz.gz": lambda: gzip.compress(gzip.compress(TINY)),
    "crlf": lambda: TINY.replace(b"\n", b"\r\n"),
    "bom": lambda: b"\xef\xbb\xbf" + TINY,
    "utf16": lambda: TINY.decode().replace("\n", "\r\n").encode("utf-16"),
    "blank-lines": lambda: b"\n" + TINY.replace(b"\n", b"\n\n \t\r\n"),
    "no-last-line-break": TINY.rstrip,
    "sorted-and-spaced": lambda: rewritten(sort_keys=True, separators=(" , ", " : ")),
    "vendors-keys": lambda: log_bytes(map(with_vendors_keys, tiny_events())),
}


def assert_same_as_sample(app: App, samples: Server) -> None:
    assert [app(route) for route in ROUTES] == [App(samples, app.path)(route) for route in ROUTES]
    report = app.report()
    assert pick(report, "linesSkipped problems") == (0, [])
    assert report["fastPathTaskEvents"] == report["taskEvents"] > 0
    assert app.server.json(f"applications/{app.path}")["attempts"][0]["completed"]


@pytest.mark.parametrize("name", FORMS)
def test_a_log_gives_the_same_answers_in_any_form(serve: Serve, logs: Path, samples: Server, name: str) -> None:
    (logs / name).write_bytes(FORMS[name]())
    assert_same_as_sample(App(serve(logs).wait_until_listed("app-tiny"), "app-tiny"), samples)


@pytest.mark.parametrize("app_id", ["app-etl", "app-failures"])
def test_a_downloaded_zip_can_be_served(serve: Serve, logs: Path, samples: Server, app_id: str) -> None:
    (logs / "download.zip").write_bytes(samples.get(f"applications/{app_id}/logs").body)
    assert_same_as_sample(App(serve(logs).wait_until_listed(app_id), app_id), samples)


def jobs_log(count: int) -> list[bytes]:
    """Two lines of preamble, and then one for the start of each job."""
    log = Log()
    for job in range(count):
        log.job(job, properties={"spark.job.description": f"café {job}"})
    return log_bytes(log.events).splitlines(keepends=True)


def test_bad_lines_are_skipped_and_reported_with_file_line_and_cause(replay: Replay) -> None:
    bad = {
        b'{"Event":"SparkListenerJobStart","Job ID":9,"Stage In': "cut short",
        b'{"Event":"SparkListenerJobStart","Job ID":9,,}': "not JSON: .* at byte 45",
        b'{"Event":"SparkListenerJobStart"}': 'SparkListenerJobStart: "Job ID" is missing',
        b'{"Event":"SparkListenerJobStart","Job ID":"9"}': '"Job ID" has string where a number is due',
        b'{"Job ID":9}': 'no "Event" name',
        b"24/01/01 12:00:00 INFO a stray line": "no JSON object",
        b"\0\0\0\0": "no JSON object",
        b'{"Event":"SparkListenerJobStart","Job ID":9,"x":%b}' % (b"[" * 60000 + b"]" * 60000): "more than 50000 deep",
    }
    lines = jobs_log(2)
    app = replay(b"".join([*lines[:3], *(line + b"\n" for line in bad), *lines[3:]]))
    assert column(app("jobs"), "jobId") == [1, 0]
    report = app.report()
    assert pick(report, "eventsRead linesSkipped problemCount") == (4, len(bad), len(bad))
    for line, (problem, cause) in enumerate(zip(report["problems"], bad.values(), strict=True), 4):
        assert pick(problem, "file line") == ("app-made", line)
        assert re.search(cause, problem["cause"])
        assert f"app-made, line {line}: {problem['cause']}" in app.server.log()


def test_invalid_utf8_and_unknown_events_are_reported_and_cost_nothing_else(replay: Replay) -> None:
    lines = jobs_log(2)
    lines[2] = lines[2].decode().encode("latin-1")
    lines[3:3] = [b'{"Event":"com.vendor.Special","Job ID":0}\n'] * 2
    app = replay(b"".join(lines))
    assert column(app("jobs"), "description") == ["café 1", "caf\ufffd 0"]
    report = app.report()
    assert report["linesSkipped"] == 0
    assert [(problem["line"], "UTF-8" in problem["cause"]) for problem in report["problems"]] == [(3, True)]
    assert report["unknownEvents"] == [{"name": "com.vendor.Special", "count": 2, "file": "app-made", "line": 4}]
    assert "com.vendor.Special" in app.server.log()


def test_a_flood_of_bad_lines_is_counted_in_full_but_listed_in_part(replay: Replay) -> None:
    lines = jobs_log(1)
    app = replay(b"".join([*lines[:2], b"junk\n" * 5000, lines[2]]))
    report = app.report()
    assert (report["problemCount"], len(report["problems"]), len(app("jobs"))) == (5000, 1000, 1)
    assert app.server.log().count("\n") < 50


def test_a_rolling_log_is_read_in_numeric_order_and_its_gap_is_reported(serve: Serve, logs: Path) -> None:
    directory = logs / "eventlog_v2_app-made"
    directory.mkdir()
    log = Log()
    log.job(0)
    log.end_job(0)
    *head, start, end = log_bytes(log.events).splitlines(keepends=True)
    parts = {"1_app-made": b"replaced\n", "1_app-made.compact": b"".join(head), "2_app-made": start}
    for name, content in {**parts, "10_app-made": b"junk\n" + end}.items():
        (directory / f"events_{name}").write_bytes(content)
    app = App(serve(logs), "app-made")
    assert column(app("jobs"), "status") == ["SUCCEEDED"]
    gap, junk = app.report()["problems"]
    assert "missing" in gap["cause"]
    assert pick(junk, "file line") == ("eventlog_v2_app-made/events_10_app-made", 1)


def encoded(codec: type[Plain], path: Path, lines: list[bytes]) -> bytes:
    encoder = codec(path)
    for number, line in enumerate(lines):
        encoder.write(line)
        if number % 200 == 1:
            encoder.flush()
    encoder.close()
    return path.read_bytes()


@pytest.mark.parametrize("codec", [Plain, Zstd, Lz4, Lzf, Snappy])
def test_a_cut_log_gives_what_came_before_the_cut(replay: Replay, tmp_path: Path, codec: type[Plain]) -> None:
    content = encoded(codec, tmp_path / "whole", jobs_log(3000))
    app = replay(content[: len(content) * 2 // 3])
    jobs = column(app("jobs"), "jobId")
    assert 1400 < len(jobs) < 2100
    assert jobs == list(reversed(range(len(jobs))))
    assert any("cut" in problem["cause"] for problem in app.report()["problems"])


@pytest.mark.parametrize("codec", [Zstd, Lz4, Lzf, Snappy])
def test_a_hole_costs_only_the_blocks_that_it_touches(replay: Replay, tmp_path: Path, codec: type[Plain]) -> None:
    content = bytearray(encoded(codec, tmp_path / "whole", jobs_log(3000)))
    middle = len(content) // 2
    content[middle : middle + 300] = b"\xff" * 300
    app = replay(bytes(content))
    jobs = column(app("jobs"), "jobId")
    assert (jobs[0], jobs[-1]) == (2999, 0)
    assert 2000 < len(jobs) < 3000
    assert any(re.search(r"damaged \w+ data at byte \d+", one["cause"]) for one in app.report()["problems"])


ODD_VALUES: list[Any] = [None, -1, 0, 1, 2, 2**31, 2**32, 2**63 - 1, -(2**63), 1e300, "", "driver", "1", True, [], {}]
SWEPT = [
    *ROUTES,
    "stages/0/0/taskTable?numTasks=9&columnNameToSort=Accumulators&start=0&length=9&search[value]=1",
    *(f"{kind}/{number}/detail" for kind in ("jobs", "stages", "sql") for number in (0, 1, 2)),
    *(f"connect/{kind}" for kind in ("sessions", "operations")),
]


def change_a_value(value: Any, chance: random.Random) -> Any:
    if isinstance(value, dict) and value and chance.random() < 0.97:
        key = chance.choice([key for key in value if key != "Event"])
        return {**value, key: change_a_value(value[key], chance)}
    if isinstance(value, list) and value and chance.random() < 0.8:
        place = chance.randrange(len(value))
        return [*value[:place], change_a_value(value[place], chance), *value[place + 1 :]]
    alike = [odd for odd in ODD_VALUES if type(odd) is type(value)]
    return chance.choice(alike if alike and chance.random() < 0.8 else ODD_VALUES)


def scrambled(events: list[Any], lines: list[bytes], chance: random.Random) -> bytes:
    """Events are lost, repeated, moved and changed, and so are a few bytes."""
    lines = [
        log_bytes([change_a_value(event, chance)]) if chance.random() < 0.3 else line
        for event, line in zip(events, lines, strict=True)
    ]
    for _ in range(chance.randrange(40)):
        place = chance.randrange(len(lines))
        lines.insert(chance.randrange(len(lines)), lines.pop(place) if chance.random() < 0.5 else lines[place])
        del lines[chance.randrange(len(lines))]
    content = bytearray(b"".join(lines))
    for _ in range(5):
        content[chance.randrange(len(content))] = chance.randrange(256)
    return bytes(content)


@pytest.mark.parametrize("sample", ["app-connect.lzf", "app-streaming.snappy"])
def test_no_scrambled_log_crashes_the_server_or_spoils_its_json(serve: Serve, logs: Path, sample: str) -> None:
    events = [event for event in sample_events(sample) if "Application" not in event["Event"]]
    lines, head = log_bytes(events).splitlines(keepends=True), log_bytes(Log().events)
    server, chance = serve(logs), random.Random(1)
    for number in range(25):
        app = App(server, f"app-{number}")
        (logs / f".{app.path}").write_bytes(
            head.replace(b"app-made", app.path.encode()) + scrambled(events, lines, chance)
        )
        (logs / f".{app.path}").rename(logs / app.path)
        runs = [run for run in column(app("streaming-queries"), "runId") if len(run) == 36 and run.isascii()]
        for route in *SWEPT, *(f"streaming-queries/{quote(one, safe='')}/events" for one in runs):
            status, text = app.refusal(route)
            assert status == 404 or (status == 200 and json.loads(text) is not None), f"{app.path}/{route}: {text}"
        (logs / app.path).unlink()


@pytest.mark.parametrize("codec", [Plain, Zstd, Lz4])
def test_a_half_written_last_line_of_a_running_log_is_no_damage(
    serve: Serve, logs: Path, tmp_path: Path, codec: type[Plain]
) -> None:
    content = encoded(codec, tmp_path / "whole", jobs_log(3000))
    path = logs / "app-made.inprogress"
    path.write_bytes(content[: len(content) * 2 // 3])
    app = App(serve(logs).wait_until_listed("app-made"), "app-made")
    assert len(app("jobs")) > 1400
    assert pick(app.report(), "linesSkipped problemCount") == (0, 0)
    result = run("get", path, "overview")
    assert pick(json.loads(result.stdout)["gaps"], "linesSkipped problems") == (0, 0)
    assert "cut short" not in result.stderr


def test_junk_at_the_end_of_a_running_log_is_damage(serve: Serve, logs: Path) -> None:
    (logs / "app-made.inprogress").write_bytes(b"".join(jobs_log(2)) + b"\0" * 100)
    app = App(serve(logs).wait_until_listed("app-made"), "app-made")
    assert pick(app.report(), "linesSkipped problemCount") == (1, 1)


def test_a_databricks_log_has_its_spark_version_except_where_spark_shows_none(replay: Replay) -> None:
    log = Log()
    log.events[0] = {"Event": "DBCEventLoggingListenerMetadata", "Spark Version": "3.4.1", "Rollover Number": 0}
    app = replay(log)
    assert app("diagnosis")["appSparkVersion"] == "3.4.1"
    assert column(app.server.json("search")["runs"], "appSparkVersion") == ["3.4.1"]
    assert column(app.server.json("applications/app-made")["attempts"], "appSparkVersion") == [""]
