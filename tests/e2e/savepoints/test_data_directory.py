"""The default data directory, as log directories are moved and added."""

from __future__ import annotations

import shutil
import socket
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness.acting import files_under, shell
from tests.harness.runs import flip_byte, put_run, scanned
from tests.harness.support import ROOT, Serve, Server, run, wait_until

FIXTURES = ROOT / "tests/fixtures"


@pytest.fixture(autouse=True)
def _storage_that_refuses(_private_home: None, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for variable in "AWS_ENDPOINT_URL", "GS_ENDPOINT_URL":
            monkeypatch.setenv(variable, f"http://127.0.0.1:{closed.getsockname()[1]}")
        for variable in "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY":
            monkeypatch.setenv(variable, "made-up")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield


def feed_of(server: Server, count: int) -> list[tuple[str, str]]:
    wait_until(lambda: len(server.json("feed")["items"]) >= count, f"{count} items")
    return [(item["offset"], item["id"]) for item in server.json("feed")["items"]]


def after(server: Server, offset: str) -> list[str]:
    return [item["id"] for item in server.json(f"feed?after={offset}")["items"]]


def data_directory(*directories: object) -> Path:
    lines = run("config", *directories).stdout.splitlines()
    assert not lines[-1].startswith("serve would not start"), lines[-1]
    return Path(next(line.split()[1] for line in lines if line.split()[0] == "--data"))


def served_once(serve: Serve, logs: Path) -> tuple[list[tuple[str, str]], Any]:
    """The feed, and a restored savepoint of an application whose log has gone."""
    put_run(logs, "app-kept")
    log = put_run(logs, "app-saved")
    feed = feed_of(server := serve(logs), 2)
    server.stop()
    shell("trigger", logs, "--app", "app-saved")
    log.unlink()
    return feed, shell("restore", logs, "--app", "app-saved")


def rename_emptied(old: Path, new: Path) -> None:
    (old / "app-kept").unlink()
    old.rename(new)


MOVES: dict[str, Callable[[Path, Path], object]] = {
    "rename": Path.rename,
    "rename without a log": rename_emptied,
    "rename and link": lambda old, new: old.symlink_to(old.rename(new)),
    "copy and delete": lambda old, new: (shutil.copytree(old, new), shutil.rmtree(old)),
}


@pytest.mark.parametrize("adds", [False, True])
@pytest.mark.parametrize("move", MOVES)
def test_a_moved_directory_keeps_its_savepoints_and_feed(
    serve: Serve, logs: Path, tmp_path: Path, move: str, adds: bool
) -> None:
    feed, savepoints = served_once(serve, logs)
    MOVES[move](logs, moved := tmp_path / "moved")
    assert shell("list", moved) == savepoints
    new = put_run(tmp_path / "added" if adds else moved, "app-new")
    server = serve(moved, new.parent).wait_until_listed("app-saved")
    assert (feed_of(server, 3)[:2], after(server, feed[1][0])) == (feed, ["app-new"])
    assert "WARN" not in server.log().upper()


def test_another_directory_at_the_old_path_starts_afresh(serve: Serve, logs: Path, tmp_path: Path) -> None:
    _, savepoints = served_once(serve, logs)
    moved = logs.rename(tmp_path / "moved")
    serve(moved).stop()
    put_run(logs, "app-other")
    server = scanned(serve(logs))
    assert ([app for _, app in feed_of(server, 1)], server.listed()) == (["app-other"], ["app-other"])
    assert (shell("list", logs), shell("list", moved)) == ([], savepoints)


@pytest.mark.parametrize("is_copy", [False, True])
def test_an_unrelated_directory_inherits_nothing(serve: Serve, logs: Path, tmp_path: Path, is_copy: bool) -> None:
    feed, _ = served_once(serve, logs)
    if not is_copy:
        shutil.rmtree(logs)  # The next directory may well get its inode.
    log = put_run(tmp_path / "other", "app-kept" if is_copy else "app-other")
    server = scanned(serve(log.parent))
    assert (server.listed(), server.json("savepoints"), len(feed_of(server, 1))) == ([log.name], [], 1)
    assert server.get(f"feed?after={feed[0][0]}").status == 409
    assert (f"the savepoints of {logs} are not served here" in server.log()) != is_copy


def test_added_directories_continue_the_feed_and_share_nothing_later(serve: Serve, tmp_path: Path) -> None:
    a, b, c = (put_run(tmp_path / name, f"app-{name}").parent for name in "abc")
    first = feed_of(alone := serve(a), 1)
    with_b, with_c = serve(a, b), serve(c, a)
    feed_b, feed_c = feed_of(with_b, 2), feed_of(with_c, 2)
    assert feed_b[:1] == feed_c[:1] == first == feed_of(alone, 1)
    assert (after(with_b, first[0][0]), after(with_c, first[0][0])) == (["app-b"], ["app-c"])
    put_run(a, "app-later")
    for server, offset in (with_b, feed_c[1][0]), (alone, feed_b[1][0]), (with_b, feed_of(alone, 2)[1][0]):
        assert server.get(f"feed?after={offset}").status == 409

    feed_b = feed_of(with_b, 3)
    with_two_more = serve(a, b, *(put_run(tmp_path / name, f"app-{name}").parent for name in "de"))
    assert feed_of(with_two_more, 5)[:3] == feed_b
    assert sorted(after(with_two_more, feed_b[2][0])) == ["app-d", "app-e"]


@pytest.mark.parametrize("cut", [0, 10, 30, None])
def test_a_crash_while_the_feed_is_continued_loses_nothing(serve: Serve, tmp_path: Path, cut: int | None) -> None:
    a, b = (put_run(tmp_path / name, f"app-{name}").parent for name in "ab")
    first = feed_of(serve(a), 1)
    feed_of(both := serve(a, b), 2)
    both.stop()
    data = data_directory(a, b)
    (data / "origins").write_bytes((data / "origins").read_bytes()[:cut])
    (data / "feed").rename(data / "feed.new")
    (data / "feed").write_text("afterglow feed 1\n")
    both = serve(a, b)
    assert feed_of(both, 2)[:1] == first
    assert after(both, first[0][0]) == ["app-b"]


def put_unrecorded(data: Path) -> None:
    shutil.copytree(FIXTURES / "data-1", data)
    shutil.copytree(FIXTURES / "savepoint-1", data / "savepoints")


def test_a_data_directory_without_a_record_opens_and_follows(serve: Serve, logs: Path, tmp_path: Path) -> None:
    put_unrecorded(data := data_directory(logs))
    before = files_under(data)
    feed, savepoints = feed_of(serve(logs, "--data", data), 1), shell("list", "--data", data)
    added = put_run(tmp_path / "added", "app-new").parent
    for name in "logs", "moved":
        logs = logs.rename(tmp_path / name)
        server = serve(logs, added)
        assert (feed_of(server, len(feed) + 1)[:-1], shell("list", logs)) == (feed, savepoints)
        server.stop()
    assert before.items() <= files_under(data).items()


def test_a_directory_that_moved_before_it_had_a_record_is_found(serve: Serve, logs: Path, tmp_path: Path) -> None:
    feed, savepoints = served_once(serve, logs)
    data_directory(logs).with_name("locations").unlink()
    moved = logs.rename(tmp_path / "moved")
    assert (feed_of(serve(moved), 2), shell("list", moved)) == (feed, savepoints)


def test_a_damaged_record_of_locations_is_reported_and_left_alone(serve: Serve, logs: Path) -> None:
    feed, _ = served_once(serve, logs)
    flip_byte(locations := data_directory(logs).with_name("locations"), 40)
    before = locations.read_bytes()
    server = serve(logs).wait_until_listed("app-saved")
    assert (feed_of(server, 2), "locations is damaged" in server.log(), locations.read_bytes()) == (feed, True, before)


def test_each_service_has_its_own_data_directory() -> None:
    s3, s3a, gs, hdfs = (data_directory(f"{scheme}://localhost/logs") for scheme in ("s3", "s3a", "gs", "webhdfs"))
    assert s3 == s3a and len({s3, gs, hdfs}) == 3


UNRECORDED = "data-7156447a5199737f"  # of the path ://history/logs


@pytest.mark.parametrize("scheme", ["s3", "s3a", "gs"])
def test_a_remote_data_directory_without_a_record_opens(tmp_path: Path, scheme: str) -> None:
    put_unrecorded(data := tmp_path / "data/afterglow" / UNRECORDED)
    assert data_directory(f"{scheme}://history/logs") == data


def test_the_first_service_to_use_a_directory_without_a_record_keeps_it(serve: Serve, tmp_path: Path) -> None:
    put_unrecorded(data := tmp_path / "data/afterglow" / UNRECORDED)
    serve("s3a://history/logs").stop()
    assert data_directory("s3://history/logs") == data != data_directory("gs://history/logs")


def test_locations_and_origins_of_format_1_still_open(serve: Serve, logs: Path, tmp_path: Path) -> None:
    root = shutil.copytree(FIXTURES / "locations-1", tmp_path / "data/afterglow")
    assert data_directory("s3://history/logs") == root / UNRECORDED != data_directory("gs://history/logs")
    server = serve(logs, "--data", shutil.copytree(FIXTURES / "origins-1", tmp_path / "kept"))
    assert feed_of(server, 2) == [("27a2796601092784-1", "app-a"), ("6d5448453c949613-2", "app-b")]
    assert after(server, "27a2796601092784-1") == ["app-b"]
