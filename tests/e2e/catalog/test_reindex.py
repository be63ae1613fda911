"""afterglow reindex."""

from __future__ import annotations

import contextlib
import gzip
import json
import os
import pty
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness.runs import (
    QUICK_SCANS,
    flip_byte,
    job_count,
    put,
    put_run,
    put_runs,
    reindex,
    replays,
    run_events,
    stored,
    table_file,
)
from tests.harness.support import AFTERGLOW, PATIENCE_SECONDS, ROOT, Serve, log_bytes, run, wait_until

Report = dict[str, list[Any]]


def built(report: Report, result: str = "built") -> list[str]:
    return sorted(line["id"] for line in report["log"] if line["result"] == result)


def span(batch: dict[str, Any]) -> tuple[int, ...]:
    return tuple(int(batch[key].split("-")[1]) for key in ("startOffset", "endOffset", "latestOffset"))


class Running:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self.process = process

    def next(self, event: str) -> Any:
        assert self.process.stdout
        return next(line for line in map(json.loads, self.process.stdout) if line["event"] == event)

    def end(self, how: signal.Signals) -> int:
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_SECONDS)


@contextlib.contextmanager
def running(logs: Path, store: Path, *words: object, pipe_size: int = -1) -> Iterator[Running]:
    """With a small pipe, it stalls in mid-run until its output is read."""
    command = [str(word) for word in (AFTERGLOW, "reindex", logs, "--store", store, *QUICK_SCANS, *words)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, bufsize=0, pipesize=pipe_size) as process:
        try:
            yield Running(process)
        finally:
            process.kill()


def test_it_builds_what_is_not_current_and_a_server_uses_that(serve: Serve, logs: Path, store: Path) -> None:
    changed, damaged, removed, kept = ids = put_runs(logs, 4)
    put_run(logs, "app-killed", file="app-killed.inprogress", duration=None, age=9000)
    put_run(logs, "app-busy", file="app-busy.inprogress", duration=None)
    first = reindex(logs, store)
    assert (built(first), built(first, "skipped")) == ([*ids, "app-killed"], ["app-busy"])
    assert [span(batch) for batch in first["batch"]] == [(0, 5, 5)]
    again = reindex(logs, store)
    assert (again["batch"], again["summary"][0]["current"]) == ([], 5)

    put_run(logs, changed, jobs=[None] * 2)
    flip_byte(table_file(store, damaged), 10)
    shutil.rmtree(table_file(store, removed).parent)
    third = reindex(logs, store)
    assert (built(third), span(third["batch"][0])) == ([changed, damaged, removed], (5, 8, 8))
    server = serve(logs)
    assert (job_count(server, changed), job_count(server, kept), replays(server)) == (2, 1, 0)


def test_force_app_since_and_dry_run_do_what_they_say(logs: Path, store: Path, tmp_path: Path) -> None:
    a, b, c = put_runs(logs, 3)
    put_run(logs, "app-recent", age=60)
    assert built(reindex(logs, store, "--dry-run"), "wouldBuild") == [a, b, c, "app-recent"]
    assert list(tmp_path.iterdir()) == [logs]
    assert built(reindex(logs, store, "--app", a, "--app", c)) == [a, c]
    assert built(reindex(logs, store, "--since", "1h")) == ["app-recent"]
    assert built(reindex(logs, store, "--dry-run"), "wouldBuild") == [b]
    assert built(reindex(logs, store, "--force", "--app", a)) == [a]
    assert built(reindex(logs, store, "--force")) == [a, b, c, "app-recent"]


def test_the_status_tells_whether_any_log_failed(logs: Path, store: Path) -> None:
    (good,) = put_runs(logs, 1)
    put(logs / "app-noise", b"not JSON\n")
    report = reindex(logs, store, status=1)
    assert [(line["result"], Path(line["log"]).name) for line in report["log"]] == [
        ("failed", "app-noise"),
        ("built", good),
    ]
    reindex(logs, store, "--app", good)
    assert reindex(logs, store, "--app", "app-absent", status=1)["log"][0]["cause"] == "no log has this id"
    assert run("reindex", logs, "--follow", "--available-now").returncode == 2


def test_what_a_quota_evicted_is_not_built_again(logs: Path, store: Path) -> None:
    ids = put_runs(logs, 3)
    reindex(logs, store, "--quota", 1, "--max-files", 1)
    assert stored(store) == {ids[-1]}
    assert built(reindex(logs, store, "--quota", 1)) == []


