"""WebHDFS against a stand-in, for what the cluster of test_hdfs.py lacks: batches, standbys, gateways and faults."""

from __future__ import annotations

import contextlib
import itertools
import json
import shutil
from pathlib import Path

import pytest

from tests.harness.acting import admin_of
from tests.harness.daemons import query_of
from tests.harness.proxy import Answer, Cut, Request, Silence
from tests.harness.remote_checks import ODD_NAMES, check_savepoints, large_log, refusal
from tests.harness.runs import QUICK_SCANS, job_count, put, put_run, put_runs, scanned
from tests.harness.services import reserve_port
from tests.harness.support import SAMPLES, Serve, Server, run, wait_until
from tests.harness.webhdfs import BATCH, StandIn, answer_of, operation_of, server_of, thrown


def test_a_listing_goes_through_its_batches_and_a_scan_reads_nothing(
    serve: Serve, cluster: StandIn, logs: Path
) -> None:
    apps = put_runs(logs, BATCH - 1)
    for number, name in enumerate(ODD_NAMES * 2):
        apps.append(f"odd-{number}")
        put_run(logs, apps[-1], file=f"{name}{number}")
    apps.append("app-crashed")
    put_run(logs, apps[-1], file="app-crashed.inprogress", duration=None, age=100_000)
    server = scanned(serve(cluster.url, *QUICK_SCANS))
    assert sorted(server.listed()) == sorted(apps)
    cluster.name_node.requests.clear()
    wait_until(lambda: len(cluster.name_node.requests) > 20, "further scans")
    assert "OPEN" not in {operation_of(request) for request in cluster.name_node.requests}
    assert [job_count(server, app) for app in apps] == [1] * len(apps)


def test_a_savepoint_keeps_a_log(serve: Serve, samples: Server, cluster: StandIn, logs: Path, tmp_path: Path) -> None:
    shutil.copytree(SAMPLES, logs, dirs_exist_ok=True)
    check_savepoints(serve, samples, cluster.url, tmp_path / "saved")


def test_restoring_beside_the_log_asks_nothing_about_it(serve: Serve, cluster: StandIn, logs: Path) -> None:
    """The listing is locked meanwhile, so an outage would hold up every other application."""
    put_run(logs, "app-1")
    admin = admin_of(serve, cluster.url)
    admin.savepoint("trigger", "app-1")
    cluster.name_node.requests.clear()
    admin.savepoint("restore", "app-1")
    assert [request.target for request in cluster.name_node.requests if "app-1" in request.target] == []
    assert "WARN" not in admin.server.log().upper()


def test_a_download_meets_an_outage_once_whoever_asks(serve: Serve, cluster: StandIn, logs: Path) -> None:
    put_run(logs, "app-1")
    admin = admin_of(serve, cluster.url, "--acls")
    owner = admin.named(admin.json("applications/app-1")["attempts"][0]["sparkUser"])
    cluster.name_node.rule = lambda request: thrown(403, "AccessControlException")
    for user in admin, owner:
        cluster.name_node.requests.clear()
        assert user.ask("GET", "applications/app-1/logs").status == 503
        assert sum("app-1" in request.target for request in cluster.name_node.requests) == 1


def test_an_outage_never_answers_with_another_log_of_the_same_id(serve: Serve, cluster: StandIn, logs: Path) -> None:
    put_run(logs, "app-1", user="ann", age=100)
    ann = admin_of(serve, cluster.url, "--acls", *QUICK_SCANS).named("ann")
    eve = ann.named("eve")
    assert ann.job_count("app-1") == 1
    put_run(logs, "app-1", file="newer", user="eve", jobs=[])
    wait_until(eve.listed, "the newer log to be listed")
    cluster.name_node.rule = lambda request: thrown(403, "AccessControlException")
    assert [eve.ask("GET", "applications/app-1/jobs").status for _ in range(2)] == [503, 503]
    cluster.name_node.rule = cluster.answer_name
    assert eve.job_count("app-1") == 0


def test_a_command_fails_if_the_storage_does(cluster: StandIn) -> None:
    cluster.name_node.rule = lambda request: thrown(403, "AccessControlException")
    assert "Covers" not in refusal("fleet", cluster.url)
    complaint = refusal("diagnose", f"{cluster.url}app-1")
    assert (complaint.count(f"{cluster.url}app-1"), "AccessControlException" in complaint) == (1, True)


