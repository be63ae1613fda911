"""What a savepoint keeps, and how it is found, restored and disposed of."""

from __future__ import annotations

import gzip
import hashlib
import json
import os
import shutil
import stat
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from tests.harness.acting import User, admin_of, directory_of, files_under, shell, unzipped
from tests.harness.object_store import Bucket
from tests.harness.runs import (
    HOUR,
    JUNE_FIRST,
    NO_SCANS,
    QUICK_SCANS,
    append,
    job_events,
    put,
    put_run,
    replays,
    run_events,
    stored,
    summarised,
)
from tests.harness.support import ROOT, SAMPLE_IDS, SAMPLES, Serve, log_bytes, run, tiny_events, wait_until

ROUTES = ("", "/jobs", "/stages?details=true", "/allexecutors", "/environment", "/sql", "/storage/rdd", "/overview")


@pytest.fixture
def data(tmp_path: Path) -> Path:
    """Holds the default data directories, and is fit to be named by --data."""
    return tmp_path / "data"


def answers(user: User, app: str) -> dict[str, Any]:
    found = {route: user.json(f"applications/{app}{route}") for route in ROUTES}
    found["report"] = user.json(f"applications/{app}/replay")["report"]
    found["log"] = unzipped(user.ask("GET", f"applications/{app}/logs").body)
    return found


def clean(logs: Path) -> None:
    for path in logs.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()


def test_every_sample_gives_equal_answers_after_its_log_is_deleted(serve: Serve, logs: Path) -> None:
    shutil.copytree(SAMPLES, logs, dirs_exist_ok=True)
    admin = admin_of(serve, logs, *QUICK_SCANS)
    before = {app: answers(admin, app) for app in SAMPLE_IDS}
    summarised(admin, len(admin.json("search")["runs"]))
    runs = admin.json("search")
    for app in SAMPLE_IDS:
        admin.savepoint("trigger", app)
    assert files_under(logs) == files_under(SAMPLES)
    clean(logs)
    wait_until(lambda: not admin.listed())
    assert admin.ask("GET", "applications/app-tiny/jobs").status == 404

    assert [admin.savepoint("restore", app)["state"] for app in SAMPLE_IDS] == ["restored"] * len(SAMPLE_IDS)
    assert sorted(admin.listed()) == sorted(SAMPLE_IDS)
    assert {app: answers(admin, app) for app in SAMPLE_IDS} == before
    wait_until(lambda: admin.json("search") == runs, "the summaries of the replays")


def thirds() -> list[bytes]:
    events = tiny_events("app-x")
    return [log_bytes(events[:12]), log_bytes(events[12:24]), log_bytes(events[24:])]


def lay_compacted(logs: Path) -> None:
    first, second, third = thirds()
    files = {"events_1_app-x": first, "events_2_app-x.compact": first + second, "events_3_app-x": third}
    for name, content in {**files, "appstatus_app-x": b""}.items():
        put(logs / "eventlog_v2_app-x" / name, content)


def lay_databricks(logs: Path) -> None:
    first, second, third = thirds()
    put(logs / "4711/eventlog-2024-01-02--09-00.gz", gzip.compress(first))
    put(logs / "4711/eventlog-2024-01-02--10-00.gz", gzip.compress(second))
    put(logs / "4711/eventlog", third)


def lay_in_zip(logs: Path) -> None:
    with zipfile.ZipFile(logs / "bundle.zip", "w") as bundle:
        bundle.writestr("deep/other", log_bytes(run_events("app-other")))
        for index, part in enumerate(thirds(), 1):
            bundle.writestr(f"deep/eventlog_v2_app-x/events_{index}_app-x", part)


