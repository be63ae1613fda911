"""Who may view an application, and who may change one."""

from __future__ import annotations

import grp
import io
import json
import os
import pwd
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.harness.guarded import BEHIND_PROXY, WITH_ACLS, ask, named, write_run
from tests.harness.support import SAMPLES, Serve, Server, first_event, tiny_events, write_log

RUNS = {
    "private": {},
    "viewers": {"spark.ui.view.acls": " vera ,,zoë"},
    "viewer-groups": {"spark.ui.view.acls.groups": "analysts,data science"},
    "admins": {"spark.admin.acls": "alan"},
    "admin-groups": {"spark.admin.acls.groups": "leads"},
    "everybody": {"spark.ui.view.acls": "vera,*"},
    "every-group": {"spark.admin.acls.groups": "*"},
    "irrelevant": {"spark.acls.enable": "false", "spark.modify.acls": "*", "spark.ui.view.acls": "v*"},
}
PUBLIC = {"everybody", "every-group"}
TRIGGER = "applications/private/savepoint/trigger"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    home = tmp_path_factory.mktemp("acls")
    for app_id, acls in RUNS.items():
        write_run(home / "logs", app_id, "olga", acls)
    words = [home / "logs", "--store", home / "store", "--data", home / "data", *WITH_ACLS, "--allow-actions"]
    with Server(words, home / "server.log") as server:
        yield server.wait_until_ready()


def ids_in(server: Server, user: str, route: str = "applications", groups: str = "") -> list[str]:
    return [application["id"] for application in ask(server, user, route, groups).json()]


@pytest.mark.parametrize(
    ("user", "groups", "expected"),
    [
        ("olga", "", set(RUNS)),
        ("ada", "", set(RUNS)),
        ("otto", "staff, operators", set(RUNS)),
        ("vera", "", {"viewers"}),
        ("zoë".encode().decode("latin-1"), "", {"viewers"}),
        ("mel", "data science", {"viewer-groups"}),
        ("alan", "", {"admins"}),
        ("lea", "leads", {"admin-groups"}),
        ("Vera", "Analysts,analyst,,vera", set()),
        ("analysts", "", set()),
        ("*", "*", set()),
        ("vera,alan", "", set()),
    ],
)
def test_the_lists_mean_what_they_do_in_spark(guarded: Server, user: str, groups: str, expected: set[str]) -> None:
    assert set(ids_in(guarded, user, groups=groups)) == expected | PUBLIC
    statuses = {app_id: ask(guarded, user, f"applications/{app_id}/jobs", groups).status for app_id in RUNS}
    assert statuses == {app_id: 200 if app_id in expected | PUBLIC else 403 for app_id in RUNS}


def test_a_wildcard_does_not_admit_nobody(guarded: Server) -> None:
    assert ask(guarded, None, "applications/everybody/jobs").status == 401


def test_limits_and_totals_count_only_what_may_be_viewed(guarded: Server) -> None:
    assert set(ids_in(guarded, "stan", "applications?limit=2")) == PUBLIC
    assert ask(guarded, "stan", "search?limit=0").json()["total"] == len(PUBLIC)


def test_an_unknown_application_is_not_found(guarded: Server) -> None:
    reply = ask(guarded, "stan", "applications/nothing/jobs")
    assert (reply.status, reply.text) == (404, "no such app: nothing")


def test_an_admin_sees_with_do_as_what_that_user_does(guarded: Server) -> None:
    assert set(ids_in(guarded, "otto", "applications?doAs=vera", "operators,leads")) == {"viewers", *PUBLIC}
    assert ask(guarded, "ada", "applications/private/jobs?doAs=vera").text == 'user "vera" is not authorized'


@pytest.mark.parametrize("user", ["vera", "alan"])
def test_others_can_name_only_themselves_with_do_as(guarded: Server, user: str) -> None:
    reply = ask(guarded, user, "applications/admins/jobs?doAs=olga")
    assert (reply.status, reply.text) == (403, f"User {user} is not allowed to impersonate others.")
    assert ask(guarded, user, f"applications?doAs={user}").status == 200
    assert ask(guarded, None, "applications?doAs=ada").status == 401


