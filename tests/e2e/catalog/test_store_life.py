"""Lazy replay, and what becomes of stores: reuse, rebuilding, eviction, a full disk, crashes and sharing."""

from __future__ import annotations

import contextlib
import http.client
import os
import random
import shutil
import stat
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

import pytest

from tests.harness.asking import rows
from tests.harness.faults import Faults
from tests.harness.launcher import HttpServer, ServerError, serve_command
from tests.harness.machine import fill, serve_on_small_disk
from tests.harness.runs import (
    NO_SCANS,
    QUICK_SCANS,
    drafts,
    flip_byte,
    found,
    job_count,
    json_lines,
    put,
    put_endless_run,
    put_run,
    put_runs,
    reindex,
    replays,
    run_events,
    scanned,
    state,
    store_size,
    stored,
    table_file,
)
from tests.harness.services import reserve_port
from tests.harness.support import (
    PATIENCE_SECONDS,
    SAMPLES,
    WIDE_TASKS,
    Serve,
    Server,
    log_bytes,
    run,
    wait_until,
)

DETAILS = "applications/app-etl/stages?details=true"


def test_concurrent_requests_share_one_replay(serve: Serve, wide_logs: Path) -> None:
    server = serve(wide_logs)
    with ThreadPoolExecutor(16) as clients:
        answers = list(clients.map(server.json, ["applications/app-wide/stages/0/0?details=false"] * 16))
    assert {answer["numCompleteTasks"] for answer in answers} == {WIDE_TASKS}
    assert replays(server) == 1


def test_a_stored_application_answers_while_cold_ones_queue(serve: Serve, logs: Path, wide_logs: Path) -> None:
    put_run(logs, "app-small")
    reindex(logs, logs.parent / "store")
    cold = [f"app-w{number:03}" for number in range(3)]
    for app in cold:
        put_endless_run(logs, app, wide_logs)
    server = scanned(serve(logs, "--threads", 1))
    assert {server.json(f"applications/{app}/replay")["state"] for app in cold} == {"queued"}
    assert job_count(server, "app-small") == 1
    wait_until(lambda: sorted(state(server, app) for app in cold) == ["queued", "replaying", "replaying"])


def test_the_replay_route_starts_a_replay_and_reports_what_it_skipped(serve: Serve, logs: Path) -> None:
    events = run_events("app-x")
    log = put(logs / "app-x", log_bytes(events[:2]) + b'{"Event": oops\n' + log_bytes(events[2:]))
    server = serve(logs)
    assert state(server, "app-x") == "notStarted"
    assert server.json("applications/app-x/replay")["state"] == "queued"
    wait_until(lambda: state(server, "app-x") == "ready")
    status = server.json("applications/app-x/replay")
    report = status["report"]
    assert (status["progress"], status["log"], report["eventsRead"], report["linesSkipped"]) == (1, str(log), 5, 1)
    assert [(problem["file"], problem["line"]) for problem in report["problems"]] == [("app-x", 3)]
    server.stop()
    assert serve(logs).json("applications/app-x/replay") == status
    assert '"state" : "ready"' in run("get", log, "replay").stdout


def test_a_restart_reuses_the_store_which_only_its_owner_can_read(serve: Serve, store: Path) -> None:
    first = serve(SAMPLES)
    answer = first.json(DETAILS)
    first.stop()
    second = serve(SAMPLES)
    assert second.json(DETAILS) == answer
    assert replays(second) == 0
    assert {stat.S_IMODE(path.stat().st_mode) for path in [store, *store.glob("*"), *store.glob("stores/*")]} == {0o700}


def replace_with_file(directory: Path) -> None:
    shutil.rmtree(directory)
    directory.write_text("?")


