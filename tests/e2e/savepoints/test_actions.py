"""The action list, and each action by its description alone."""

from __future__ import annotations

import csv
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pytest

from tests.harness.acting import IDENTITY, User, admin_of, directory_of, shell, unzipped
from tests.harness.runs import (
    HOUR,
    JUNE_FIRST,
    QUICK_SCANS,
    append,
    job_events,
    json_lines,
    put_run,
    replays,
    table_file,
)
from tests.harness.support import SAMPLES, Reply, Serve, Server, log_bytes, run, wait_until

READING = ["download", "export", "savepoint-list"]
CHANGING = {
    "action/reindex": "POST",
    "action/report": "POST",
    "savepoint/trigger": "POST",
    "savepoint/restore": "PUT",
    "savepoint/dispose": "PUT",
}


def offered(user: User, app: str) -> dict[str, Any]:
    return {action["id"]: action for action in user.json(f"applications/{app}/action/list")}


def perform(user: User, action: Any, **given: Any) -> Reply:
    """With the first option of each input that is not given."""
    first = {each["name"]: each["options"][:1] or "1" for each in action["inputs"]}
    return user.ask(action["http-method"], action["url"], **{**first, **given})


@pytest.mark.parametrize("app_id", ["app-x", "a/b c?%é"])
def test_a_client_can_do_everything_from_the_list_alone(serve: Serve, logs: Path, app_id: str) -> None:
    put_run(logs, app_id, file="app-x", attempt="1/2")
    admin = admin_of(serve, logs)
    made = admin.savepoint("trigger", app_id)
    actions = offered(admin, quote(app_id, safe=""))
    assert {
        name: (action["http-method"], [(each["name"], each["type"]) for each in action["inputs"]])
        for name, action in actions.items()
    } == {
        "download": ("GET", []),
        "export": ("GET", [("resource", "single-select"), ("format", "single-select")]),
        "reindex": ("POST", []),
        "report": ("POST", [("exitCode", "text"), ("message", "text")]),
        "savepoint-list": ("GET", []),
        "savepoint-trigger": ("POST", [("note", "text")]),
        "savepoint-restore": ("PUT", [("id", "single-select")]),
        "savepoint-dispose": ("PUT", [("id", "multi-select")]),
    }
    for action in actions.values():
        assert list(action) == ["id", "category", "name", "description", "http-method", "url", "inputs"]
        assert all(list(each)[:3] == ["name", "type", "options"] for each in action["inputs"])
        reply = perform(admin, action)
        assert reply.status == 200, reply.text
    (left,) = admin.savepoint("list", app_id)
    assert (left["note"], left["id"] != made["id"]) == ("1", True)


def test_the_list_has_only_what_the_caller_can_do_now(serve: Serve, logs: Path, tmp_path: Path) -> None:
    log = put_run(logs, "app-x")
    admin = admin_of(serve, logs, *QUICK_SCANS)
    assert offered(admin, "app-x").keys() == {*READING, "reindex", "report", "savepoint-trigger"}
    sound, damaged, newer = (admin.savepoint("trigger", "app-x") for _ in range(3))
    (directory_of(tmp_path, damaged) / "manifest").write_text("?")
    (directory_of(tmp_path, newer) / "manifest").write_text("afterglow savepoint 2\n")
    for reader in admin.named("ann"), User(serve(logs, *IDENTITY)), User(serve(logs)):
        assert list(offered(reader, "app-x")) == READING
    assert '"POST"' not in run("get", log, "action/list").stdout

    log.unlink()
    admin.sees_it_go("app-x")
    options = {name: [each["options"] for each in action["inputs"]] for name, action in offered(admin, "app-x").items()}
    assert options == {
        "savepoint-list": [],
        "savepoint-restore": [[sound["id"]]],
        "savepoint-dispose": [sorted([damaged["id"], sound["id"]], reverse=True)],
    }
    for unknown in "app-y", "app-x/1":
        reply = admin.ask("GET", f"applications/{unknown}/action/list")
        assert (reply.status, reply.text) == (404, f"no such app: {unknown}")


def test_actions_are_for_the_attempt_in_the_path_or_else_the_newest(serve: Serve, logs: Path) -> None:
    for number in 1, 2:
        start = JUNE_FIRST + number * HOUR
        put_run(logs, "app-x", file=f"app-x_{number}", attempt=str(number), start=start, jobs=[None] * number)
    admin = admin_of(serve, logs)
    for path, files, jobs in ("app-x", {"app-x_1", "app-x_2"}, 2), ("app-x/1", {"app-x_1"}, 1):
        actions = offered(admin, path)
        assert unzipped(perform(admin, actions["download"]).body).keys() == files
        assert len(perform(admin, actions["export"], resource="jobs", format="ndjson").text.splitlines()) == jobs
        assert perform(admin, actions["reindex"]).json()["log"] == str(logs / f"app-x_{jobs}")
        assert len(perform(admin, actions["savepoint-trigger"]).json()["attempts"]) == 2