def test_in_an_outage_an_unknown_id_may_exist_and_a_savepoint_restores(
    serve: Serve, cluster: StandIn, logs: Path
) -> None:
    log = put_run(logs, "app-1")
    admin = admin_of(serve, cluster.url, *QUICK_SCANS)
    admin.savepoint("trigger", "app-1")
    log.unlink()
    admin.sees_it_go("app-1")
    routes = "applications/app-1", "applications/app-1/jobs", "applications/app-1/logs"
    assert {admin.ask("GET", route).status for route in routes} == {404}
    cluster.name_node.rule = lambda request: thrown(403, "AccessControlException")
    assert {admin.ask("GET", route).status for route in routes} == {503}
    assert len(admin.savepoint("list", "app-1")) == 1
    admin.savepoint("restore", "app-1")
    assert (admin.job_count("app-1"), admin.ask("GET", "applications/app-1/jobs/7").status) == (1, 404)


def test_a_directory_is_not_up_before_it_has_answered(serve: Serve, cluster: StandIn) -> None:
    cluster.name_node.rule = lambda request: Silence()
    health = serve(cluster.url).json("/healthz")
    assert (health["status"], health["logDirectories"][0]["up"]) == ("starting", False)


def test_two_logs_of_one_attempt_are_reported(serve: Serve, cluster: StandIn, logs: Path) -> None:
    put_run(logs, "app-1", file="older", age=100)
    put_run(logs, "app-1", file="newer")
    assert f"serving {cluster.url}newer, and not {cluster.url}older" in scanned(serve(cluster.url)).log()