def test_do_as_means_nothing_to_a_server_without_identities(samples: Server) -> None:
    assert samples.json("applications?doAs=anybody") == samples.json("applications")


def test_each_attempt_has_its_own_acls(serve: Serve, logs: Path) -> None:
    write_run(logs, "app", "olga", {"spark.ui.view.acls": "vera"}, attempt="1")
    write_run(logs, "app", "olga", attempt="2", delay=120_000)
    write_run(logs, "app", "mallory", delay=1)
    write_run(logs, "between", "vera", delay=60_000)
    server = serve(logs, *WITH_ACLS).wait_until_ready()
    assert ids_in(server, "ada") == ["app", "between"]
    assert ids_in(server, "vera") == ["between", "app"]
    assert [attempt["attemptId"] for attempt in ask(server, "vera", "applications/app").json()["attempts"]] == ["1"]
    for route, status in {"1/jobs": 200, "2/jobs": 403, "2": 403, "2/logs": 403, "jobs": 403}.items():
        assert ask(server, "vera", f"applications/app/{route}").status == status, route
    for user, names in ("olga", ["app_2", "app_1"]), ("mallory", ["app_None"]):
        assert zipfile.ZipFile(io.BytesIO(ask(server, user, "applications/app/logs").body)).namelist() == names


@pytest.mark.concurrent
def test_a_log_that_is_new_or_renamed_is_found_and_guarded(serve: Serve, logs: Path) -> None:
    server = serve(logs, *WITH_ACLS, "--scan-interval", "1h").wait_until_ready()
    log = write_run(logs, "app", "olga")
    assert ask(server, "stan", "applications/app/jobs").status == 403
    assert ask(server, "olga", "applications/app/replay?start=false").json()["state"] == "notStarted"
    log.rename(logs / "moved")
    assert zipfile.ZipFile(io.BytesIO(ask(server, "olga", "applications/app/logs").body)).namelist() == ["moved"]


def test_only_the_first_environment_counts_also_after_a_restart(serve: Serve, logs: Path) -> None:
    events = tiny_events()
    environment = first_event(events, "EnvironmentUpdate")
    environment["Spark Properties"]["spark.ui.view.acls"] = "vera"
    events.insert(-1, {**environment, "Spark Properties": {"spark.ui.view.acls": "*"}})
    write_log(logs / "app-tiny", events)
    for _ in range(2):
        server = serve(logs, *WITH_ACLS)
        assert [ask(server, user, "applications/app-tiny/jobs").status for user in ("vera", "stan")] == [200, 403]
        server.stop()


def test_without_acls_everybody_who_is_signed_in_sees_all(serve: Serve, logs: Path) -> None:
    write_run(logs, "app", "olga")
    server = serve(logs, *BEHIND_PROXY)
    assert [ask(server, user, "applications/app/jobs").status for user in ("stan", None)] == [200, 401]


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ((), 200),
        (("--groups-header", "X-Groups"), 403),
        (("--conf", "spark.user.groups.mapping=com.example.Ldap"), 403),
    ],
)
@pytest.mark.concurrent
def test_groups_are_the_systems_unless_they_have_another_source(
    serve: Serve, logs: Path, words: tuple[str, ...], status: int
) -> None:
    account = pwd.getpwuid(os.getuid())
    write_run(logs, "app", "olga", {"spark.ui.view.acls.groups": grp.getgrgid(account.pw_gid).gr_name})
    server = serve(logs, *BEHIND_PROXY, "--acls", *words)
    for user, expected in [(account.pw_name, status), ("no such account", 403)] * 2:
        assert ask(server, user, "applications/app/jobs").status == expected