DAMAGE: dict[str, Callable[[Path], object]] = {
    "a flipped byte": lambda table: flip_byte(table, 10),
    "a cut table": lambda table: os.truncate(table, 100),
    "a lost table": lambda table: table.unlink(),
    "a lost manifest": lambda table: (table.parent / "CURRENT").unlink(),
    "a file in its place": lambda table: replace_with_file(table.parent),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_store_is_rebuilt(serve: Serve, store: Path, samples: Server, damage: str) -> None:
    reindex(SAMPLES, store, "--app", "app-etl")
    DAMAGE[damage](table_file(store, "app-etl"))
    server = serve(SAMPLES)
    for route in "jobs", "stages", "allexecutors", "environment", "stages?details=true":
        assert server.json(f"applications/app-etl/{route}") == samples.json(f"applications/app-etl/{route}")
    assert replays(server) == 1


def test_damage_that_only_a_read_meets_is_repaired_within_the_request(serve: Serve, logs: Path, store: Path) -> None:
    chance = random.Random(1)
    events = run_events("app-x", jobs=[None] * 400)
    for event in events[2:-1:2]:
        event["Properties"] = {"spark.job.description": chance.randbytes(500).hex()}
    put(logs / "app-x", log_bytes(events))
    reindex(logs, store)
    table = table_file(store, "app-x")
    flip_byte(table, table.stat().st_size // 2)
    server = serve(logs)
    assert all(server.json(f"applications/app-x/jobs/{job}")["jobId"] == job for job in range(0, 400, 10))
    assert "is damaged, and will be rebuilt" in server.log()
    assert replays(server) == 1


def test_a_store_whose_log_changed_is_rebuilt(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-x", jobs=[None])
    reindex(logs, store)
    put_run(logs, "app-x", jobs=[None] * 2)
    server = serve(logs, *QUICK_SCANS)
    assert job_count(server, "app-x") == 2
    put_run(logs, "app-x", jobs=[None] * 3)
    wait_until(lambda: job_count(server, "app-x") == 3)
    assert len(list(store.glob("stores/*"))) == 1


def test_the_quota_evicts_the_least_recently_used(serve: Serve, logs: Path, store: Path, tmp_path: Path) -> None:
    a, b, c, d = put_runs(logs, 4)
    reindex(logs, tmp_path / "sample", "--app", a)
    server = serve(logs, "--no-prewarm", "--quota", int(store_size(tmp_path / "sample", a) * 3.5))
    for app in a, b, c:
        job_count(server, app)
    # A store is in use while its summary is made, so the order is set after that.
    wait_until(lambda: server.json("summaries")["summarised"] == 3)
    for app in a, b, c, a, d:
        job_count(server, app)
    wait_until(lambda: stored(store) == {a, c, d})
    assert job_count(server, b) == 1
    wait_until(lambda: stored(store) == {a, d, b})


def test_uses_within_a_millisecond_keep_their_order_for_eviction(serve: Serve, logs: Path, store: Path) -> None:
    ids = put_runs(logs, 12)
    server = serve(logs)
    for app in ids + ids[::-1]:
        job_count(server, app)
    server.stop()
    used = [next(store.glob(f"stores/{app}.*")).stat().st_mtime_ns for app in ids[::-1]]
    assert used == sorted(set(used))
    listed = json_lines(run("store", "ls", "--json", "--store", store).stdout)
    shown = [datetime.fromisoformat(each["lastUsed"].replace("GMT", "Z")).timestamp() for each in listed]
    assert sorted(round(seconds * 1000) for seconds in shown) == [nanos // 1_000_000 for nanos in used]


def test_a_store_is_not_evicted_under_a_reader(serve: Serve, logs: Path, wide_logs: Path, store: Path) -> None:
    a, b = put_runs(logs, 2)
    server = serve(logs, wide_logs, "--quota", 1)
    with contextlib.closing(server.connect()) as connection:
        connection.request("GET", f"/api/v1/applications/app-wide/stages/0/0/taskList?length={WIDE_TASKS}")
        slow = connection.getresponse()
        job_count(server, a)
        job_count(server, b)
        wait_until(lambda: stored(store) == {"app-wide", b})
        run("store", "gc", "--store", store, "--quota", 1)
        assert "app-wide" in stored(store)
        assert slow.read().count(b'"taskId"') == WIDE_TASKS
    wait_until(lambda: len(stored(store)) <= 1)


def test_open_stores_and_descriptors_stay_bounded(serve: Serve, logs: Path, store: Path) -> None:
    ids = put_runs(logs, 24)
    reindex(logs, store)
    server = serve(logs, "--open-stores", 3)
    assert [job_count(server, app) for app in ids] == [1] * len(ids)

    def open_stores() -> set[str]:
        parts = (part for target in server.descriptors() for part in Path(target).parts)
        return {part.split(".")[0] for part in parts if part.startswith("app-")}

    wait_until(lambda: open_stores() == set(ids[-3:]))


@pytest.mark.parametrize("suffix", ["", ".inprogress"])
def test_a_full_disk_gives_507_and_then_recovers(serve: Serve, logs: Path, store: Path, suffix: str) -> None:
    server, disk = serve_on_small_disk(serve, logs, store)
    fill(disk / "filler")
    put_run(logs, "app-x", file=f"app-x{suffix}")
    reply = server.get("applications/app-x/jobs")
    assert (reply.status, "No space left on device" in reply.text) == (507, True)
    assert "No space left" in server.json("applications/app-x/replay")["error"]
    assert (server.listed(), drafts(disk)) == (["app-x"], [])
    (disk / "filler").unlink()
    assert job_count(server, "app-x") == 1


def test_a_full_disk_is_first_met_by_evicting(serve: Serve, logs: Path, store: Path) -> None:
    *old, new = put_runs(logs, 6)
    server, disk = serve_on_small_disk(serve, logs, store)
    for app in old:
        job_count(server, app)
    wait_until(lambda: [hit["outcomeSource"] for hit in found(server).values()].count("index") == len(old))
    fill(disk / "filler")
    assert job_count(server, new) == 1
    assert old[0] not in stored(disk)


@pytest.mark.heavy
@pytest.mark.parametrize("is_outdated", [False, True], ids=["first store", "replaced store"])
def test_a_kill_at_any_write_leaves_nothing_wrong(
    faults: Faults, samples: Server, logs: Path, tmp_path: Path, is_outdated: bool
) -> None:
    home, port, route = tmp_path / "home", reserve_port(), "applications/app-failures/stages?details=true"
    words = [logs, "--store", home / "store", "--data", home / "data", *NO_SCANS]
    home.mkdir()
    log = Path(shutil.copy2(SAMPLES / "app-failures.lz4", logs))
    if is_outdated:
        reindex(logs, home / "store", "--data", home / "data")
        os.utime(log, (log.stat().st_mtime - 1,) * 2)
    expected, left_drafts = samples.get_ok(route).body, []
    stages = "SELECT * FROM stages WHERE run_id = 'app-failures'"

    def replay_and_stop() -> int:
        with HttpServer(serve_command(words, port), tmp_path / "killed.log", port, env=faults.env) as server:
            with contextlib.suppress(ServerError, ConnectionError, http.client.IncompleteRead):  # The status tells.
                server.wait_for_output("listening on")
                assert server.get(route).body == expected
            server.process.terminate()
            return server.process.wait(PATIENCE_SECONDS)

    def check() -> None:
        left_drafts.extend(drafts(home / "store"))
        assert not stored(home / "store") or run("store", "verify", "--store", home / "store").returncode == 0
        with Server(words, tmp_path / "next.log") as server:
            assert server.get_ok(route).body == expected
            assert rows(server, stages) == rows(samples, stages)  # This waits for the first scan.
            assert (server.listed(), len(server.json("feed")["items"]) > 0) == (["app-failures"], True)
            wait_until(lambda: not drafts(home / "store"), "the sweep")

    assert faults.kill_at_every_change(home, replay_and_stop, check) >= {"write", "rename"}
    assert left_drafts


def test_a_server_and_reindex_share_a_store_directory(serve: Serve, logs: Path, store: Path) -> None:
    ids = put_runs(logs, 12)
    server = scanned(serve(logs, *QUICK_SCANS, "--open-stores", 2))
    with ThreadPoolExecutor(1) as background:
        runs = background.submit(lambda: [reindex(logs, store, "--force") for _ in range(3)])
        while not runs.done():
            assert [job_count(server, app) for app in ids[:6]] == [1] * 6
    for done in runs.result():
        # A store that the server made after the run began is as fresh as --force asks.
        results = {line["id"]: line["result"] for line in done["log"]}
        assert {results[app] for app in ids[:6]} <= {"built", "current"}
        assert {results[app] for app in ids[6:]} == {"built"}
    wait_until(lambda: {hit["outcomeSource"] for hit in found(server).values()} == {"index"}, "the shared summaries")
    before = replays(server)
    assert [job_count(server, app) for app in ids] == [1] * 12
    assert replays(server) == before


def test_prewarming_indexes_finished_logs_at_low_priority(serve: Serve, logs: Path, store: Path) -> None:
    put_run(logs, "app-old")
    put_run(logs, "app-busy", file="app-busy.inprogress", duration=None)
    server = serve(logs, "--prewarm", *QUICK_SCANS)
    wait_until(lambda: stored(store) == {"app-old"})
    put_run(logs, "app-new")
    wait_until(lambda: stored(store) == {"app-old", "app-new"})
    assert (job_count(server, "app-new"), replays(server)) == (1, 0)
    priorities = set()
    for task in Path(f"/proc/{server.process.pid}/task").iterdir():
        with contextlib.suppress(OSError):
            if (task / "comm").read_text() == "prewarm\n":
                priorities.add(os.getpriority(os.PRIO_PROCESS, int(task.name)))
    assert priorities == {19}


def test_the_store_command_shows_verifies_and_tidies(logs: Path, store: Path) -> None:
    good, changed, deleted, damaged, spare = put_runs(logs, 5)
    reindex(logs, store, "--max-files", 1)
    assert run("store", "verify", "--store", store).returncode == 0
    put_run(logs, changed, jobs=[])
    (logs / deleted).unlink()
    flip_byte(table_file(store, damaged), 10)
    (store / "drafts/draft-0123456789abcdef").mkdir()
    (store / "stores/mine").mkdir()

    listed = json_lines(run("store", "ls", "--store", store, "--json").stdout)
    assert [(line["id"], line["state"]) for line in listed] == [
        (spare, "current"),
        (damaged, "unusable"),
        (deleted, "orphaned"),
        (changed, "stale"),
        (good, "current"),
    ]
    assert (listed[0]["bytes"], listed[0]["log"]) == (store_size(store, spare), str(logs / spare))
    verified = run("store", "verify", "--store", store)
    assert (verified.returncode, "1 of 5 stores cannot be used" in verified.stderr) == (1, True)
    assert "removed 3 stores" in run("store", "gc", "--store", store).stdout
    assert (stored(store), drafts(store)) == ({good, spare, "mine"}, [])
    run("store", "gc", "--store", store, "--quota", store_size(store, spare))
    assert stored(store) == {spare, "mine"}
    assert run("store", "polish", "--store", store).returncode == 2
    assert run("store", "ls", "--store", store / "absent").returncode == 1
