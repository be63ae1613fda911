"""The cleaner: what it deletes, what it never does, and what outlives a log."""

from __future__ import annotations

import json
import os
import shutil
import time
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest

from tests.harness.events import column
from tests.harness.faults import Faults
from tests.harness.runs import QUICK_SCANS, found, json_lines, put, put_run, put_runs, scanned, summarised
from tests.harness.support import ROOT, SAMPLES, Serve, Server, run, wait_until

DAY = 86_400
ROLLING = "eventlog_v2_app-etl"
PRICES = ("--price", "core=0.04", "--price", "gib=0.005")


@pytest.fixture
def data(tmp_path: Path) -> Path:
    return tmp_path / "kept"


def clean(logs: Path, data: Path, *words: object, status: int = 0) -> dict[str, str]:
    done = run("clean", logs, "--data", data, "--json", *words)
    assert done.returncode == status, done.stderr
    return {Path(line["log"]).name: line["state"] for line in json_lines(done.stdout)}


def files(directory: Path) -> list[str]:
    return sorted(str(path.relative_to(directory)) for path in directory.rglob("*"))


def aged(directory: Path, days: float = 30) -> Path:
    for path in directory.rglob("*"):
        os.utime(path, (time.time() - days * DAY,) * 2, follow_symlinks=False)
    return directory


def test_it_only_lists_unless_it_is_told_to_delete(logs: Path, data: Path) -> None:
    put_run(logs, "app-old", age=8 * DAY)
    put_run(logs, "app-new", age=6 * DAY)
    assert clean(logs, data, "--conf", "spark.history.fs.cleaner.enabled=true") == {"app-old": "due"}
    assert (files(logs), data.exists()) == (["app-new", "app-old"], False)
    assert clean(logs, data, "--delete") == {"app-old": "deleted"}
    assert clean(logs, data, "--delete", "--conf", "spark.history.fs.cleaner.maxAge=5d") == {"app-new": "deleted"}
    assert files(logs) == []


def test_the_oldest_go_when_there_are_too_many(logs: Path, data: Path) -> None:
    put_run(logs, "app-running", file="app-running.inprogress", duration=None, age=2 * DAY)
    ids = put_runs(logs, 5)
    assert list(clean(logs, data, "--delete", "--conf", "spark.history.fs.cleaner.maxNum=3")) == ids[:3]
    assert files(logs) == [*ids[3:], "app-running.inprogress"]


def test_a_log_without_an_end_stays_unless_its_driver_is_known_to_be_gone(logs: Path, data: Path) -> None:
    put_run(logs, "app-idle", file="app-idle.inprogress", duration=None, age=30 * DAY)
    put_run(logs, "app-fresh", file="app-fresh.inprogress", duration=None, age=5)
    put_run(logs, "app-retried", file="app-retried_1.inprogress", attempt="1", start=1000, duration=None, age=30 * DAY)
    put_run(logs, "app-retried", file="app-retried_2", attempt="2", start=2000)
    assert clean(logs, data, "--delete") == {"app-idle.inprogress": "spared", "app-retried_1.inprogress": "deleted"}
    everything = clean(logs, data, "--delete", "--max-age", "1s", "--max-logs", "1", "--unfinished-after", "2s")
    assert (everything["app-idle.inprogress"], everything["app-fresh.inprogress"]) == ("deleted", "spared")


def test_only_a_logs_own_files_go(logs: Path, data: Path, tmp_path: Path) -> None:
    shutil.copytree(SAMPLES / ROLLING, logs / ROLLING)
    put(logs / ROLLING / "notes.txt", b"mine")
    put(logs / "README", b"not a log")
    put(logs / ".app-1.crc", b"sum")
    put_run(logs, "app-1")
    shutil.make_archive(str(logs / "app-2"), "zip", put_run(tmp_path / "zipped", "app-2").parent)
    elsewhere = aged(Path(shutil.copytree(SAMPLES / ROLLING, tmp_path / "elsewhere" / ROLLING)).parent)
    before = files(elsewhere)
    (logs / "eventlog_v2_app-linked").symlink_to(elsewhere / ROLLING)
    assert clean(aged(logs), data, "--delete")["app-2.zip"] == "spared"
    assert files(logs) == ["README", "app-2.zip", ROLLING, f"{ROLLING}/notes.txt"]
    assert files(elsewhere) == before


def test_a_log_whose_summary_cannot_be_kept_stays(logs: Path, data: Path) -> None:
    put_run(logs, "app-old", age=8 * DAY)
    clean(logs, data, "--delete")
    (summary,) = data.glob("summaries/app-old.*")
    summary.unlink()
    summary.mkdir()
    put_run(logs, "app-old", age=8 * DAY)
    done = run("clean", logs, "--data", data, "--delete")
    assert (done.returncode, done.stdout.split()[0], files(logs)) == (1, "failed", ["app-old"])


def answers(server: Server) -> Any:
    statements = [
        f"select * from {table} order by 1, 2, 3" for table in ("runs", "findings", "errors", "settings", "tables")
    ]
    routes = [
        "fleet",
        "fleet/chargeback",
        "search",
        "news?from=2020-01-01&to=2030-01-01",
        *(f"query?sql={quote(sql)}" for sql in statements),
    ]
    found = {route: server.json(route) for route in routes}
    for app in column(found["search"]["runs"], "id"):
        diagnosis = server.json(f"applications/{app}/diagnosis")
        diagnosis["notes"] = [note for note in diagnosis["notes"] if "cleaned away" not in note]
        found[app] = diagnosis, server.json(f"applications/{app}/cost")
    return found


