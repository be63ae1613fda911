"""What the tests of access share: logs with ACLs, and a server behind a make-believe proxy."""

from __future__ import annotations

from pathlib import Path

from tests.harness.support import Reply, Server, first_event, tiny_events, write_log

BEHIND_PROXY = ("--user-header", "X-User", "--trusted-proxy", "127.0.0.1")
WITH_ACLS = (*BEHIND_PROXY, "--groups-header", "X-Groups", "--acls", "--admins", "ada", "--admin-groups", "operators")


def write_run(
    logs: Path, app_id: str, user: str, acls: dict[str, str] | None = None, attempt: str | None = None, delay: int = 0
) -> Path:
    """The smallest sample as a run of this user's, with these settings, and `delay` milliseconds later."""
    events = tiny_events(app_id, attempt)
    first_event(events, "ApplicationStart")["User"] = user
    first_event(events, "EnvironmentUpdate")["Spark Properties"].update(acls or {})
    for name in "ApplicationStart", "ApplicationEnd":
        first_event(events, name)["Timestamp"] += delay
    return write_log(logs / f"{app_id}_{attempt}", events)


def named(user: str | None, groups: str = "") -> dict[str, str]:
    return {} if user is None else {"X-User": user, "X-Groups": groups}


def ask(server: Server, user: str | None, route: str, groups: str = "") -> Reply:
    return server.get(route, named(user, groups))