LAYOUTS: dict[str, Callable[[Path], object]] = {
    "compacted": lay_compacted,
    "Databricks": lay_databricks,
    "one of a zip's logs": lay_in_zip,
    "abandoned": lambda logs: put(logs / "app-x.inprogress", b"".join(thirds())[:-900], age=7200),
    "with a bad line": lambda logs: put(logs / "app-x", b"{oops\n".join(thirds())),
    "oddly named": lambda logs: put(logs / "über & unter\n.zip", b"".join(thirds())),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_kept(serve: Serve, logs: Path, layout: str) -> None:
    LAYOUTS[layout](logs)
    admin = admin_of(serve, logs, *QUICK_SCANS)
    before = answers(admin, "app-x")
    admin.savepoint("trigger", "app-x")
    clean(logs)
    admin.savepoint("restore", "app-x")
    assert (admin.listed(), answers(admin, "app-x")) == (["app-x"], before)


@pytest.mark.services
def test_a_log_in_an_object_store_is_kept(serve: Serve, bucket: Bucket) -> None:
    bucket.minio.put_tree(f"{bucket.name}/logs", SAMPLES)
    admin = admin_of(serve, bucket.url())
    before = answers(admin, "app-etl")
    shell("trigger", bucket.url(), "--app", "app-etl")
    for path in SAMPLES.glob("eventlog_v2_app-etl/*"):
        bucket.delete(f"logs/{path.relative_to(SAMPLES)}")
    admin.savepoint("restore", "app-etl")
    assert admin.json("applications/app-etl/replay")["log"].endswith("/1.savepoint.zip")
    assert answers(admin, "app-etl") == before


def test_the_files_are_what_the_docs_say(serve: Serve, logs: Path, data: Path) -> None:
    log = Path(shutil.copy(SAMPLES / "app-tiny", logs))
    made = admin_of(serve, logs, "--data", data).savepoint("trigger", "app-tiny", note='before "v2" ✓')
    assert (made["appId"], made["state"], made["createdBy"]) == ("app-tiny", "saved", "root")
    files = files_under(directory_of(data, made))
    heading, checksum, body = files.pop("manifest").split(b"\n", 2)
    assert (heading, checksum) == (b"afterglow savepoint 1", b"sha256 " + hashlib.sha256(body).hexdigest().encode())
    manifest = json.loads(body)
    (copy,) = files.values()
    assert manifest["note"] == made["note"] == 'before "v2" ✓'
    assert manifest["attempts"][0]["zipSha256"] == hashlib.sha256(copy).hexdigest()
    assert unzipped(copy) == {"app-tiny": log.read_bytes()}
    assert made["bytes"] == len(copy) < log.stat().st_size / 5
    assert {stat.S_IMODE(path.stat().st_mode) for path in (data / "savepoints").rglob("*")} == {0o700, 0o600}


def test_a_savepoint_of_format_1_is_restored(serve: Serve, logs: Path, data: Path) -> None:
    shutil.copytree(ROOT / "tests/fixtures/savepoint-1", data / "savepoints", copy_function=shutil.copyfile)
    admin = admin_of(serve, logs, "--data", data, "--acls")
    (kept,) = admin.named("demo").savepoint("list", "app-tiny")
    assert (kept["state"], kept["note"], kept["attempts"][0]["name"]) == ("saved", "Format 1", "Tiny")
    admin.savepoint("restore", "app-tiny")
    assert admin.json("applications/app-tiny")["attempts"][0]["lastUpdatedEpoch"] == 1_798_187_802_000
    assert admin.json("applications/app-tiny/jobs")[0]["status"] == "SUCCEEDED"
    (log,) = unzipped(admin.ask("GET", "applications/app-tiny/logs").body).values()
    assert len(log.splitlines()) == admin.json("applications/app-tiny/replay")["report"]["eventsRead"] == 37


def test_a_restore_outlasts_restarts_evictions_and_another_store_version(serve: Serve, logs: Path, store: Path) -> None:
    shutil.copy(SAMPLES / "app-tiny", logs)
    put_run(logs, "app-other")
    admin = admin_of(serve, logs, "--quota", 1)
    before = answers(admin, "app-tiny")
    admin.savepoint("trigger", "app-tiny")
    (logs / "app-tiny").unlink()
    admin.savepoint("restore", "app-tiny")
    assert answers(admin, "app-tiny") == before
    admin.job_count("app-other")
    wait_until(lambda: stored(store) == {"app-other"}, "the eviction")
    assert answers(admin, "app-tiny") == before
    admin.server.kill()

    (place,) = store.glob("stores/app-tiny.*")
    shutil.rmtree(place)
    shutil.copytree(ROOT / "tests/fixtures/store-version-1", place)
    admin = admin_of(serve, logs)
    assert (answers(admin, "app-tiny"), replays(admin.server)) == (before, 1)
    assert "version" in admin.server.log()
    admin.server.stop()

    shutil.rmtree(store)
    assert serve(logs).json("applications/app-tiny/jobs") == before["/jobs"]


@pytest.mark.parametrize("files", [100, 4200])
@pytest.mark.heavy
def test_a_rolling_log_of_many_files_is_kept(serve: Serve, logs: Path, files: int) -> None:
    *start, end = run_events("app-x", jobs=[])
    jobs = [job_events(job, JUNE_FIRST + job) for job in range(files - 2)]
    (logs / "eventlog_v2_app-x").mkdir()
    for index, events in enumerate([start, *jobs, [end]], 1):
        (logs / f"eventlog_v2_app-x/events_{index}_app-x").write_bytes(log_bytes(events))
    originals = files_under(logs)
    (made,) = shell("trigger", logs, "--app", "app-x")
    clean(logs)
    assert shell("list", logs) == shell("verify", logs) == [made]
    admin = admin_of(serve, logs)
    admin.savepoint("restore", "app-x")
    assert admin.job_count("app-x") == len(jobs)
    assert admin.json("applications/app-x/replay")["report"]["problems"] == []
    assert unzipped(admin.ask("GET", "applications/app-x/logs").body) == {"eventlog_v2_app-x/": b"", **originals}


def test_serving_one_more_directory_loses_no_savepoint(serve: Serve, tmp_path: Path) -> None:
    a, b, c = (put_run(tmp_path / name, f"app-{name}") for name in "abc")
    shell("trigger", b.parent, "--app", "app-b")
    both = admin_of(serve, a.parent, b.parent, "--recursive")
    both.savepoint("trigger", "app-a")
    for log in a, b:
        log.unlink()
        both.savepoint("restore", log.name)
    assert admin_of(serve, a.parent).listed() == ["app-a"]
    assert sorted(admin_of(serve, a.parent, b.parent, c.parent).listed()) == ["app-a", "app-b", "app-c"]
    unrelated = admin_of(serve, c.parent)
    assert (unrelated.listed(), unrelated.json("savepoints")) == (["app-c"], [])


def test_a_savepoint_among_the_logs_is_not_served_unless_restored(serve: Serve, logs: Path) -> None:
    log = put_run(logs, "app-x")
    shell("trigger", logs, "--app", "app-x", "--data", logs / "data")
    log.unlink()
    assert admin_of(serve, logs, "--recursive", "--data", logs / "data").listed() == []


def test_servers_and_a_shell_share_the_savepoints(serve: Serve, logs: Path, data: Path, tmp_path: Path) -> None:
    log = put_run(logs, "app-x")
    first = admin_of(serve, logs, "--data", data, *QUICK_SCANS)
    second = admin_of(serve, logs, "--data", data, "--store", tmp_path / "second", *QUICK_SCANS)
    (made,) = shell("trigger", logs, "--data", data, "--app", "app-x")
    assert first.savepoint("list", "app-x") == shell("list", "--data", data) == [made]
    log.unlink()
    second.sees_it_go("app-x")
    shell("restore", "--data", data, "--app", "app-x")
    assert (first.job_count("app-x"), second.job_count("app-x")) == (1, 1)
    first.savepoint("dispose", "app-x", id=made["id"])
    second.sees_it_go("app-x")


def test_all_attempts_are_kept_also_those_that_only_a_savepoint_has(serve: Serve, logs: Path) -> None:
    def put_attempt(number: int) -> Path:
        shape: dict[str, Any] = {"attempt": str(number), "start": JUNE_FIRST + number * HOUR, "jobs": [None] * number}
        return put_run(logs, "app-x", file=f"app-x_{number}", age=1000 - number, **shape)

    put_attempt(1), put_attempt(2)
    admin = admin_of(serve, logs, *QUICK_SCANS)
    before = admin.json("applications/app-x")
    old = admin.savepoint("trigger", "app-x")
    clean(logs)
    admin.savepoint("restore", "app-x")
    assert admin.json("applications/app-x") == before

    put_attempt(3)
    admin.job_count("app-x/3")
    new = admin.savepoint("trigger", "app-x")
    assert [attempt["attemptId"] for attempt in new["attempts"]] == ["1", "2", "3"]
    clean(logs)
    admin.savepoint("dispose", "app-x", id=old["id"])
    admin.savepoint("restore", "app-x")
    assert [admin.job_count(f"app-x/{number}") for number in (1, 2, 3)] == [1, 2, 3]


def test_one_savepoint_is_restored_at_a_time_and_the_newest_by_default(serve: Serve, logs: Path) -> None:
    admin = admin_of(serve, logs, *NO_SCANS)
    made = []
    for jobs in 1, 2:
        put_run(logs, "app-x", jobs=[None] * jobs)
        made.append(admin.savepoint("trigger", "app-x")["id"])

    def states() -> list[tuple[str, str]]:
        return [(savepoint["id"], savepoint["state"]) for savepoint in admin.savepoint("list", "app-x")]

    admin.savepoint("restore", "app-x", id=made[0])
    assert (admin.job_count("app-x"), states()) == (1, [(made[1], "saved"), (made[0], "restored")])
    admin.savepoint("restore", "app-x")
    assert (admin.job_count("app-x"), states()) == (2, [(made[1], "restored"), (made[0], "saved")])
    admin.savepoint("dispose", "app-x", id=made[0])
    assert (admin.job_count("app-x"), states()) == (2, [(made[1], "restored")])


def test_a_complete_savepoint_is_served_before_the_log_until_it_is_disposed_of(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-x", jobs=[None] * 3, age=60)
    admin = admin_of(serve, logs, *NO_SCANS)
    made = admin.savepoint("trigger", "app-x")
    put_run(logs, "app-x", jobs=[None])  # as compaction leaves it
    admin.savepoint("restore", "app-x")
    assert admin.job_count("app-x") == 3
    admin.savepoint("dispose", "app-x", id=made["id"])
    assert admin.job_count("app-x") == 1


def test_a_savepoint_of_a_running_application_yields_to_its_log_and_never_runs(serve: Serve, logs: Path) -> None:
    log = put_run(logs, "app-x", file="app-x.inprogress", duration=None)
    admin = admin_of(serve, logs, *QUICK_SCANS)
    assert admin.savepoint("trigger", "app-x")["attempts"][0]["completed"] is False
    admin.savepoint("restore", "app-x")
    append(log, log_bytes(job_events(1, JUNE_FIRST)))
    os.utime(log, (log.stat().st_mtime - 60,) * 2)  # so not for being the newer
    wait_until(lambda: admin.job_count("app-x") == 2)
    log.unlink()
    wait_until(lambda: admin.job_count("app-x") == 1)
    assert admin.json("applications/app-x/replay")["state"] == "ready"
    assert admin.json("search")["runs"][0]["outcome"] != "running"


def test_a_log_that_was_renamed_since_the_last_walk_is_saved(serve: Serve, logs: Path) -> None:
    log = put_run(logs, "app-x", file="app-x.inprogress", age=7200)
    admin = admin_of(serve, logs, *NO_SCANS)
    log.rename(logs / "app-x")
    assert admin.savepoint("trigger", "app-x")["attempts"][0]["completed"] is True


def test_disposing_removes_all_or_none(serve: Serve, logs: Path, data: Path) -> None:
    log = put_run(logs, "app-x")
    admin = admin_of(serve, logs, "--data", data, *NO_SCANS)
    ids = [admin.savepoint("trigger", "app-x")["id"] for _ in range(2)]
    log.unlink()
    admin.savepoint("restore", "app-x")
    assert admin.attempt("dispose", "app-x").status == 400
    assert admin.attempt("dispose", "app-x", id=[*ids, "other"]).status == 404
    assert len(admin.savepoint("list", "app-x")) == 2

    assert [gone["state"] for gone in admin.savepoint("dispose", "app-x", id=ids * 2)] == ["disposed"] * 2
    assert (admin.listed(), admin.attempt("list", "app-x").status) == ([], 404)
    assert sorted(path.name for path in (data / "savepoints").rglob("*")) == ["drafts", "restored"]
    assert f"the savepoint {ids[0]} of app-x is disposed" in admin.server.log()


def test_a_gone_application_is_found_under_the_acls_that_it_had(serve: Serve, logs: Path, data: Path) -> None:
    def put_attempt(attempt: str, user: str, properties: dict[str, str]) -> None:
        events = run_events("app-x", attempt=attempt, user=user)
        events.insert(1, {"Event": "SparkListenerEnvironmentUpdate", "Spark Properties": properties})
        put(logs / f"app-x_{attempt}", log_bytes(events))

    put_attempt("1", "ann", {"spark.ui.view.acls": "bob"})
    put_attempt("2", "cyd", {})
    admin = admin_of(serve, logs, "--data", data, "--acls", *QUICK_SCANS)
    made = admin.savepoint("trigger", "app-x")
    assert [savepoint["listed"] for savepoint in admin.json("savepoints")] == [True]
    clean(logs)
    admin.sees_it_go("app-x")
    assert admin.json("savepoints") == [{**made, "listed": False}]

    for name, viewable in ("ann", ["1"]), ("bob", ["1"]), ("cyd", ["2"]), ("root", ["1", "2"]):
        user = admin.named(name)
        for (savepoint,) in user.savepoint("list", "app-x"), user.json("savepoints"):
            assert [attempt["attemptId"] for attempt in savepoint["attempts"]] == viewable
    eve = admin.named("eve")
    assert (eve.json("savepoints"), eve.attempt("list", "app-x").status) == ([], 403)
    assert eve.ask("GET", "applications/app-x/action/list").status == 403

    admin.savepoint("restore", "app-x")
    assert admin.named("bob").job_count("app-x/1") == 1
    assert admin.named("bob").ask("GET", "applications/app-x/2/jobs").status == 403
    (directory_of(data, made) / "manifest").write_text("?")
    assert (admin.named("ann").json("savepoints"), len(admin.json("savepoints"))) == ([], 1)


@pytest.mark.parametrize("app_id", ["../../x", "restored", "a/b c?%é", pytest.param("x" * 1000, id="long")])
def test_any_application_id_stays_within_the_data_directory(serve: Serve, logs: Path, data: Path, app_id: str) -> None:
    log = put_run(logs, app_id, file="app-x")
    admin = admin_of(serve, logs, "--data", data)
    made = admin.savepoint("trigger", app_id)
    assert directory_of(data, made).parent.parent == data / "savepoints"
    log.unlink()
    admin.savepoint("restore", app_id)
    assert admin.listed() == [app_id]


def test_a_savepoint_id_is_never_a_path(serve: Serve, logs: Path, data: Path) -> None:
    put_run(logs, "app-x"), put_run(logs, "app-y")
    admin = admin_of(serve, logs, "--data", data)
    own, other = (admin.savepoint("trigger", app) for app in ("app-x", "app-y"))
    elsewhere = directory_of(data, other)
    before = files_under(data / "savepoints")
    for given in ".", "..", other["id"], f"../{elsewhere.parent.name}/{other['id']}", elsewhere, f"{own['id']}\0":
        assert [admin.attempt(verb, "app-x", id=given).status for verb in ("restore", "dispose")] == [404, 404]
    assert files_under(data / "savepoints") == before


def test_mistakes_are_named(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-x")
    admin = admin_of(serve, logs)
    replies = [
        admin.attempt("trigger", "app-y"),
        admin.attempt("restore", "app-x"),
        admin.attempt("trigger", "app-x", note="n" * 1001),
    ]
    assert [(reply.status, reply.text) for reply in replies] == [
        (404, "no such app: app-y"),
        (404, "app-x has no savepoint"),
        (400, "the note has more than 1000 bytes"),
    ]
    assert admin.savepoint("list", "app-x") == []


def test_the_command_prints_a_table_and_takes_the_directory_from_sparks_settings(logs: Path) -> None:
    put_run(logs, "app-x")
    (made,) = shell("trigger", "--conf", f"spark.history.fs.logDirectory=file:{logs}", "--app=app-x", "--note=a\x1bb")
    assert [line.split() for line in run("savepoint", "list", logs).stdout.splitlines()] == [
        ["SAVEPOINT", "STATE", "BYTES", "APPLICATION"],
        [made["id"], "saved", str(made["bytes"]), "app-x:", "a\\x1Bb"],
    ]
    assert shell("list", logs, "--app", "app-y") == []
    assert shell("dispose", logs, "--app", "app-x", "--id", made["id"]) == [{**made, "state": "disposed"}]
    assert shell("list", logs) == []


@pytest.mark.parametrize(
    ("words", "status", "complaint"),
    [
        ("polish LOGS", 2, 'unknown action "polish"'),
        ("list", 2, "give the server's log directories, or its --data"),
        ("list --data LOGS/absent", 1, "No such file"),
        ("restore LOGS/gone --app app-x", 1, "if it has gone, give --data"),
        ("trigger LOGS", 2, "trigger needs --app"),
        ("trigger --data LOGS --app app-x", 2, "trigger needs the directory"),
        ("trigger LOGS --app app-x", 1, "no such app: app-x"),
        ("dispose LOGS --app app-x", 2, "dispose needs --id"),
        ("restore LOGS --app app-x --id 1 --id 2", 2, "restore takes one --id"),
        ("restore LOGS --app app-x --note n", 2, "restore takes no --note"),
    ],
)
def test_the_command_names_mistakes(logs: Path, words: str, status: int, complaint: str) -> None:
    done = run("savepoint", *(word.replace("LOGS", str(logs)) for word in words.split()))
    assert (done.returncode, done.stdout) == (status, "")
    assert complaint in done.stderr


@pytest.mark.parametrize("log", ["app-tiny", "eventlog_v2_app-etl"])
def test_a_log_is_not_taken_for_the_servers_directory(log: str) -> None:
    done = run("savepoint", "trigger", SAMPLES / log, "--app", log.removeprefix("eventlog_v2_"))
    assert done.returncode == 2 and f"{log} is a log: give the directory" in done.stderr


def test_json_that_curl_calls_a_form_is_read_as_json(serve: Serve, logs: Path) -> None:
    shutil.copy(SAMPLES / "app-tiny", logs)
    server = serve(logs, "--allow-actions", "--admins=ada", "--user-header=User", "--trusted-proxy=127.0.0.1")
    connection = server.connect()
    headers = {"User": "ada", "Content-Type": "application/x-www-form-urlencoded"}
    connection.request("POST", "/api/v1/applications/app-tiny/savepoint/trigger", '{"note":"a&b"}', headers)
    assert json.load(connection.getresponse())["note"] == "a&b"
    connection.close()


@pytest.mark.services
def test_s3_and_s3a_find_the_same_savepoints(bucket: Bucket) -> None:
    bucket.put_log("app-a")
    (made,) = shell("trigger", bucket.url(), "--app", "app-a")
    assert [each["id"] for each in shell("list", bucket.url().replace("s3:", "s3a:"))] == [made["id"]]
