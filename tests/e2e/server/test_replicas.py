"""Two servers as the Helm chart sets them up: one data directory and one shared store, but a store directory each."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import pytest

from tests.harness.acting import User, admin_of
from tests.harness.runs import NO_SCANS, QUICK_SCANS, put_run, put_runs
from tests.harness.support import Serve, wait_until
from tests.harness.webhdfs import StandIn, thrown
from tests.harness.webhooks import Receiver

Replica = Callable[..., User]


@pytest.fixture
def replica(serve: Serve, logs: Path, tmp_path: Path) -> Replica:
    """replica("name", "--option", ...) gives an admin of a server that has ended its first scan."""
    shared = ("--data", tmp_path / "state", "--shared-store", tmp_path / "shared", "--acls")
    return lambda name, *words: admin_of(serve, logs, *shared, "--store", tmp_path / name, *words)


def fed(user: User, **query: object) -> list[tuple[str, str | None]]:
    return [(item["id"], item.get("run", {}).get("outcome")) for item in user.json("feed", **query)["items"]]


@pytest.mark.concurrent
def test_the_feed_has_each_run_once_at_the_same_offset_on_both(replica: Replica, logs: Path) -> None:
    first, second = replica("a", *QUICK_SCANS), replica("b", *QUICK_SCANS)
    ids = put_runs(logs, 30)
    wait_until(lambda: len(first.listed()) == len(second.listed()) == len(fed(first)) == 30)
    read, after = [], {}
    for user in [first, second] * 4:
        page = user.json("feed", limit=4, **after)
        read += [(item["offset"], item["id"]) for item in page["items"]]
        after = {"after": page["endOffset"]}
    assert sorted(app_id for _, app_id in read) == ids
    for user in first, second:
        assert [(item["offset"], item["id"]) for item in user.json("feed")["items"]] == read


def test_a_replica_that_has_not_seen_a_log_yet_does_not_skip_its_item(replica: Replica, logs: Path) -> None:
    quick, slow = replica("a", *QUICK_SCANS), replica("b", *NO_SCANS)
    put_run(logs, "app-1")
    wait_until(lambda: fed(quick))
    assert fed(slow.named("ann")) == [("app-1", "succeeded")]
    deleted = put_run(logs, "app-2")
    wait_until(lambda: len(fed(quick)) == 2)
    deleted.unlink()
    assert fed(slow) == [("app-1", "succeeded"), ("app-2", None)]
    quick.server.stop()
    put_run(logs, "app-3")
    assert fed(slow)[1] == ("app-2", None) and slow.listed() == ["app-1"]  # A log that has gone costs one walk only.


def test_a_replica_that_cannot_scan_does_not_take_a_new_log_for_gone(
    serve: Serve, cluster: StandIn, logs: Path, tmp_path: Path
) -> None:
    behind = admin_of(serve, cluster.url, "--data", tmp_path / "state", "--acls", *NO_SCANS).named("ann")
    put_run(logs, "app-1")
    ahead = admin_of(serve, cluster.url, "--data", tmp_path / "state", "--store", tmp_path / "ahead", *NO_SCANS)
    wait_until(lambda: fed(ahead))
    cluster.name_node.rule = lambda _: thrown(403, "AccessControlException")
    assert behind.ask("GET", "feed").status == 503
    cluster.name_node.rule = cluster.answer_name
    assert fed(behind) == [("app-1", "succeeded")]


@pytest.mark.concurrent
def test_an_exit_code_that_one_is_told_holds_on_both_and_is_alerted_once(
    replica: Replica, logs: Path, tmp_path: Path
) -> None:
    def has(user: User, name: str, value: int) -> bool:
        return f'\nafterglow_webhook_{name}{{webhook="all"}} {value}\n' in user.ask("GET", "/metrics").text

    def report(user: User, app_id: str) -> None:
        user.json(f"applications/{app_id}/action/report", "POST", exitCode=137)
        assert receiver.wait_for("all", app_id).alert["run"]["basis"] == "exitReport"

    with Receiver() as receiver:
        words = (*QUICK_SCANS, "--webhooks", receiver.configure(tmp_path / "hooks", all={}))
        first = replica("a", *words)
        wait_until(lambda: has(first, "sender", 1))
        second = replica("b", *words)
        for app_id in "app-1", "app-2":
            put_run(logs, app_id, name=app_id)
        report(second, "app-2")
        wait_until(lambda: sorted(fed(first)) == [("app-1", "succeeded"), ("app-2", "failed")])
        assert dict(fed(second))["app-2"] == "failed"
        wait_until(lambda: has(first, "delivered_total", 1) and has(first, "waiting_runs", 0))
        assert has(second, "sender", 0)
        first.server.stop()
        report(replica("c", *words), "app-1")  # The first has judged this run already, and found nothing.
        assert receiver.runs("all") == ["app-2", "app-1"]
