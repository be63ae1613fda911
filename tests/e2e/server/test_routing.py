"""Paths and query parameters."""

from __future__ import annotations

import re
from pathlib import Path
from urllib.parse import quote

import pytest

from tests.harness.support import Serve, Server, first_event, tiny_events, wait_until, write_log

TINY = "applications/app-tiny"
STAGE = f"{TINY}/stages/0/0"


@pytest.mark.parametrize("route", ["version", "applications", TINY, f"{TINY}/jobs", f"{TINY}/jobs/0"])
def test_a_trailing_slash_changes_nothing(samples: Server, route: str) -> None:
    assert samples.json(f"{route}/?unknown=1") == samples.json(route)


@pytest.mark.parametrize(
    ("route", "text"),
    [
        ("applications/app-absent/jobs", "no such app: app-absent"),
        (f"{TINY}/7/jobs", "no such app: app-tiny/7"),
        (f"{TINY}/jobz", "unknown app app-tiny, attempt jobz"),
        (f"{TINY}/JOBS", "unknown app app-tiny, attempt JOBS"),
        (f"{TINY}/streaming/batches/3/operations", "no streaming listener attached to Tiny"),
        ("applications/app-absent/streaming/statistics", "no such app: app-absent"),
        ("applications/%3Cb%3E%FF/jobs", "no such app: <b>\ufffd"),
    ],
)
def test_what_is_unknown_gets_sparks_text(samples: Server, route: str, text: str) -> None:
    reply = samples.get(route)
    assert (reply.status, reply.text) == (404, text)


@pytest.mark.parametrize(
    "path",
    [
        f"/api/v1/{TINY}/1/jobz",
        f"/api/v1/{TINY}/jobs/first",
        f"/api/v1/{TINY}/jobs/-1",
        f"/api/v1/{TINY}/jobs/99999999999999999999",
        f"/api/v1/{TINY}//jobs",
        f"/api/v1/{TINY}/../../version",
        "/api/v1/applications%2Fapp-tiny",
        "/api/v1/" + "applications/" * 70,
        "/api/v1/",
        "/api/v2/version",
        "/elsewhere",
    ],
)
def test_a_path_without_a_route_is_its_own_404(samples: Server, path: str) -> None:
    reply = samples.get(f"{path}?a=1")
    assert (reply.status, reply.text) == (404, path)


def test_a_nul_in_the_path_is_refused(samples: Server) -> None:
    assert samples.get(f"{TINY}%00x/jobs").status == 400


def test_ids_may_hold_any_character(serve: Serve, logs: Path) -> None:
    app_id, attempt_id = "a/b c+d%20?é", "x/y"
    write_log(logs / "odd", tiny_events(app_id, attempt_id))
    server = serve(logs).wait_until_listed(app_id)
    base = f"applications/{quote(app_id, safe='+')}"
    assert server.json(base)["id"] == app_id
    assert server.json(f"{base}/x%2fy")["attemptId"] == attempt_id
    assert server.json(f"{base}/x%2Fy/%6Aobs/0")["jobId"] == 0


def test_an_application_with_attempts_needs_one_in_the_path(serve: Serve, logs: Path) -> None:
    write_log(logs / "first", tiny_events("app-twice", "1"))
    server = serve(logs).wait_until_listed("app-twice")
    assert server.json("applications/app-twice/1/jobs")
    assert server.get("applications/app-twice/jobs").text == "no such app: app-twice"


@pytest.mark.parametrize(
    ("query", "same_as"),
    [
        ("length=&offset&&=&sortBy=", ""),
        ("colour=%zz&Length=1", ""),
        ("%6Cength=%31", "length=1"),
        ("length=1&length=2", "length=1"),
        ("sortBy=decreasing_runtime", "sortBy=-runtime"),
        ("status=failed&status=SuCCess", "status=success"),
        ("offset=1&length=2147483647", "offset=1"),
    ],
)
def test_queries_are_read_as_spark_reads_them(samples: Server, query: str, same_as: str) -> None:
    expected = samples.json(f"{STAGE}/taskList?{same_as}")
    assert expected
    assert samples.json(f"{STAGE}/taskList?{query}") == expected


@pytest.mark.parametrize(("value", "has_tasks"), [("TRUE", True), ("", True), ("false", False), ("1", False)])
def test_a_flag_is_true_only_if_it_says_so(samples: Server, value: str, has_tasks: bool) -> None:
    assert ("tasks" in samples.json(f"{STAGE}?details={value}")) == has_tasks


def test_quantiles_are_java_doubles_and_come_back_sorted(samples: Server) -> None:
    assert samples.json(f"{STAGE}/taskSummary?quantiles=1,+.5d%20,25e-2,0.5,,")["quantiles"] == [0.25, 0.5, 0.5, 1]


