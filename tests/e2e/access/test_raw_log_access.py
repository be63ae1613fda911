"""The log itself is not masked, so with identities on only its owner and admins get it."""

from __future__ import annotations

import grp
import os
import pwd
from pathlib import Path

import pytest

from tests.harness.acting import admin_of, unzipped
from tests.harness.guarded import BEHIND_PROXY, ask, write_run
from tests.harness.support import Serve, Server

ACLS = {"spark.ui.view.acls": "*", "spark.admin.acls": "alan", "spark.admin.acls.groups": "leads"}
IDENTITIES = (*BEHIND_PROXY, "--groups-header", "X-Groups", "--admins", "ada", "--admin-groups", "operators")
WITH_AND_WITHOUT_ACLS = pytest.mark.parametrize("acls", [(), ("--acls",)], ids=["without ACLs", "with ACLs"])


def files_for(server: Server, user: str, route: str, groups: str = "") -> set[str] | None:
    """None if the download is refused. The list of actions must agree."""
    reply = ask(server, user, f"applications/{route}", groups)
    actions = ask(server, user, f"applications/{route.replace('logs', 'action/list')}", groups).json()
    assert ("download" in [action["id"] for action in actions]) == (reply.status == 200)
    if reply.status == 200:
        return set(unzipped(reply.body))
    assert reply.status == 403 and "only its owner and admins" in reply.text
    return None


@WITH_AND_WITHOUT_ACLS
def test_a_viewer_gets_the_pages_but_not_the_log(serve: Serve, logs: Path, acls: tuple[str, ...]) -> None:
    write_run(logs, "app", "olga", ACLS, attempt="1")
    server = serve(logs, *IDENTITIES, *acls)
    for route in "app/logs", "app/1/logs":
        assert files_for(server, "vera", route) is None
        assert server.get(f"applications/{route}", {"X-User": "vera"}, "HEAD").status == 403
        for user, groups in ("olga", ""), ("alan", ""), ("lea", "leads"), ("ada", ""), ("otto", "operators"):
            assert files_for(server, user, route, groups) == {"app_1"}, user
    assert ask(server, "vera", "applications/app/1/jobs").status == 200
    assert [ask(server, "vera", f"applications/{route}").status for route in ("other/logs", "app/2/logs")] == [404, 404]


@WITH_AND_WITHOUT_ACLS
def test_all_attempts_are_only_the_callers_own(serve: Serve, logs: Path, acls: tuple[str, ...]) -> None:
    write_run(logs, "app", "olga", ACLS, attempt="1")
    write_run(logs, "app", "mallory", ACLS, attempt="2", delay=60_000)
    server = serve(logs, *IDENTITIES, *acls).wait_until_ready()
    assert files_for(server, "olga", "app/logs") == {"app_1"}
    assert files_for(server, "mallory", "app/logs") == {"app_2"}
    assert files_for(server, "mallory", "app/1/logs") is None
    assert files_for(server, "ada", "app/logs") == {"app_1", "app_2"}


def test_an_admin_who_acts_as_another_gets_what_that_user_would(serve: Serve, logs: Path) -> None:
    write_run(logs, "app", "olga")
    server = serve(logs, *IDENTITIES)
    assert files_for(server, "ada", "app/logs?doAs=vera") is None
    assert files_for(server, "ada", "app/logs?doAs=olga") == {"app_None"}
    assert ask(server, "vera", "applications/app/logs?doAs=olga").status == 403


def test_the_systems_groups_count_without_acls(serve: Serve, logs: Path) -> None:
    me = pwd.getpwuid(os.getuid())
    write_run(logs, "app", "olga", {"spark.admin.acls.groups": grp.getgrgid(me.pw_gid).gr_name})
    server = serve(logs, *BEHIND_PROXY)
    assert files_for(server, me.pw_name, "app/logs") == {"app_None"}
    assert files_for(server, "vera", "app/logs") is None


def test_a_restored_savepoint_is_guarded_as_its_log_was(serve: Serve, logs: Path) -> None:
    log = write_run(logs, "app", "olga")
    admin = admin_of(serve, logs, "--scan-interval", "50ms")
    admin.savepoint("trigger", "app")
    log.unlink()
    admin.sees_it_go("app")
    admin.savepoint("restore", "app")
    assert files_for(admin.server, "vera", "app/logs") is None
    assert files_for(admin.server, "olga", "app/logs") == {"app_None"}
