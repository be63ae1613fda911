"""afterglow export."""

from __future__ import annotations

import contextlib
import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.harness import exports
from tests.harness.events import Log
from tests.harness.support import AFTERGLOW, SAMPLES, Server, run, write_log

TINY = SAMPLES / "app-tiny"


def output_of(*words: object) -> bytes:
    return subprocess.run([AFTERGLOW, *map(str, words)], stdout=subprocess.PIPE, check=True).stdout


@pytest.mark.parametrize(
    ("words", "route"),
    [
        ((), "tasks?format=arrow"),
        (("jobs", "--format", "csv"), "jobs?format=csv"),
        (("tasks?stageId=1", "--format", "NDJSON"), "tasks?stageId=1&format=ndjson"),
        (("sql/0?list=nodes", "--format", "csv"), "sql/0?list=nodes&format=csv"),
    ],
)
def test_it_writes_what_the_server_sends(samples: Server, words: tuple[str, ...], route: str) -> None:
    sent = samples.get(f"applications/app-tiny/{route}").body
    assert output_of("export", TINY, *words) == output_of("get", TINY, route) == sent


@pytest.mark.parametrize(("name", "format_name"), [("t.csv", "csv"), ("t.jsonl", "ndjson"), ("t.arrows", "arrow")])
def test_the_outputs_name_tells_the_format(tmp_path: Path, name: str, format_name: str) -> None:
    (tmp_path / name).write_bytes(b"old" * 100_000)
    assert output_of("export", TINY, "--output", tmp_path / name) == b""
    assert (tmp_path / name).read_bytes() == output_of("export", TINY, "--format", format_name)


@pytest.mark.parametrize(
    ("resource", "rows"), [("sql", 150), ("sql/summaries", 150), ("sql?length=7", 7), ("applications", 1)]
)
def test_a_paged_route_gives_every_row(logs: Path, resource: str, rows: int) -> None:
    log = Log()
    for number in range(150):
        log.query(number)
    assert output_of("export", write_log(logs / "app", log.events), resource, "--format", "ndjson").count(b"\n") == rows


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (("--format", "xml"), 2, '--format takes arrow, ndjson or csv, not "xml"'),
        (("--format", "json"), 2, "`get` gives JSON"),
        (("nothing",), 2, 'no route "nothing"'),
        (("logs",), 2, "no list to export"),
        (("environment",), 2, "holds these: resourceProfiles"),
        (("stages/99",), 1, "unknown stage: 99"),
    ],
)
def test_a_failure_leaves_no_file(tmp_path: Path, words: tuple[str, ...], status: int, message: str) -> None:
    done = run("export", TINY, *words, "--output", tmp_path / "out")
    assert (done.returncode, message in done.stderr) == (status, True), done.stderr
    assert not (tmp_path / "out").exists()


def test_it_never_writes_to_its_log(logs: Path) -> None:
    file = Path(shutil.copy(TINY, logs))
    rolling = Path(shutil.copytree(SAMPLES / "eventlog_v2_app-etl", logs / "eventlog_v2_app-etl"))
    part = rolling / "events_1_app-etl.zstd"
    (logs / "link").symlink_to(file)
    for log, output in (file, file), (file, logs / "link"), (rolling, part), (rolling, file), (file, part):
        before = output.read_bytes()
        assert "would write to the event log" in run("export", log, "--output", output).stderr
        assert output.read_bytes() == before


@pytest.mark.parametrize("name", ["a.arrows", "a.csv", "a.ndjson"])
def test_it_writes_over_an_earlier_export(tmp_path: Path, name: str) -> None:
    assert [run("export", TINY, "--output", tmp_path / name).returncode for _ in range(2)] == [0, 0]


def test_a_name_that_promises_another_format_is_refused(tmp_path: Path) -> None:
    assert "not .parquet" in run("export", TINY, "--output", tmp_path / "a.parquet").stderr
    assert not (tmp_path / "a.parquet").exists()


def on_terminal(*words: object) -> bytes:
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen([AFTERGLOW, *map(str, words)], stdout=terminal, stderr=terminal):
        os.close(terminal)
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while piece := os.read(screen, 1 << 16):
                shown += piece
    os.close(screen)
    return shown


def test_a_terminal_gets_nothing_that_could_steer_it(logs: Path) -> None:
    (logs / "app").write_bytes(exports.awkward_log().replace(b'"nul', b'"\\u001b[2J'))
    shown = on_terminal("export", logs / "app", "jobs", "--format", "csv")
    assert b",'\\x1B[2J\\x00," in shown
    assert min(shown.replace(b"\r\n", b"")) >= ord(" ")
    assert on_terminal("export", TINY).startswith(b"afterglow: Arrow is binary")
