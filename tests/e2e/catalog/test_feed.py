"""The feed route."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from typing import Any

from tests.harness.runs import QUICK_SCANS, flip_byte, put_run, put_runs, scanned
from tests.harness.support import ROOT, Serve, Server, wait_until


def items(server: Server, count: int) -> list[Any]:
    wait_until(lambda: len(server.json("feed")["items"]) >= count, f"{count} items")
    return list(server.json("feed")["items"])


def places(feed: list[Any]) -> list[tuple[str, str]]:
    return [(item["offset"], item["id"]) for item in feed]


def test_finished_attempts_come_once_in_the_order_found(serve: Serve, logs: Path) -> None:
    a, b = put_runs(logs, 2)
    busy = put_run(logs, "app-busy", file="app-busy.inprogress", attempt="1")
    server = serve(logs, *QUICK_SCANS)
    items(server, 2)
    put_run(logs, "app-older", age=900_000, jobs=["broken"])
    items(server, 3)
    put_run(logs, a, jobs=[])
    (logs / b).unlink()
    wait_until(lambda: b not in server.listed())
    busy.rename(logs / "app-busy")
    feed = items(server, 4)
    assert [(item["id"], item.get("attemptId"), item.get("run", {}).get("outcome")) for item in feed] == [
        (a, None, "succeeded"),
        (b, None, None),
        ("app-older", None, "failed"),
        ("app-busy", "1", "succeeded"),
    ]


def test_pages_follow_on_from_each_offset(serve: Serve, logs: Path) -> None:
    put_runs(logs, 5)
    server = serve(logs)
    feed, pages = items(server, 5), [server.json("feed?limit=2")]
    while pages[-1]["items"]:
        pages.append(server.json(f"feed?limit=2&after={pages[-1]['endOffset']}"))
    assert [page["items"] for page in pages] == [feed[:2], feed[2:4], feed[4:], []]
    assert {page["latestOffset"] for page in pages} == {feed[-1]["offset"]} == {pages[-1]["endOffset"]}
    assert server.json(f"feed?after={pages[0]['startOffset']}")["items"] == feed


def test_offsets_outlive_the_cache_and_are_the_same_on_two_servers(serve: Serve, logs: Path, store: Path) -> None:
    put_runs(logs, 3, first=10)
    first = serve(logs)
    before = items(first, 3)
    first.kill()
    shutil.rmtree(store)
    servers = [serve(logs, *QUICK_SCANS) for _ in range(2)]
    put_runs(logs, 10)
    one, two = (places(items(server, 13)) for server in servers)
    assert (one[:3], len(one), two) == (places(before), 13, one)


def test_an_offset_of_another_feed_is_refused(serve: Serve, logs: Path, samples: Server) -> None:
    server = serve(logs)
    foreign = server.get(f"feed?after={samples.json('feed')['startOffset']}")
    assert (foreign.status, "another feed" in foreign.text) == (409, True)
    ahead = server.get(f"feed?after={server.json('feed')['latestOffset']}1")
    assert (ahead.status, "past the end" in ahead.text) == (409, True)
    malformed = server.get("feed?after=12")
    assert (malformed.status, '"after"' in malformed.text) == (400, True)


def kept_feed(tmp_path: Path) -> Path:
    return Path(shutil.copytree(ROOT / "tests/fixtures/data-1", tmp_path / "kept")) / "feed"


def test_a_feed_of_format_1_still_opens(serve: Serve, logs: Path, tmp_path: Path) -> None:
    put_runs(logs, 2)
    feed = items(serve(logs, "--data", kept_feed(tmp_path).parent), 3)
    assert [(item["offset"], item["id"], item.get("attemptId")) for item in feed] == [
        ("fedcba9876543210-1", "app-0000", None),
        ("fedcba9876543210-2", "app-twice", "2"),
        ("fedcba9876543210-3", "app-0001", None),
    ]
    assert feed[0]["found"] == "2024-06-01T00:00:00.000GMT"


def test_a_record_cut_by_a_crash_is_dropped(serve: Serve, logs: Path, tmp_path: Path) -> None:
    file = kept_feed(tmp_path)
    os.truncate(file, file.stat().st_size - 3)
    put_runs(logs, 2)
    assert [item["id"] for item in items(serve(logs, "--data", file.parent), 2)] == ["app-0000", "app-0001"]


def test_a_damaged_feed_is_refused_and_left_alone_while_the_rest_serves(
    serve: Serve, logs: Path, tmp_path: Path
) -> None:
    file = kept_feed(tmp_path)
    flip_byte(file, 60)
    damaged = file.read_bytes()
    ids = put_runs(logs, 1)
    server = scanned(serve(logs, "--data", file.parent))
    reply = server.get("feed")
    assert (reply.status, f"{file} is damaged at byte" in reply.text) == (500, True)
    assert (server.listed(), file.read_bytes()) == (ids, damaged)