@pytest.mark.parametrize(
    ("limits", "sizes"),
    [
        ([], [6]),
        (["--max-files", 4], [4, 2]),
        (["--max-events", 10], [2, 1, 1, 2]),
        (["--max-events", 1], [1] * 6),
        (["--max-bytes", 1], [1] * 6),
        (["--max-bytes", 1600], [3, 1, 2]),
        (["--max-bytes", 1600, "--max-files", 2], [2, 1, 1, 2]),
        (["--min-files", 100, "--max-delay", "1h"], [6]),
    ],
)
def test_read_limits_bound_a_batch(logs: Path, store: Path, limits: list[object], sizes: list[int]) -> None:
    ids = put_runs(logs, 6)  # 5 events and some 520 bytes each, but for the fourth
    large = gzip.compress(log_bytes(run_events(ids[3], jobs=[None] * 50)), 0)
    put(logs / ids[3], large, age=100_000 - 3)
    batches = reindex(logs, store, *limits)["batch"]
    ends = [sum(sizes[: count + 1]) for count in range(len(sizes))]
    assert [span(batch) for batch in batches] == [(end - size, end, 6) for size, end in zip(sizes, ends, strict=True)]
    assert [batch["lag"] for batch in batches] == [6 - end for end in ends]
    assert (sum(batch["events"] for batch in batches), stored(store)) == (5 * 5 + 103, set(ids))


@pytest.mark.parametrize("force", [[], ["--force"]])
def test_a_killed_run_resumes_with_nothing_lost_or_repeated(logs: Path, store: Path, force: list[str]) -> None:
    ids = put_runs(logs, 50)
    with running(logs, store, "--max-files", 45, *force, pipe_size=4096) as first:
        wait_until(lambda: len(stored(store)) >= 10)
        first.end(signal.SIGKILL)
    before = stored(store)
    ids += put_runs(logs, 1, first=50)
    second = reindex(logs, store, "--max-files", 4, *force)
    assert [(span(batch), batch["resumed"]) for batch in second["batch"]] == [
        ((0, 45, 51), True),
        ((45, 49, 51), False),
        ((49, 51, 51), False),
    ]
    assert built(second) == sorted(set(ids) - before)


def test_an_interrupted_run_says_so(logs: Path, store: Path) -> None:
    ids = put_runs(logs, 50)
    with running(logs, store, pipe_size=4096) as first:
        first.next("log")
        first.process.send_signal(signal.SIGINT)
        assert first.next("summary")["remaining"] > 0
        assert first.process.wait(PATIENCE_SECONDS) == 1
    assert reindex(logs, store)["batch"][0]["resumed"]
    assert stored(store) == set(ids)


def test_available_now_ignores_what_arrives_meanwhile(logs: Path, store: Path) -> None:
    ids = put_runs(logs, 25)
    with running(logs, store, "--max-files", 1, "--available-now", pipe_size=4096) as process:
        process.next("batch")
        put_run(logs, "app-late")
        assert process.next("summary")["built"] == 25
    assert stored(store) == set(ids)


def test_follow_keeps_going_and_waits_for_min_files(logs: Path, store: Path) -> None:
    put_runs(logs, 3)
    busy = put_run(logs, "app-busy", file="app-busy.inprogress")
    with running(logs, store, "--follow", "--min-files", 2, "--max-delay", "1h") as process:
        assert span(process.next("batch")) == (0, 3, 3)
        assert "another process is using" in run("reindex", logs, "--store", store).stderr
        busy.rename(logs / "app-busy")
        time.sleep(0.5)  # a batch that did not wait would have run by now
        put_run(logs, "app-late")
        assert span(process.next("batch")) == (3, 5, 5)
        assert process.end(signal.SIGTERM) == 0


def test_max_delay_ends_the_wait(logs: Path, store: Path) -> None:
    put_runs(logs, 1)
    with running(logs, store, "--follow", "--min-files", 5, "--max-delay", "200ms") as process:
        assert span(process.next("batch")) == (0, 1, 1)


def test_a_terminal_gets_a_progress_bar_and_no_control_characters_from_logs(logs: Path, store: Path) -> None:
    put_runs(logs, 2)
    put(logs / "app-\x1b[31m", b"not JSON\n")
    ours, theirs = pty.openpty()
    subprocess.run([AFTERGLOW, "reindex", logs, "--store", store], stdout=theirs, stderr=theirs, check=False)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while more := terminal.read(4096):
            shown += more
    assert b"#                    ] 1/2 logs" in shown
    assert b"2 built, 0 current, 0 skipped, 1 failed" in shown
    assert b"app-\\x1b[31m" in shown.lower()


def test_offsets_of_format_1_still_open(logs: Path, store: Path, tmp_path: Path) -> None:
    """Five logs were queued; two are committed, and a batch of two more was begun."""
    data = shutil.copytree(ROOT / "tests/fixtures/data-1", tmp_path / "kept")
    put_runs(logs, 3, first=2)
    batches = reindex(logs, store, "--data", data)["batch"]
    assert [(batch["startOffset"], batch["logs"], batch["resumed"]) for batch in batches] == [
        ("0123456789abcdef-2", 2, True),
        ("0123456789abcdef-4", 1, False),
    ]
