"""Savepoints under damage, crashes, a full disk and load."""

from __future__ import annotations

import hashlib
import os
import resource
import shutil
import signal
import subprocess
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from fcntl import LOCK_EX, flock
from pathlib import Path

import pytest

from tests.harness.acting import admin_of, directory_of, files_under, shell
from tests.harness.faults import Faults
from tests.harness.machine import fill, serve_on_small_disk
from tests.harness.runs import NO_SCANS, QUICK_SCANS, flip_byte, json_lines, put, put_run, scanned, stored
from tests.harness.support import AFTERGLOW, SAMPLES, Serve, log_bytes, run, tiny_events, wait_until

COPY = "logs/1.savepoint.zip"
MOST_ACTIONS = 16


def drafts(data: Path) -> list[Path]:
    return list(data.glob("savepoints/drafts/*"))


def replace_in(path: Path, old: bytes, new: bytes) -> None:
    path.write_bytes(path.read_bytes().replace(old, new, 1))


def sign(path: Path, body: bytes) -> None:
    path.write_bytes(b"afterglow savepoint 1\nsha256 %s\n%s" % (hashlib.sha256(body).hexdigest().encode(), body))


DAMAGE: dict[str, Callable[[Path], object]] = {
    "1.savepoint.zip does not match its checksum": lambda place: flip_byte(place / COPY, 100),
    "1.savepoint.zip has 100 bytes instead of": lambda place: os.truncate(place / COPY, 100),
    'its file "1.savepoint.zip" is missing': lambda place: (place / COPY).unlink(),
    'its file "manifest" is missing': lambda place: (place / "manifest").unlink(),
    "its manifest does not match its checksum": lambda place: replace_in(place / "manifest", b"ann", b"eve"),
    "its manifest does not begin with": lambda place: os.truncate(place / "manifest", 0),
    "its manifest has more than": lambda place: os.truncate(place / "manifest", 1 << 32),
    '"appId" is missing': lambda place: sign(place / "manifest", b"{}"),
    "its manifest names no attempt": lambda place: sign(
        place / "manifest", b'{"appId": "app-x", "createdEpoch": 0, "attempts": []}'
    ),
}


@pytest.mark.parametrize("problem", DAMAGE)
def test_a_damaged_savepoint_is_refused_and_kept(serve: Serve, logs: Path, tmp_path: Path, problem: str) -> None:
    log = put_run(logs, "app-x")
    admin = admin_of(serve, logs)
    sound, damaged = (admin.savepoint("trigger", "app-x") for _ in range(2))
    log.unlink()
    admin.savepoint("restore", "app-x", id=sound["id"])
    place = directory_of(tmp_path, damaged)
    DAMAGE[problem](place)

    reply = admin.attempt("restore", "app-x")
    assert (reply.status, reply.text.startswith(f"the savepoint {place} is damaged: ")) == (500, True)
    assert problem in reply.text
    verified = run("savepoint", "verify", logs, "--json")
    assert (verified.returncode, "1 of 2 savepoints cannot be restored" in verified.stderr) == (1, True)
    assert [(each["appId"], each["state"]) for each in json_lines(verified.stdout)] == [
        ("app-x", "damaged"),
        ("app-x", "restored"),
    ]
    assert admin.job_count("app-x") == 1
    admin.savepoint("dispose", "app-x", id=damaged["id"])
    assert not place.exists()


def test_a_newer_format_is_neither_restored_nor_removed(serve: Serve, logs: Path, tmp_path: Path) -> None:
    put_run(logs, "app-x")
    admin = admin_of(serve, logs)
    made = admin.savepoint("trigger", "app-x")
    place = directory_of(tmp_path, made)
    (place / "manifest").write_bytes(b"afterglow savepoint 2\n\0anything")
    before = files_under(place)
    assert [each["state"] for each in admin.savepoint("list", "app-x")] == ["newerFormat"]
    for verb in "restore", "dispose":
        reply = admin.attempt(verb, "app-x", id=made["id"])
        assert (reply.status, "needs a newer afterglow: it has format 2" in reply.text) == (409, True)
    assert files_under(place) == before


