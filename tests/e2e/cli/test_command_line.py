"""Usage, options and `afterglow get`."""

from __future__ import annotations

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest

from tests.harness.support import AFTERGLOW, PATIENCE_SECONDS, ROOT, SAMPLES, Serve, Server, run, tiny_events, write_log

TINY = SAMPLES / "app-tiny"
ALL_TASKS = "stages/0/0/taskList?length=2147483647"


@pytest.fixture(autouse=True)
def scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


def test_the_version_is_printed() -> None:
    assert re.fullmatch(r"afterglow \d+\.\d+\.\d+\n", run("--version").stdout)


@pytest.mark.heavy
def test_every_command_has_help_and_every_option_is_in_the_docs() -> None:
    docs = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    commands = re.findall(r"^  (\w+)", run("--help").stdout, re.MULTILINE)
    assert {"serve", "get"} <= set(commands)
    for command in commands:
        result = run(command, "--help")
        assert result.returncode == 0
        assert run("help", command).stdout == result.stdout
        assert result.stdout.startswith(f"Usage: afterglow {command} ")
        assert [name for name in re.findall(r"^  (--[\w-]+)", result.stdout, re.MULTILINE) if name not in docs] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "Usage: afterglow COMMAND"),
        ("sevre", 'unknown command "sevre"'),
        ("serve", "serve needs DIR..."),
        ("serve . --colour", "unknown option --colour"),
        ("serve . -x", "unknown option -x"),
        ("serve . --port", "--port needs a value"),
        ("serve . --store=", "--store needs a value"),
        ("serve . --recursive=yes", "--recursive takes no value"),
        ("serve . --port http", '--port takes a whole number from 0, not "http"'),
        ("serve . --port -1", '--port takes a whole number from 0, not "-1"'),
        ("serve . --port 65536", '--port takes a number up to 65535, not "65536"'),
        ("serve . --quota lots", '--quota takes a size such as 500M or 10G, not "lots"'),
        ("serve . --quota 9999999999T", "--quota takes a size"),
        ("serve . --scan-interval 10", "--scan-interval takes a duration such as"),
        ("get log", "get needs LOG ROUTE"),
        ("get log jobs stages", 'unexpected argument "stages"'),
    ],
)
def test_a_usage_error_says_what_is_wrong(words: str, message: str) -> None:
    result = run(*words.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr


def test_sizes_and_durations_take_units(serve: Serve, logs: Path) -> None:
    assert serve("--quota=10GiB", logs, "--scan-interval", "500ms", "--abandon-after", "2H").listed() == []


def test_a_missing_log_directory_is_named(tmp_path: Path) -> None:
    result = run("serve", tmp_path / "absent", "--port", 0)
    assert result.returncode == 1
    assert f"{tmp_path}/absent: No such file or directory" in result.stderr


def test_the_default_store_is_in_the_users_cache(tmp_path: Path) -> None:
    with Server([SAMPLES], tmp_path / "server.log", defaults=()) as server:
        assert server.json("applications/app-tiny/jobs")
    assert list((tmp_path / "cache/afterglow").rglob("*.sst"))


@pytest.mark.parametrize(
    ("log", "route", "served"),
    [
        ("app-tiny", "jobs", "applications/app-tiny/jobs"),
        ("app-tiny", "/stages/0/0/taskList?length=1", "applications/app-tiny/stages/0/0/taskList?length=1"),
        ("app-tiny", "", "applications/app-tiny"),
        ("app-tiny", "applications/app-tiny/environment", "applications/app-tiny/environment"),
        ("app-tiny", "/api/v1/version", "version"),
        ("eventlog_v2_app-etl/", "stages?details=true", "applications/app-etl/stages?details=true"),
    ],
)
def test_get_prints_what_the_server_sends(samples: Server, scratch: Path, log: str, route: str, served: str) -> None:
    result = run("get", f"{SAMPLES}/{log}", route)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == samples.get(served).text + "\n"
    assert not list(scratch.iterdir())


def test_get_finds_the_attempt_and_leaves_no_cache(logs: Path, tmp_path: Path) -> None:
    log = write_log(logs / "naïve log", tiny_events("a/b?c", "2"))
    assert json.loads(run("get", log, "jobs/0").stdout)["jobId"] == 0
    assert not (tmp_path / "cache").exists() and not (tmp_path / "data").exists()


def test_get_reads_the_zip_that_it_wrote(logs: Path) -> None:
    with (logs / "download.zip").open("wb") as file:
        log = write_log(logs / "naïve", tiny_events())
        subprocess.run([AFTERGLOW, "get", log, "logs"], stdout=file, check=True, env={**os.environ, "LC_ALL": "C"})
    assert json.loads(run("get", logs / "download.zip", "jobs").stdout) == json.loads(run("get", TINY, "jobs").stdout)


@pytest.mark.parametrize(
    ("log", "route", "status", "message"),
    [
        (TINY, "jobs/99", 1, "unknown job: 99"),
        (TINY, "jobz", 2, 'no route "jobz"'),
        (TINY, "jobs?status=\x1b[2J", 2, r'got "\x1B[2J"'),
        (SAMPLES / "absent", "jobs", 1, "absent: No such file or directory"),
        (ROOT / "CMakeLists.txt", "jobs", 1, "CMakeLists.txt"),
        (ROOT / "base", "jobs", 1, "base"),
    ],
)
def test_get_explains_a_failure(scratch: Path, log: Path, route: str, status: int, message: str) -> None:
    result = run("get", log, route)
    assert (result.returncode, result.stdout) == (status, "")
    assert message in result.stderr
    assert not list(scratch.iterdir())


def test_get_reports_an_output_that_is_full() -> None:
    with open("/dev/full", "wb") as full:
        result = subprocess.run([AFTERGLOW, "get", TINY, "jobs"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert "cannot write the answer: No space left on device" in result.stderr


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGPIPE])
def test_get_removes_its_store_when_it_is_cut_short(wide_logs: Path, scratch: Path, how: signal.Signals) -> None:
    with subprocess.Popen(
        [AFTERGLOW, "get", wide_logs / "app-wide", ALL_TASKS],
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background shell ignores it
    ) as process:
        assert process.stdout and process.stdout.read(1) == b"["
        assert list(scratch.iterdir())
        if how == signal.SIGPIPE:
            process.stdout.close()
        else:
            process.send_signal(how)
        assert process.wait(PATIENCE_SECONDS) == -how
    assert not list(scratch.iterdir())