def test_summaries_diagnoses_and_costs_outlive_their_logs(serve: Serve, logs: Path, data: Path, tmp_path: Path) -> None:
    shutil.copytree(SAMPLES, logs, dirs_exist_ok=True)
    for number in (1, 2, 3):
        shutil.copy(ROOT / f"tests/fixtures/endings/nightly-{number}.zstd", logs)
    aged(logs)
    os.utime(logs / "nightly-3.zstd", (0, 0))  # The run that is judged by the others has the oldest file.
    server = summarised(serve(logs, "--data", data, "--prewarm", *QUICK_SCANS, *PRICES), 9)
    before = answers(server)
    assert set(clean(logs, data, "--delete").values()) == {"deleted"}
    wait_until(lambda: server.listed() == [] and len(found(server)) == 9, "the kept runs")
    assert answers(server) == before
    assert server.get("/api/v1/applications/app-etl/jobs").status == 404
    assert "cleaned away" in server.get("/api/v1/applications/app-etl/overview").body.decode()
    assert answers(scanned(serve(logs, "--data", data, "--store", tmp_path / "empty", *PRICES))) == before
    next(data.glob("summaries/app-etl.*")).unlink()
    wait_until(lambda: "app-etl" not in found(server), "the summary to go")


def test_a_kept_attempt_counts_beside_the_one_that_still_has_its_log(logs: Path, data: Path) -> None:
    put_run(logs, "app-1", file="app-1_1", attempt="1", start=1000, age=8 * DAY)
    put_run(logs, "app-1", file="app-1_2", attempt="2", start=2000)
    clean(logs, data, "--delete")
    rows = json.loads(
        run(
            "query", logs, "--data", data, "--format", "json", "select outcome from attempts order by start_time"
        ).stdout
    )
    assert column(rows, "outcome") == ["failed", "succeeded"]


def test_a_kept_run_keeps_its_acls(serve: Serve, logs: Path, data: Path) -> None:
    put_run(logs, "app-old", age=8 * DAY)
    clean(logs, data, "--delete")
    server = serve(logs, "--data", data, "--acls", "--trusted-proxy", "127.0.0.1", "--user-header", "X-User")
    for user, status, runs in [("ann", 200, 1), ("bob", 404, 0)]:
        assert len(server.get("/api/v1/fleet/chargeback", headers={"X-User": user}).json()) == runs
        assert server.get("/api/v1/search", headers={"X-User": user}).json()["total"] == runs
        for route in ("diagnosis", "cost"):
            assert server.get(f"/api/v1/applications/app-old/{route}", headers={"X-User": user}).status == status


@pytest.mark.concurrent
def test_a_server_deletes_only_with_its_flag_and_replicas_share_the_work(serve: Serve, logs: Path, data: Path) -> None:
    ids = put_runs(logs, 12)
    settings = ["--conf", "spark.history.fs.cleaner.enabled=true", "--conf", "spark.history.fs.cleaner.maxAge=1h"]
    options = [logs, "--data", data, *QUICK_SCANS, *settings, "--clean-interval", "20ms"]
    idle = summarised(serve(*options, "--prewarm"), 12)
    assert files(logs) == ids
    replicas = [serve(*options, "--clean") for _ in range(2)]
    wait_until(lambda: not files(logs), "the cleaners")
    for server in (idle, *replicas):
        wait_until(lambda server=server: not server.listed() and sorted(found(server)) == ids, "the kept runs")
        assert "is not deleted" not in server.log()
    wait_until(lambda: sum(server.log().count(" deleted /") for server in replicas) == 12, "a line for each log")


@pytest.mark.heavy
def test_a_kill_at_any_write_loses_no_run_and_shortens_none(faults: Faults, tmp_path: Path) -> None:
    home = tmp_path / "home"
    lines = (SAMPLES / "app-tiny").read_bytes().splitlines(keepends=True)
    for index, part in enumerate((lines[:8], lines[8:]), 1):
        put(home / f"logs/eventlog_v2_app-tiny/events_{index}_app-tiny", b"".join(part), age=8 * DAY)
    put(home / "logs/eventlog_v2_app-tiny/appstatus_app-tiny", b"", age=8 * DAY)
    where = [home / "logs", "--data", home / "data", "--store", tmp_path / "store"]

    def totals() -> Any:
        return json.loads(run("fleet", *where, "--json").stdout)["totals"]

    def check() -> None:
        assert totals() == whole
        assert run("clean", *where, "--delete").returncode == 0
        assert files(home / "logs") == []

    whole = totals()
    hit = faults.kill_at_every_change(home, lambda: run("clean", *where, "--delete", env=faults.env).returncode, check)
    assert hit >= {"rename", "unlink", "rmdir"}


def test_the_first_formats_are_read(serve: Serve, logs: Path, data: Path) -> None:
    """The journal has a deletion that was begun, of a file that has gone since."""
    shutil.copytree(ROOT / "tests/fixtures/summary-1", data / "summaries")
    (data / "summaries/app-9.0000000000000000.summary").write_bytes(b"afterglow summary 1\ndamaged")
    server = scanned(serve(logs, "--data", data, "--price", "core=3600"))
    (hit,) = found(server).values()
    assert (hit["id"], hit["outcome"], hit["duration"]) == ("app-failures", "failed", 25_359)
    assert "record 13 has no customer" in server.json("applications/app-failures/diagnosis")["rootCause"]["message"]
    assert server.json("applications/app-failures/cost")["driver"]["cost"] == pytest.approx(25.359)
    assert server.json("query?sql=" + quote("select count(*) as count from errors"))[0]["count"] > 1
    assert "app-9.0000000000000000.summary is damaged" in server.log()
    assert clean(logs, data, "--delete") == {}
    assert (data / "summaries/deletions").read_bytes() == b"afterglow deletions 1\n"
