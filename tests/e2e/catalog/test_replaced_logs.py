"""A log that another user's log with the same id replaces between two scans."""

from __future__ import annotations

import contextlib
import http.client
import io
import os
import random
import zipfile
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.harness.guarded import WITH_ACLS, ask, named, write_run
from tests.harness.runs import NO_SCANS, QUICK_SCANS, append, job_events, put, reindex, replays
from tests.harness.support import Serve, first_event, log_bytes, tiny_events, wait_until

ROUTES = (
    "applications/app/environment",
    "applications/app/diagnosis",
    "compare?before=app&after=other",
    "compare?before=other&after=app",
)
MARK = {"spark.team": "of-the-new-owner"}


def replace_unnoticed(log: Path, write: Callable[[], object]) -> None:
    """With the same size and time, so that no scan sees a change."""
    before = log.stat()
    write()
    os.utime(log, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert log.stat().st_size == before.st_size


@pytest.mark.parametrize("route", [*ROUTES, "applications/app/logs"])
def test_the_old_owner_is_refused_and_the_new_one_admitted(serve: Serve, logs: Path, route: str) -> None:
    write_run(logs, "app", "olga")
    write_run(logs, "other", "olga", {"spark.ui.view.acls": "nina"})
    server = serve(logs, *WITH_ACLS, *NO_SCANS).wait_until_ready()
    write_run(logs, "app", "nina", MARK)
    assert ask(server, "olga", route).status == 403
    assert ask(server, "nina", route).status == 200


def test_a_viewer_whom_the_new_log_drops_is_refused(serve: Serve, logs: Path) -> None:
    write_run(logs, "app", "olga", {"spark.ui.view.acls": "vera"})
    server = serve(logs, *WITH_ACLS, *NO_SCANS).wait_until_ready()
    write_run(logs, "app", "olga")
    assert ask(server, "vera", ROUTES[0]).status == 403


@pytest.mark.parametrize("origin", ["built now", "on disk", "shared"])
@pytest.mark.parametrize("route", ROUTES)
def test_a_store_is_guarded_by_its_own_head(
    serve: Serve, logs: Path, store: Path, tmp_path: Path, origin: str, route: str
) -> None:
    log = write_run(logs, "app", "olga")
    write_run(logs, "other", "olga")
    sharing = ("--shared-store", tmp_path / "shared")
    server = serve(logs, *WITH_ACLS, *NO_SCANS, *sharing).wait_until_ready()
    replace_unnoticed(log, lambda: write_run(logs, "app", "nina"))
    if origin == "on disk":
        reindex(logs, store)
    elif origin == "shared":
        reindex(logs, tmp_path / "elsewhere", *sharing)
    reply = ask(server, "olga", route)
    assert reply.status in (403, 404), reply.text
    assert (f"replayed {log}" in server.log()) == (origin == "built now")
    wait_until(lambda: ask(server, "nina", ROUTES[0]).status == 200, "the listing to take the store's head")


def test_a_running_log_is_not_continued_by_anothers(serve: Serve, logs: Path) -> None:
    """The two logs agree in their first and last 2 KiB, by which a replay tells that its log has only grown."""

    def running(user: str, team: str) -> bytes:
        events = tiny_events("app")[:-1]
        first_event(events, "ApplicationStart")["User"] = user
        first_event(events, "EnvironmentUpdate")["Classpath Entries"] = {"padding": "x" * 4096, "team": team}
        return log_bytes(events)

    log = put(logs / "app.inprogress", running("olga", "old-team"))
    server = serve(logs, *WITH_ACLS, *QUICK_SCANS).wait_until_ready()
    assert "old-team" in ask(server, "olga", ROUTES[0]).text
    put(log, running("nina", "new-team") + log_bytes(job_events(9, 1)))
    wait_until(lambda: ask(server, "olga", ROUTES[0]).status == 403)
    assert "new-team" in ask(server, "nina", ROUTES[0]).text
    assert replays(server) == 2


def test_a_download_is_guarded_by_the_head_of_its_file(serve: Serve, logs: Path) -> None:
    log = write_run(logs, "app", "olga")
    server = serve(logs, *WITH_ACLS, *NO_SCANS).wait_until_ready()
    replace_unnoticed(log, lambda: write_run(logs, "app", "nina"))
    reply = ask(server, "olga", "applications/app/logs")
    assert (reply.status, "has been replaced" in reply.text) == (409, True)


@pytest.mark.parametrize("user", ["olga", "nina"])
def test_a_slow_download_goes_on_only_into_a_log_with_the_same_head(serve: Serve, logs: Path, user: str) -> None:
    write_run(logs, "app", "olga", attempt="1")
    append(write_run(logs, "app", "olga", attempt="2", delay=1000), random.Random(1).randbytes(24 << 20))
    server = serve(logs, *WITH_ACLS, *NO_SCANS).wait_until_ready()
    with contextlib.closing(server.connect()) as connection:
        connection.request("GET", "/api/v1/applications/app/logs", headers=named("olga"))
        response = connection.getresponse()
        write_run(logs, "app", user, MARK, attempt="1")
        if user == "olga":
            assert zipfile.ZipFile(io.BytesIO(response.read())).namelist() == ["app_2", "app_1"]
        else:
            with pytest.raises(http.client.IncompleteRead):
                response.read()
