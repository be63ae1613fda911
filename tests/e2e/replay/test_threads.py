"""However a replay's work is shared out, and on whichever instructions, the answers are the same."""

import gzip
import subprocess

import pytest

from tests.harness.support import WIDE_TASKS

ROUTES = ("jobs", "stages?withSummaries=true", "allexecutors", "stages/0/0/taskList?offset=4000&length=200")


def zstd(data):
    return subprocess.run(["zstd", "-1", "-c"], input=data, capture_output=True, check=True).stdout


def one_stream(logs, lines):
    (logs / "app-wide.zstd").write_bytes(zstd(b"".join(lines)))


def small_frames(logs, lines):
    (logs / "app-wide.zstd").write_bytes(
        b"".join(zstd(b"".join(lines[i : i + 250])) for i in range(0, len(lines), 250))
    )


def rolled_streams(logs, lines):
    directory = logs / "eventlog_v2_app-wide"
    directory.mkdir()
    for number, start in enumerate(range(0, len(lines), 3000), 1):
        (directory / f"events_{number}_app-wide").write_bytes(
            gzip.compress(b"".join(lines[start : start + 3000]), 0 if number == 2 else 1)
        )


def answers(server):
    server.wait_until_listed("app-wide")
    found = [server.json(f"applications/app-wide/{route}") for route in ROUTES]
    report = server.json("applications/app-wide/replay")["report"]
    assert (report["problemCount"], report["fastPathTaskEvents"]) == (0, 2 * WIDE_TASKS)
    return found


@pytest.mark.parametrize("write", [one_stream, small_frames, rolled_streams])
@pytest.mark.concurrent
def test_many_threads_and_the_portable_scanner_answer_as_one_thread(
    write, serve, logs, wide_logs, tmp_path, monkeypatch
):
    expected = answers(serve(wide_logs, "--threads", 1))
    assert [task["taskId"] for task in expected[-1]] == list(range(4000, 4200))
    write(logs, (wide_logs / "app-wide").read_bytes().splitlines(keepends=True))
    assert answers(serve(logs, "--threads", 2, "--store", tmp_path / "two")) == expected
    monkeypatch.setenv("AFTERGLOW_PORTABLE", "1")
    assert answers(serve(logs, "--threads", 8, "--store", tmp_path / "eight")) == expected