@pytest.mark.parametrize("item", ["half", "NaN", "-0.1", "Infinity", "1e999", "", "0.5x", "d"])
def test_a_bad_quantile_gets_sparks_text(samples: Server, item: str) -> None:
    reply = samples.get(f"{STAGE}/taskSummary?quantiles=0.1,{item},0.9")
    assert (reply.status, reply.text) == (400, f'Bad value for parameter "quantiles".  Expected a double, got "{item}"')


@pytest.mark.parametrize(
    ("route", "name"),
    [
        (f"{STAGE}/taskList?offset=-1", "offset"),
        (f"{STAGE}/taskList?length=ten", "length"),
        (f"{STAGE}/taskList?length=1%00", "length"),
        (f"{STAGE}/taskList?length=99999999999999999999", "length"),
        (f"{STAGE}/taskList?sortBy=colour", "sortBy"),
        (f"{TINY}/jobs?status=failed&status=nope", "status"),
        (f"{STAGE}/taskTable?start=0&length=1&numTasks=2", "columnNameToSort"),
        ("applications?limit=1.5", "limit"),
    ],
)
def test_a_bad_parameter_is_named(samples: Server, route: str, name: str) -> None:
    reply = samples.get(route)
    assert reply.status == 400
    assert f'parameter "{name}"' in reply.text


def test_a_bad_choice_lists_the_good_ones(samples: Server) -> None:
    assert "succeeded" in samples.get(f"{TINY}/jobs?status=nope").text.lower()


def test_a_bad_parameter_starts_no_replay(serve: Serve, logs: Path, store: Path) -> None:
    write_log(logs / "app-tiny", tiny_events())
    server = serve(logs).wait_until_listed("app-tiny")
    assert server.get(f"{TINY}/jobs?status=nope").status == 400
    assert not list(store.rglob("*.sst"))
    assert server.json(f"{TINY}/jobs")
    assert list(store.rglob("*.sst"))


def test_the_diagnosis_and_all_tasks_are_of_the_newest_attempt_unless_one_is_named(serve: Serve, logs: Path) -> None:
    newer = [event for event in tiny_events("app-twice", "2") if "Task Info" not in event]
    first_event(newer, "ApplicationStart")["Timestamp"] += 1
    write_log(logs / "first", tiny_events("app-twice", "1"))
    write_log(logs / "second", newer)
    server = serve(logs)
    wait_until(lambda: len(server.json("applications/app-twice")["attempts"]) == 2)
    for route in "diagnosis", "diagnosis/text", "tasks":
        plain, first, second = (server.get(f"applications/app-twice/{part}{route}") for part in ("", "1/", "2/"))
        assert plain.status == 200
        assert plain.body == second.body != first.body
    assert server.get("applications/app-absent/diagnosis").text == "no such app: app-absent"


@pytest.mark.parametrize(
    ("route", "start"),
    [
        ("search?outcom=failed", 'Unknown parameter "outcom"; did you mean outcome?  This route takes text, '),
        ("search?outcom=", 'Unknown parameter "outcom"; did you mean outcome?'),
        (f"{TINY}/jobs/summaries?sortby=id", 'Unknown parameter "sortby"; did you mean sortBy?'),
        (f"{TINY}/tasks?fromat=csv", 'Unknown parameter "fromat"; did you mean format?'),
        ("feed?length=5&format=csv", 'Unknown parameter "length".  This route takes after, limit, format, list, '),
        (f"{TINY}/diagnosis/text?format=csv", 'Unknown parameter "format".  This route takes none.'),
    ],
)
def test_an_unknown_parameter_of_our_own_route_is_refused(samples: Server, route: str, start: str) -> None:
    reply = samples.get(route)
    assert reply.status == 400 and reply.text.startswith(start)


def test_only_sparks_routes_ignore_unknown_parameters(samples: Server) -> None:
    routes = re.findall(r"^  /(\S+):\n    get:", samples.get("openapi.yaml").text, re.MULTILINE)
    lenient = {
        re.sub(r"applications/{appId}/?", "", route).partition("/")[0]
        for route in routes
        if "{attemptId}" not in route
        and "Unknown parameter" not in samples.get(re.sub(r"{\w+}", "0", route) + "?nonsense=1").text
    }
    assert lenient == {
        *("", "version", "applications", "logs", "jobs", "stages", "executors", "allexecutors", "threads"),
        *("allmiscellaneousprocess", "storage", "environment", "streaming", "sql"),
    }


@pytest.mark.parametrize("extra", ["doAs=ann", "user.name=ann", "length=-1"])
def test_what_gateways_and_exporting_clients_always_add_is_accepted(samples: Server, extra: str) -> None:
    assert samples.get(f"{TINY}/pools?format=csv&{extra}").text == samples.get(f"{TINY}/pools?format=csv").text