def test_a_savepoint_cannot_pass_for_another_applications(logs: Path, tmp_path: Path) -> None:
    put_run(logs, "app-x"), put_run(logs, "app-y")
    x, y = (directory_of(tmp_path, *shell("trigger", logs, "--app", app)) for app in ("app-x", "app-y"))
    y.rename(x.with_name(y.name))
    assert "lies in the directory of another application" in run("savepoint", "restore", logs, "--app=app-x").stderr


@pytest.mark.parametrize("is_running", [False, True])
@pytest.mark.parametrize("problem", DAMAGE)
def test_damage_after_a_restore_is_named(
    serve: Serve, logs: Path, store: Path, tmp_path: Path, problem: str, is_running: bool
) -> None:
    log = put_run(logs, "app-x")
    (made,) = shell("trigger", logs, "--app", "app-x")
    log.unlink()
    shell("restore", logs, "--app", "app-x")
    if is_running:
        admin = admin_of(serve, logs, *NO_SCANS)
        assert admin.listed() == ["app-x"]
    place = directory_of(tmp_path, made)
    before = (place / COPY).stat()
    DAMAGE[problem](place)
    with suppress(FileNotFoundError):
        os.utime(place / COPY, ns=(before.st_atime_ns, before.st_mtime_ns))
    if not is_running:
        admin = admin_of(serve, logs)
        assert admin.listed() == []

    reply = admin.ask("GET", "applications/app-x/jobs")
    assert (reply.status, f"savepoint {made['id']} is damaged" in reply.text) == (500, True)
    assert problem in reply.text
    assert stored(store) == set()
    for (listed,) in admin.savepoint("list", "app-x"), admin.json("savepoints"), shell("list", logs):
        assert (listed["state"], problem in listed["problem"]) == ("damaged", True)
    admin.savepoint("dispose", "app-x", id=made["id"])
    assert admin.ask("GET", "applications/app-x/jobs").status == 404


def test_a_damaged_savepoint_yields_to_its_log_until_it_is_repaired(serve: Serve, logs: Path, tmp_path: Path) -> None:
    log = put_run(logs, "app-x")
    shell("trigger", logs, "--app", "app-x")
    copy = directory_of(tmp_path, *shell("restore", logs, "--app", "app-x")) / COPY
    backup = shutil.copy2(copy, tmp_path / "backup")
    flip_byte(copy, 100)
    shutil.copystat(backup, copy)
    admin = admin_of(serve, logs, *QUICK_SCANS)
    assert admin.job_count("app-x") == 1
    log.unlink()
    admin.sees_it_go("app-x")
    shutil.copy2(backup, copy)
    wait_until(admin.listed)
    assert admin.job_count("app-x") == 1


def test_what_a_crash_leaves_is_unseen_and_then_cleared(serve: Serve, logs: Path, tmp_path: Path) -> None:
    def limit_file_size() -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    def crash() -> None:
        command = [str(AFTERGLOW), "savepoint", "trigger", str(logs), "--app=app-etl", f"--data={data}"]
        assert subprocess.run(command, preexec_fn=limit_file_size, check=False).returncode == -signal.SIGXFSZ
        assert (len(drafts(data)), shell("list", "--data", data)) == (1, [])

    data = tmp_path / "data"
    shutil.copytree(SAMPLES / "eventlog_v2_app-etl", logs / "eventlog_v2_app-etl")
    crash()
    crash()  # which has cleared the first one's
    serve(logs, "--data", data)
    wait_until(lambda: not drafts(data), "the sweep")


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("verb", "changes"), [("trigger", {"write", "rename"}), ("restore", {"symlink"}), ("dispose", {"rename", "remove"})]
)
def test_a_kill_at_any_write_leaves_every_savepoint_whole(
    faults: Faults, logs: Path, tmp_path: Path, verb: str, changes: set[str]
) -> None:
    shutil.copytree(SAMPLES / "eventlog_v2_app-etl", logs / "eventlog_v2_app-etl")
    home = tmp_path / "home"
    where = [logs, "--app=app-etl", "--data", home / "data", "--store", home / "store"]
    kept, chosen = (shell("trigger", *where)[0]["id"] for _ in range(2))
    shell("restore", *where, "--id", chosen if verb == "dispose" else kept)
    words = [verb, *where, *([] if verb == "trigger" else ["--id", chosen])]
    # The states of `kept`, of `chosen` and of any new one: from before the command to after it.
    allowed = {
        "trigger": [("restored", "saved"), ("restored", "saved", "saved")],
        "restore": [("restored", "saved"), ("saved", "restored")],
        "dispose": [("saved", "restored"), ("saved", "saved"), ("saved", None)],
    }[verb]
    seen = []

    def check() -> None:
        states = {each["id"]: each["state"] for each in shell("verify", *where)}
        seen.append((states.pop(kept), states.pop(chosen, None), *states.values()))
        assert seen[-1] in allowed
        assert all(link.exists() for link in home.glob("data/savepoints/restored/*"))
        assert shell("trigger", *where) and not drafts(home / "data")

    hit = faults.kill_at_every_change(home, lambda: run("savepoint", *words, env=faults.env).returncode, check)
    assert hit >= changes
    assert (seen[0], seen[-1]) == (allowed[0], allowed[-1])


