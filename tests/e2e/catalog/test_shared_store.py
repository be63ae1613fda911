"""--shared-store, with a directory as the shared store, and the two halves of a split re-index."""

from __future__ import annotations

import hashlib
import itertools
import os
import shutil
import socket
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.harness.object_store import Bucket, s3_error
from tests.harness.proxy import Request, Silence
from tests.harness.runs import (
    QUICK_SCANS,
    append,
    flip_byte,
    job_count,
    job_events,
    json_lines,
    put,
    put_run,
    put_runs,
    reindex,
    replays,
    run_events,
    stored,
    table_file,
)
from tests.harness.support import (
    AFTERGLOW,
    PATIENCE_SECONDS,
    SAMPLE_IDS,
    SAMPLES,
    Serve,
    Server,
    log_bytes,
    run,
    wait_until,
)

Replica = Callable[..., Server]


@pytest.fixture
def shared(tmp_path: Path) -> Path:
    return tmp_path / "shared"


@pytest.fixture
def replica(serve: Serve, shared: Path, tmp_path: Path) -> Replica:
    """replica(DIR, ...) starts a server that has only the shared store in common with the others."""
    homes = (tmp_path / f"replica-{number}" for number in itertools.count())

    def start(*words: object) -> Server:
        home = next(homes)
        return serve("--store", home, "--data", home, "--shared-store", shared, *QUICK_SCANS, *words)

    return start


def bundles(shared: Path) -> list[Path]:
    return sorted(shared.glob("*/*.store"))


def results(report: dict[str, list[dict[str, str]]]) -> dict[str, str]:
    return {line["id"]: line["result"] for line in report["log"]}


@pytest.mark.concurrent
def test_a_second_replica_replays_nothing_and_answers_the_same(replica: Replica, shared: Path) -> None:
    routes = [f"applications/{app}/{route}" for app in SAMPLE_IDS for route in ("jobs", "stages?details=true", "sql")]
    first = replica(SAMPLES)
    answers = [first.json(route) for route in routes]
    wait_until(lambda: len(bundles(shared)) == len(SAMPLE_IDS), "the stores to be published")
    second = replica(SAMPLES, "--shared-store", f"file://{shared}")
    assert [second.json(route) for route in routes] == answers
    assert (replays(first), replays(second)) == (len(SAMPLE_IDS), 0)
    assert second.log().count("fetched the store of") == len(SAMPLE_IDS)
    assert {path.stat().st_mode & 0o077 for path in (shared, *shared.rglob("*"))} == {0}


def test_a_bundle_has_the_documented_name_and_checksum(logs: Path, store: Path, shared: Path) -> None:
    put_run(logs, "app/../1", file="app-1")
    reindex(logs, store, "--shared-store", shared)
    (bundle,) = bundles(shared)
    content = bundle.read_bytes()
    assert bundle.match("shared/v[0-9]*-*/*-app____1.store")
    assert content.startswith(f"afterglow store 1\n{bundle.relative_to(shared)}\n".encode())
    assert content[-32:] == hashlib.sha256(content[:-32]).digest()


def test_logs_alike_in_name_size_and_time_do_not_share_a_store(replica: Replica, tmp_path: Path, shared: Path) -> None:
    for cluster, failure in ("east", "out of disk"), ("west", "out of time"):
        os.utime(put_run(tmp_path / cluster, "app-1", jobs=[failure]), (1e9, 1e9))
        reindex(tmp_path / cluster, tmp_path / f"store-{cluster}", "--shared-store", shared)
    assert len(bundles(shared)) == 2
    west = replica(tmp_path / "west")
    assert job_count(west, "app-1") == 1
    wait_until(lambda: west.json("search")["runs"][0]["outcomeSource"] == "index", "the store's summary")
    assert (west.json("search")["runs"][0]["cause"][-11:], replays(west)) == ("out of time", 0)


def test_a_changed_log_is_replayed_and_gets_a_key_of_its_own(
    replica: Replica, logs: Path, store: Path, shared: Path
) -> None:
    put_run(logs, "app-1")
    reindex(logs, store, "--shared-store", shared)
    put_run(logs, "app-1", jobs=[None, None])
    server = replica(logs)
    assert (job_count(server, "app-1"), replays(server)) == (2, 1)
    wait_until(lambda: len(bundles(shared)) == 2, "the new store")


@pytest.mark.concurrent
def test_a_running_application_is_published_when_it_has_ended(replica: Replica, logs: Path, shared: Path) -> None:
    log = put_run(logs, "app-1", file="app-1.inprogress", duration=None)
    server = replica(logs)
    assert job_count(server, "app-1") == 1
    append(log, log_bytes([*job_events(1, 0), run_events("app-1")[-1]]))
    wait_until(lambda: job_count(server, "app-1") == 2, "the new job")
    assert not bundles(shared)
    log.rename(logs / "app-1")
    wait_until(lambda: job_count(server, "app-1") and bundles(shared), "the store to be published")
    other = replica(logs)
    assert (job_count(other, "app-1"), replays(other)) == (2, 0)


