"""Commands that are given a page's URL, or --server and an id."""

from __future__ import annotations

import subprocess
from pathlib import Path

import jwt
import pytest

from tests.harness.guarded import write_run
from tests.harness.runs import QUICK_SCANS, put_run
from tests.harness.services import reserve_port
from tests.harness.support import AFTERGLOW, PATIENCE_SECONDS, SAMPLES, WIDE_TASKS, Serve, Server, run, wait_until

SECRET = "a shared secret of at least thirty-two bytes"
FAILURES, TINY = SAMPLES / "app-failures.lz4", SAMPLES / "app-tiny"


def url_of(server: Server) -> str:
    return f"http://127.0.0.1:{server.port}"


@pytest.mark.parametrize(
    "words",
    [["diagnose"], ["diagnose", "--json"], ["report"], ["get", "jobs?status=failed"], ["export", "--format=csv"]],
)
def test_a_run_on_a_server_gives_what_its_log_does(samples: Server, words: list[str]) -> None:
    command, *rest = words
    local = run(command, FAILURES, *rest)
    assert local.returncode == 0 and len(local.stdout) > 500
    assert run(command, f"{url_of(samples)}/history/app-failures/stages/stage/?id=1#top", *rest).stdout == local.stdout
    assert run(command, "--server", f"{url_of(samples)}/", "app-failures", *rest).stdout == local.stdout


@pytest.mark.parametrize("words", [[], ["--json"], ["--fail-if", "duration>30%,new:any"]])
def test_two_runs_compare_alike_wherever_they_are(samples: Server, words: list[str]) -> None:
    local = run("compare", TINY, FAILURES, *words)
    assert local.returncode == (3 if "--fail-if" in words else 0)
    on_server = run("compare", "--server", url_of(samples), "app-tiny", "app-failures", *words)
    assert (on_server.returncode, on_server.stdout) == (local.returncode, local.stdout)
    mixed = run("compare", f"{url_of(samples)}/history/app-tiny", FAILURES, *words)
    assert mixed.returncode == local.returncode
    assert "--json" in words or mixed.stdout == local.stdout


def test_a_long_answer_is_passed_on_whole(serve: Serve, wide_logs: Path, tmp_path: Path) -> None:
    done = run("export", "--server", url_of(serve(wide_logs)), "app-wide", "--output", tmp_path / "tasks.ndjson")
    assert (done.returncode, (tmp_path / "tasks.ndjson").read_text().count("\n")) == (0, WIDE_TASKS)


def test_attempts_prefixes_and_odd_ids(serve: Serve, logs: Path) -> None:
    put_run(logs, "app a/b", file="first", attempt="1", jobs=["boom"], exit_code=1)
    put_run(logs, "app a/b", file="second", attempt="2", start=1_800_000_000_000)
    base = url_of(serve(logs, "--proxy-base", "/history")) + "/history"
    pages = {"": 0, "/": 0, "/jobs/": 0, "/2/SQL/": 0, "/1": 3, "/1/jobs/job/?id=0": 3, "/3/": 1}
    for page, status in pages.items():
        assert run("diagnose", f"{base}/history/app%20a%2Fb{page}", "--exit-status").returncode == status, page
    assert run("diagnose", f"{base}/api/v1/applications/app%20a%2Fb/1/jobs", "--exit-status").returncode == 3


def test_the_token_comes_from_a_file_or_the_environment(serve: Serve, logs: Path, tmp_path: Path) -> None:
    write_run(logs, "app", "olga")
    (tmp_path / "secret").write_text(SECRET)
    words = ["diagnose", "--server", url_of(serve(logs, "--jwt-secret-file", tmp_path / "secret", "--acls")), "app"]
    olga, stan = (jwt.encode({"sub": user, "exp": 2**40}, SECRET) for user in ("olga", "stan"))
    (tmp_path / "token").write_text(f"{olga}\n")
    assert run(*words, "--token-file", tmp_path / "token").returncode == 0
    assert run(*words, env={"AFTERGLOW_TOKEN": olga}).returncode == 0
    for token, complaint in [
        ("", "answered 401"),
        (stan, "answered 403"),
        ("a\r\nX-User: b", "must hold just a token"),
    ]:
        done = run(*words, "--wait", "1h", env={"AFTERGLOW_TOKEN": token})
        assert done.returncode and complaint in done.stderr and stan not in done.stderr


def test_it_waits_until_the_run_is_listed_and_has_ended(serve: Serve, logs: Path, tmp_path: Path) -> None:
    access = tmp_path / "access"
    words = ["diagnose", "--server", url_of(serve(logs, *QUICK_SCANS, "--access-log", access)), "app", "--exit-status"]
    assert "answered 404: unknown app" in run(*words, "--wait", "100ms").stderr
    with subprocess.Popen([AFTERGLOW, *words, "--wait", "1m"], stdout=subprocess.DEVNULL) as waiting:
        growing = put_run(logs, "app", file="app.inprogress", duration=None)
        wait_until(lambda: 'applications/app HTTP/1.1" 200' in access.read_text(), "a look at the running application")
        put_run(logs, "app", jobs=["boom"], exit_code=1)
        growing.unlink()
        assert waiting.wait(PATIENCE_SECONDS) == 3


def test_mistakes_are_named(samples: Server) -> None:
    url = url_of(samples)
    for words, status, complaint in [
        ([f"{url}/fleet/"], 2, "an application's page"),
        ([url.replace("//", "//ann:hunter2@") + "/history/app-tiny"], 2, "no user or password"),
        (["--server", "localhost:18080", "app-tiny"], 2, "must begin with http://"),
        (["--wait", "1s", TINY], 2, "for a run on a server"),
        (["--server", f"http://127.0.0.1:{reserve_port()}", "app-tiny"], 1, "cannot ask http://127.0.0.1"),
    ]:
        done = run("diagnose", *words)
        assert (done.returncode, complaint in done.stderr, "hunter2" in done.stderr) == (status, True, False), (
            done.stderr
        )