def test_a_full_disk_gives_507_and_costs_no_savepoint(serve: Serve, logs: Path, store: Path, tmp_path: Path) -> None:
    shutil.copytree(SAMPLES / "eventlog_v2_app-etl", logs / "eventlog_v2_app-etl")
    _, disk = serve_on_small_disk(serve, logs, store)
    admin = admin_of(serve, logs, "--store", tmp_path / "roomy", "--data", disk / "data")
    kept = admin.savepoint("trigger", "app-etl")
    fill(disk / "filler")
    full = (disk / "filler").stat().st_size
    for room in 0, kept["bytes"] // 2, kept["bytes"] + 4095:  # the last is enough for all but the manifest
        os.truncate(disk / "filler", full - room // 4096 * 4096)
        reply = admin.attempt("trigger", "app-etl")
        assert (reply.status, "No space left on device" in reply.text) == (507, True)
        assert (shell("verify", "--data", disk / "data"), drafts(disk / "data")) == ([kept], [])
    fill(disk / "more")
    admin.savepoint("dispose", "app-etl", id=kept["id"])
    assert admin.savepoint("trigger", "app-etl")["state"] == "saved"


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    directory.mkdir(parents=True)
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        flock(descriptor, LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def test_slow_actions_hold_up_nobody_and_are_bounded(serve: Serve, logs: Path, tmp_path: Path) -> None:
    put_run(logs, "app-x")
    admin = admin_of(serve, logs, "--data", tmp_path / "data")
    with ThreadPoolExecutor(MOST_ACTIONS + 1) as clients:
        with locked(tmp_path / "data/savepoints/drafts"):
            asked = [clients.submit(admin.attempt, "trigger", "app-x") for _ in range(MOST_ACTIONS + 1)]
            (refused,) = wait_until(lambda: [reply.result() for reply in asked if reply.done()])
            assert (refused.status, "try again later" in refused.text) == (503, True)
            assert (admin.job_count("app-x"), admin.savepoint("list", "app-x")) == (1, [])
        assert sorted(reply.result().status for reply in asked) == [200] * MOST_ACTIONS + [503]
    assert len(shell("verify", "--data", tmp_path / "data")) == MOST_ACTIONS


def test_a_stop_breaks_off_a_long_copy_and_a_start_spares_it(serve: Serve, logs: Path, tmp_path: Path) -> None:
    log = put(logs / "app-x", log_bytes(tiny_events("app-x")), age=60)
    data = tmp_path / "data"
    admin = admin_of(serve, logs, "--data", data, *NO_SCANS, "--stop-grace", "0s")
    os.truncate(log, 1 << 36)
    with ThreadPoolExecutor(1) as client:
        asked = client.submit(admin.attempt, "trigger", "app-x")
        (copy,) = wait_until(lambda: list(data.glob(f"savepoints/drafts/*/{COPY}")))
        (tmp_path / "none").mkdir()
        scanned(serve(tmp_path / "none", "--data", data)).stop()
        assert copy.exists()
        admin.server.stop()
        assert asked.result().status == 503
    assert (drafts(data), shell("list", "--data", data)) == ([], [])