def sealed(content: bytes, files: bytes) -> bytes:
    """The bundle's first two lines with other files, and a checksum that is right."""
    body = b"".join(content.splitlines(keepends=True)[:2]) + files + b"\n"
    return body + hashlib.sha256(body).digest()


def files_of(content: bytes) -> bytes:
    return content.split(b"\n", 2)[2][:-33]


Damage = Callable[[bytes, bytes], bytes]  # of its own bundle, with that of another log at hand
DAMAGE: dict[str, tuple[Damage, str]] = {
    "empty": (lambda own, _: b"", "it is cut short"),
    "cut": (lambda own, _: own[:-1], "it is cut short"),
    "longer": (lambda own, _: own + b"\n", "goes on after its checksum"),
    "flipped": (lambda own, _: own[:500] + bytes([own[500] ^ 1]) + own[501:], "its checksum is wrong"),
    "misplaced": (lambda _, other: other, "published under another key"),
    "another log's": (lambda own, other: sealed(own, files_of(other)), "the store of another log"),
    "no store": (lambda own, _: sealed(own, b"CURRENT 2\nx\n"), "the store in"),
    "a path": (lambda own, _: sealed(own, b"../../escaped 1\nx"), "a name that no store has"),
    "twice": (lambda own, _: sealed(own, files_of(own) + b"CURRENT 0\n"), "the file CURRENT twice"),
    "huge": (lambda own, _: sealed(own, b"CURRENT 9223372036854775807\n"), "the size of its file CURRENT"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_bad_bundle_costs_a_replay_and_is_replaced(
    replica: Replica, logs: Path, store: Path, shared: Path, tmp_path: Path, kind: str
) -> None:
    put_run(logs, "app-1")
    put_run(logs, "app-2", jobs=[None, None])
    reindex(logs, store, "--shared-store", shared)
    own, other = (next(shared.glob(f"*/*-{app}.store")) for app in ("app-1", "app-2"))
    damage, complaint = DAMAGE[kind]
    own.write_bytes(damaged := damage(own.read_bytes(), other.read_bytes()))
    server = replica(logs)
    assert (job_count(server, "app-1"), replays(server)) == (1, 1)
    assert complaint in server.log()
    wait_until(lambda: own.read_bytes() != damaged, "the store to be published")
    server.stop()
    assert not [*tmp_path.rglob("escaped"), *tmp_path.glob("replica-0/drafts/*")]
    assert results(reindex(logs, tmp_path / "new", "--shared-store", shared))["app-1"] == "fetched"


def test_a_shared_store_out_of_reach_costs_only_a_replay(replica: Replica, logs: Path, tmp_path: Path) -> None:
    apps = put_runs(logs, 3)
    with socket.create_server(("127.0.0.1", 0)) as silent:  # takes connections, and never answers
        for place in put(tmp_path / "file", b""), f"webhdfs://127.0.0.1:{silent.getsockname()[1]}/stores":
            server = replica(logs, "--shared-store", place)
            assert [job_count(server, app) for app in apps] == [1, 1, 1]
            server.stop()
            assert replays(server) == 3
            assert "is not published" in server.log()


def test_a_place_that_makes_no_sense_is_refused_at_the_start(logs: Path) -> None:
    for command, place in (
        ("serve", "ftp://host/stores"),
        ("reindex", "abfss://no-container/stores"),
        ("reindex", "file:"),
    ):
        done = run(command, logs, "--shared-store", place)
        assert (done.returncode, "--shared-store: " in done.stderr) == (2, True), done.stderr


@pytest.mark.concurrent
def test_reindex_publishes_what_it_has_and_fetches_what_it_lacks(
    logs: Path, store: Path, shared: Path, tmp_path: Path
) -> None:
    put_run(logs, "app-here")
    put_run(logs, "app-rotten")
    reindex(logs, store)
    flip_byte(table_file(store, "app-rotten"), 20)
    put_run(logs, "app-there")
    reindex(logs, tmp_path / "other", "--shared-store", shared, "--app", "app-there")
    put_run(logs, "app-new")
    report = reindex(logs, store, "--shared-store", shared)
    assert results(report) == {
        "app-here": "published",
        "app-rotten": "built",
        "app-there": "fetched",
        "app-new": "built",
    }
    assert [report["summary"][0][count] for count in ("built", "fetched", "published")] == [2, 1, 3]
    assert len(bundles(shared)) == len(stored(store)) == 4
    again = reindex(logs, store, "--shared-store", shared)
    assert (again["log"], again["summary"][0]["current"]) == ([], 4)


def test_force_replays_and_replaces_what_is_published(logs: Path, store: Path, shared: Path, tmp_path: Path) -> None:
    put_run(logs, "app-1")
    reindex(logs, store, "--shared-store", shared)
    before = bundles(shared)[0].stat().st_ino
    assert results(reindex(logs, tmp_path / "new", "--shared-store", shared, "--force")) == {"app-1": "built"}
    assert bundles(shared)[0].stat().st_ino != before


def test_a_failed_publish_fails_the_run_and_the_next_makes_up_for_it(logs: Path, store: Path, shared: Path) -> None:
    put_run(logs, "app-1")
    put(shared, b"")
    (line,) = reindex(logs, store, "--shared-store", shared, status=1)["log"]
    assert line["result"] == "failed"
    assert line["cause"].startswith(f"its store is not published: cannot make the directory {shared}")
    shared.unlink()
    assert results(reindex(logs, store, "--shared-store", shared)) == {"app-1": "published"}


def test_publish_only_keeps_and_fetches_nothing(logs: Path, store: Path, shared: Path) -> None:
    put_runs(logs, 3)
    assert reindex(logs, store, "--shared-store", shared, "--publish-only")["summary"][0]["published"] == 3
    assert reindex(logs, store, "--shared-store", shared, "--publish-only")["summary"][0]["current"] == 3
    assert (len(bundles(shared)), stored(store)) == (3, set())


def test_list_gives_the_paths_that_logs_from_takes(replica: Replica, logs: Path, store: Path, shared: Path) -> None:
    put_run(logs, "app-odd", file=os.fsdecode(b"app 100%\n\xff"))
    put_run(logs, "app-old", age=100_000)
    put_run(logs, "app-gone")
    shutil.copytree(SAMPLES / "eventlog_v2_app-etl", logs / "eventlog_v2_app-etl")
    put(logs / "eventlog_v2_app-etl/notes.txt", b"")
    listed = run("reindex", logs, "--list", "--since", "1h").stdout
    assert listed.split() == [f"{logs}/{name}" for name in ("app%20100%25%0A%FF", "app-gone", "eventlog_v2_app-etl")]
    (logs / "app-gone").unlink()
    command = [AFTERGLOW, "reindex", "--logs-from", "-", "--store", store, "--shared-store", shared]
    twins = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    for twin in twins:
        assert twin.stdin
        twin.stdin.write(listed)
        twin.stdin.close()
    for twin in twins:
        with twin:
            assert twin.stdout
            assert json_lines(twin.stdout.read())[-1]["failed"] == 0
        assert twin.returncode == 0
    assert len(bundles(shared)) == 2
    server = replica(logs)
    assert (job_count(server, "app-odd"), job_count(server, "app-etl") > 1, replays(server)) == (1, True, 0)


def test_a_share_has_none_of_the_logs_of_an_earlier_one(logs: Path, store: Path, tmp_path: Path) -> None:
    for app in put_runs(logs, 2):
        paths = put(tmp_path / "paths", f"{logs / app}\n".encode())
        done = run("reindex", "--logs-from", paths, "--force", "--store", store)
        assert [line["id"] for line in json_lines(done.stdout) if line["event"] == "log"] == [app]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["--publish-only"], "--publish-only needs --shared-store"),
        (["--list", "--follow"], "--follow and --list exclude each other"),
        (["--logs-from", "PATHS"], "paths:2: this is neither a URL nor a full path"),
    ],
)
def test_misuse_is_refused(logs: Path, tmp_path: Path, words: list[str], complaint: str) -> None:
    paths = put(tmp_path / "paths", b"/logs/app-1\napp-2\n")
    done = run("reindex", logs, *(paths if word == "PATHS" else word for word in words))
    assert (done.returncode, complaint in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("command", [("fleet",), ("savepoint", "list")])
def test_a_command_that_builds_no_store_refuses_the_option(logs: Path, shared: Path, command: tuple[str, ...]) -> None:
    assert run(*command, logs).returncode == 0
    refused = run(*command, logs, "--shared-store", shared)
    assert (refused.returncode, "--shared-store" in refused.stderr) == (2, True)


@pytest.mark.services
@pytest.mark.concurrent
def test_a_slow_upload_holds_up_no_answer_and_ends_before_the_server_does(replica: Replica, bucket: Bucket) -> None:
    def hold_uploads(request: Request) -> None:
        if request.method == "PUT":
            is_answered.wait(PATIENCE_SECONDS)
            time.sleep(0.3)

    is_answered = threading.Event()
    bucket.put_log("app-1")
    bucket.proxy.rule = hold_uploads
    first = replica(bucket.url(), "--shared-store", bucket.url("stores"))
    jobs = first.json("applications/app-1/jobs")
    is_answered.set()
    first.stop()
    second = replica(bucket.url().replace("s3:", "s3a:"), "--shared-store", bucket.url("stores"))
    assert (second.json("applications/app-1/jobs"), replays(second)) == (jobs, 0)
    assert "\nafterglow_shared_store_fetches_total 1\n" in second.get("/metrics").text


@pytest.mark.services
@pytest.mark.concurrent
def test_a_stop_does_not_work_through_the_stores_that_wait(replica: Replica, bucket: Bucket, logs: Path) -> None:
    bucket.proxy.rule = lambda request: Silence() if request.method == "PUT" else s3_error(403, "AccessDenied")
    apps = put_runs(logs, 10)
    server = replica(logs, "--shared-store", bucket.url("stores"))
    assert [job_count(server, app) for app in apps] == [1] * len(apps)
    server.stop()
    assert server.log().count("is not published") <= 4, "only those that were on their way"
    assert "stores that have not reached the shared store: 10;" in server.log()