def test_every_offered_export_is_a_file_with_all_rows(samples: Server) -> None:
    user = User(samples)
    export = offered(user, "app-etl")["export"]
    resources, formats = (each["options"] for each in export["inputs"])
    assert ({"jobs", "stages", "tasks", "allexecutors", "sql"} <= set(resources), formats[0]) == (True, "csv")
    for resource in resources:
        for kind in formats:
            reply = perform(user, export, resource=resource, format=kind)
            assert reply.status == 200, f"{resource}: {reply.text}"
            assert f"app-etl-{resource.replace('/', '-')}." in reply.headers["Content-Disposition"]
    for resource, query in ("jobs", ""), ("sql", "?length=-1"), ("tasks", "?length=-1"):
        rows = json_lines(perform(user, export, resource=resource, format="ndjson").text)
        assert rows == samples.json(f"applications/app-etl/{resource}{query}")
    table = list(csv.DictReader(user.ask("GET", export["url"]).text.splitlines()))
    assert [int(row["jobId"]) for row in table] == [job["jobId"] for job in samples.json("applications/app-etl/jobs")]


@pytest.mark.parametrize("inputs", [{"resource": "../app-tiny/jobs"}, {"resource": "logs"}, {"format": "xls"}])
def test_an_export_that_is_not_offered_is_refused(samples: Server, inputs: dict[str, Any]) -> None:
    reply = User(samples).ask("GET", "applications/app-etl/action/export", **inputs)
    assert (reply.status, f'parameter "{next(iter(inputs))}"' in reply.text) == (400, True)


def test_reindexing_replays_into_a_new_store_while_others_read(serve: Serve, logs: Path, store: Path) -> None:
    shutil.copytree(SAMPLES / "eventlog_v2_app-etl", logs / "eventlog_v2_app-etl")
    admin = admin_of(serve, logs)
    route = "applications/app-etl/stages?details=true"
    before, old = admin.json(route), table_file(store, "app-etl").stat().st_mtime_ns
    with ThreadPoolExecutor(1) as background:
        asked = background.submit(lambda: [admin.json("applications/app-etl/action/reindex", "POST") for _ in range(3)])
        while not asked.done():
            assert admin.json(route) == before
    assert asked.result() == [admin.json("applications/app-etl/replay")] * 3
    assert (admin.json(route), replays(admin.server)) == (before, 4)
    assert table_file(store, "app-etl").stat().st_mtime_ns > old
    assert "damaged" not in admin.server.log()


def test_reindexing_replays_once_whether_there_is_no_store_or_a_closed_one(serve: Serve, logs: Path) -> None:
    put_run(logs, "app-x")
    for _ in range(2):
        admin = admin_of(serve, logs)
        assert admin.json("applications/app-x/action/reindex", "POST")["state"] == "ready"
        assert (admin.job_count("app-x"), replays(admin.server)) == (1, 1)
        admin.server.stop()


def test_a_running_application_is_followed_again_after_reindexing(serve: Serve, logs: Path) -> None:
    log = put_run(logs, "app-x", file="app-x.inprogress", duration=None)
    admin = admin_of(serve, logs)
    assert admin.job_count("app-x") == 1
    assert admin.json("applications/app-x/action/reindex", "POST")["state"] == "following"
    append(log, log_bytes(job_events(1, JUNE_FIRST)))
    wait_until(lambda: admin.job_count("app-x") == 2)
    assert replays(admin.server) == 2


@pytest.mark.parametrize("path", CHANGING)
def test_a_change_takes_the_option_an_admin_and_our_own_site(serve: Serve, logs: Path, path: str) -> None:
    put_run(logs, "app-x")
    (made,) = shell("trigger", logs, "--app", "app-x")
    admin, read_only = admin_of(serve, logs), User(serve(logs, *IDENTITY))
    method, route = CHANGING[path], f"applications/app-x/{path}"
    inputs = {"id": made["id"]} if method == "PUT" else {"exitCode": 1} if path == "action/report" else {}
    refusals = [
        read_only.ask(method, route, **inputs),
        admin.named("ann").ask(method, route, **inputs),
        admin.ask(method, route, {"Origin": "https://other.test", "Sec-Fetch-Site": "cross-site"}, **inputs),
        admin.ask("GET", route, **inputs),
    ]
    assert [reply.status for reply in refusals] == [403, 403, 403, 405]
    assert (shell("list", logs), replays(admin.server)) == ([made], 0)
    assert admin.ask(method, route, **inputs).status == 200
    assert f"action by root from 127.0.0.1 answered 200: {method} /api/v1/{route}" in admin.server.log()