def test_sparks_settings_turn_acls_on_and_name_the_admins(serve: Serve, logs: Path) -> None:
    write_run(logs, "app", "olga")
    settings = {"acls.enable": "true", "admin.acls": "ada, abe", "admin.acls.groups": "operators"}
    options = " ".join(f"'-Dspark.history.ui.{key}={value}'" for key, value in settings.items())
    server = serve(
        logs, *BEHIND_PROXY, "--groups-header", "X-Groups", env={**os.environ, "SPARK_HISTORY_OPTS": options}
    )
    for user, groups, status in ("abe", "", 200), ("otto", "operators", 200), ("stan", "", 403):
        assert ask(server, user, "applications/app/jobs", groups).status == status


@pytest.mark.parametrize("words", [(), (*BEHIND_PROXY, "--admins", "ada")])
def test_a_server_is_read_only_by_default(serve: Serve, words: tuple[str, ...]) -> None:
    reply = serve(SAMPLES, *words).get("applications/app-tiny/savepoint/trigger", named("ada"), "POST")
    assert reply.status == 403 and "--allow-actions" in reply.text


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://gateway.example"}, 200),
        ({"Origin": "http://history.example:18080"}, 200),
        ({"Origin": "https://gateway.example", "X-Forwarded-Host": "gateway.example"}, 200),
        ({"Sec-Fetch-Site": "same-site", "Origin": "http://history.example:18080"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Origin": "http://history.example:4040"}, 403),
        ({"Origin": "http://history.example:18080.example.com"}, 403),
        ({"Origin": "null"}, 403),
        ({"Referer": "http://example.com/http://history.example:18080/"}, 403),
    ],
)
def test_a_change_must_not_come_from_another_site(guarded: Server, headers: dict[str, str], status: int) -> None:
    given = {**named("ada"), "Host": "history.example:18080", **headers}
    assert guarded.get("applications/private/action/reindex", given, "POST").status == status
    assert guarded.get("applications/private/jobs", given).status == 200


@pytest.mark.parametrize(
    ("media_type", "body"),
    [
        ("application/x-www-form-urlencoded", b"note=caf%C3%A9+%26+more"),
        ("Application/JSON; charset=utf-8", json.dumps({"note": ["café & more"], "other": None}).encode() + b"\n"),
    ],
)
def test_parameters_may_come_in_the_body(guarded: Server, media_type: str, body: bytes) -> None:
    reply = guarded.get(TRIGGER, {**named("ada"), "Content-Type": media_type}, "POST", body)
    assert reply.json()["note"] == "café & more"


@pytest.mark.parametrize(
    ("media_type", "body", "status"),
    [
        ("text/plain", b"note=a", 415),
        ("application/json", b'{"note":', 400),
        ("application/json", b'["note"]', 400),
        ("application/json", b'{"note":{"a":1}}', 400),
        ("application/json", b'{"note":"a"} {}', 400),
    ],
)
def test_a_body_that_cannot_be_read_is_refused(guarded: Server, media_type: str, body: bytes, status: int) -> None:
    assert guarded.get(TRIGGER, {**named("ada"), "Content-Type": media_type}, "POST", body).status == status


def test_changes_and_attempts_at_them_are_logged(guarded: Server) -> None:
    start = len(guarded.log())
    guarded.get(f"{TRIGGER}?note=a%0Ab", named("ada"), "POST")
    guarded.get(f"{TRIGGER}?note=a&access_token=SECRET", named("ada"), "POST")
    guarded.get(f"{TRIGGER}?doAs=vera", named("ada"), "POST")
    guarded.get(TRIGGER, method="POST")
    assert re.findall(r"info: action (.*)", guarded.log()[start:]) == [
        f"by ada from 127.0.0.1 answered 200: POST /api/v1/{TRIGGER}?note=a%0Ab",
        f"by ada from 127.0.0.1 answered 400: POST /api/v1/{TRIGGER}?note=a",
        f"by ada as vera from 127.0.0.1 answered 403: POST /api/v1/{TRIGGER}?doAs=vera",
        f"by nobody from 127.0.0.1 answered 401: POST /api/v1/{TRIGGER}",
    ]