def test_the_user_is_sent(cluster: StandIn, logs: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    put_run(logs, "app-1")
    monkeypatch.setenv("HADOOP_USER_NAME", "ann&doas=root")
    assert cluster.jobs() == 1
    assert {query_of(request)["user.name"] for request in cluster.name_node.requests} == {"ann&doas=root"}


def test_a_name_service_finds_its_active_name_node(serve: Serve, cluster: StandIn, logs: Path) -> None:
    def standby(_: Request) -> Answer:
        return thrown(403, "StandbyException", "Operation category READ is not supported in state standby")

    put_run(logs, "app-1")
    with contextlib.closing(server_of(standby)) as other:
        ports = {"dead": reserve_port(), "other": other.port, "first": cluster.name_node.port}
        settings = [
            f"--conf=dfs.namenode.http-address.localhost.{name}=127.0.0.1:{port}" for name, port in ports.items()
        ]
        settings.append("--conf=spark.hadoop.dfs.ha.namenodes.localhost=dead, other,first")
        server = serve("webhdfs://localhost/", *settings, *QUICK_SCANS)
        assert job_count(server, "app-1") == 1
        assert len(other.requests) <= 2  # the active one is remembered
        other.rule, cluster.name_node.rule = cluster.answer_name, standby
        put_run(logs, "app-2")
        assert job_count(server, "app-2") == 1
        assert "WARN" not in server.log().upper()
        server.stop()
    complaint = refusal("reindex", "webhdfs://localhost/", *settings[1:], status=2)
    assert "the name service localhost needs dfs.namenode.http-address.localhost.dead" in complaint


def test_a_broken_read_goes_on_where_it_was_at_another_data_node(cluster: StandIn, logs: Path) -> None:
    def starting(request: Request) -> Answer:
        turn = next(turns)
        if turn < 2:
            return thrown(403, "RetriableException", "NameNode still not started") if turn else Answer(503)
        return cluster.answer_name(request)

    turns = itertools.count()
    put(logs / "app-1", large_log("app-1"))
    cluster.name_node.rule, cluster.data_node.rule = starting, lambda _: Cut(100_000)
    assert cluster.jobs() == 3
    offsets = [int(query_of(request)["offset"]) for request in cluster.data_node.requests]
    assert any(offset - 100_000 in offsets for offset in offsets)
    assert "127.0.0.1" in {query_of(request).get("excludedatanodes") for request in cluster.name_node.requests}


def test_a_gateway_may_send_the_bytes_itself(cluster: StandIn, logs: Path) -> None:
    put(logs / "app-1", large_log("app-1"))
    cluster.name_node.rule = lambda request: (
        cluster.answer_data if operation_of(request) == "OPEN" else cluster.answer_name
    )(request)
    assert (cluster.jobs(), cluster.data_node.requests) == (3, [])


def test_a_gateway_that_hides_the_range_is_not_asked_past_the_known_length(cluster: StandIn, logs: Path) -> None:
    def hiding(request: Request) -> Answer:
        if operation_of(request) != "OPEN":
            return cluster.answer_name(request)
        if int(query_of(request).get("offset", 0)) >= size:
            return thrown(403, "IOException", f"Offset={size} out of the range [0, {size})")
        hidden.append(request)
        return Answer(307, headers=(("Location", f"{cluster.data_node.url}/data?_={len(hidden) - 1}"),))

    hidden: list[Request] = []
    size = put_run(logs, "app-1", file="app-1.inprogress", duration=None).stat().st_size
    cluster.name_node.rule = hiding
    cluster.disk.rule = lambda request: cluster.answer_data(hidden[int(query_of(request)["_"])])
    assert json.loads(run("get", f"{cluster.url}app-1.inprogress", "replay").stdout)["report"]["bytesTotal"] == size


def test_an_expired_delegation_token_is_replaced_and_never_shown(
    cluster: StandIn, logs: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def secured(request: Request) -> Answer:
        if operation_of(request) == "GETDELEGATIONTOKEN":
            return answer_of({"Token": {"urlString": f"hunter{next(numbers)}"}})
        if "delegation" not in query_of(request):
            return Answer(401, headers=(("WWW-Authenticate", "Negotiate"),))
        if query_of(request)["delegation"] == "hunter0" and operation_of(request) == "OPEN":
            return thrown(403, "InvalidToken", "token is expired")
        return cluster.answer_name(request)

    numbers = itertools.count()
    monkeypatch.setenv("KRB5_CONFIG", str(put(tmp_path / "krb5.conf", b"")))
    monkeypatch.setenv("KRB5CCNAME", f"FILE:{tmp_path}/no-tickets")
    put_run(logs, "app-1")
    cluster.name_node.rule = secured
    assert cluster.jobs() == 1
    assert {query_of(request)["delegation"] for request in cluster.data_node.requests} == {"hunter1"}
    cluster.data_node.rule = lambda request: thrown(400, "IllegalArgumentException", f"bad {request.target}")
    said = refusal("get", f"{cluster.url}app-1", "jobs")
    assert ("IllegalArgumentException: bad /webhdfs" in said, "hunter" in said) == (True, False)


def test_a_token_is_got_once_a_missing_ticket_has_come(
    serve: Serve, cluster: StandIn, logs: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    def admitting(request: Request) -> Answer:
        if operation_of(request) == "GETDELEGATIONTOKEN":
            return answer_of({"Token": {"urlString": "hunter"}})
        return cluster.answer_name(request)

    def refusing(request: Request) -> Answer:
        """The ticket comes between two requests: after the refusal of one, of its token, and of its second try."""
        if len(cluster.name_node.requests) == 3:
            cluster.name_node.rule = admitting
        return Answer(401, headers=(("WWW-Authenticate", "Negotiate"),))

    monkeypatch.setenv("KRB5_CONFIG", str(put(tmp_path / "krb5.conf", b"")))
    monkeypatch.setenv("KRB5CCNAME", f"FILE:{tmp_path}/no-tickets")
    put_run(logs, "app-1")
    cluster.name_node.rule = refusing
    server = serve(cluster.url, *QUICK_SCANS).wait_until_listed("app-1")
    assert "wants Kerberos" in server.log()
    assert {query_of(request).get("delegation") for request in cluster.data_node.requests} == {"hunter"}


def test_an_outage_keeps_the_listing_and_the_stores(serve: Serve, cluster: StandIn, logs: Path) -> None:
    put_run(logs, "app-1")
    server = serve(cluster.url, *QUICK_SCANS)
    assert job_count(server, "app-1") == 1
    cluster.name_node.rule = lambda _: Answer(404, b"<html>a proxy's page</html>")
    wait_until(
        lambda: "the status is 404, and the answer is not that of WebHDFS" in server.get("/healthz").text, "a complaint"
    )
    assert (server.listed(), job_count(server, "app-1")) == (["app-1"], 1)


@pytest.mark.parametrize(
    ("operation", "answer", "complaint"),
    [
        ("OPEN", Answer(307, headers=(("Location", "file:///app-1"),)), "redirects to a place that is not HTTP"),
        ("GETFILESTATUS", answer_of({"FileStatus": {"type": "FILE", "length": -1}}), "without a type, length or time"),
        ("LISTSTATUS_BATCH", Answer(200, b'{"DirectoryListing": {"partial'), "the answer is not that of WebHDFS"),
        (
            "LISTSTATUS_BATCH",
            answer_of(
                {"DirectoryListing": {"partialListing": {"FileStatuses": {"FileStatus": []}}, "remainingEntries": 1}}
            ),
            "gives one batch over and over",
        ),
    ],
)
def test_an_answer_that_makes_no_sense_is_refused(
    cluster: StandIn, logs: Path, operation: str, answer: Answer, complaint: str
) -> None:
    put_run(logs, "app-1")
    cluster.name_node.rule = lambda request: (
        answer if operation_of(request) == operation else cluster.answer_name(request)
    )
    assert complaint in refusal("reindex", cluster.url)
