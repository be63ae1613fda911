"""Hadoop's files, Spark 4.2's log directories, `config` and `doctor`, against the stand-in for WebHDFS."""

from __future__ import annotations

import base64
import contextlib
import os
import re
import ssl
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import OFFLINE
from tests.harness.certificates import FILES, PASSWORD
from tests.harness.daemons import query_of
from tests.harness.proxy import Answer, Proxy, Request
from tests.harness.remote_checks import refusal
from tests.harness.runs import QUICK_SCANS, job_count, put, put_run, run_events
from tests.harness.support import ROOT, Serve, run, tiny_events, wait_until, write_log
from tests.harness.webhdfs import StandIn, operation_of, thrown

DIRECTORY = "--conf=spark.history.fs.logDirectory"


def xml(settings: dict[str, object], more: str = "") -> str:
    rows = (f"<property><name> {name} </name><value>{value}</value></property>\n" for name, value in settings.items())
    start = '<configuration xmlns:xi="http://www.w3.org/2001/XInclude"><!-- Größe -->\n'
    return f"{start}{''.join(rows)}{more}</configuration>"


@pytest.fixture
def hadoop(cluster: StandIn, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    """A name service whose two name nodes are the stand-in."""
    (home := tmp_path / "hadoop").mkdir()
    monkeypatch.setenv("HADOOP_CONF_DIR", str(home))
    nodes = {
        f"dfs.namenode.http-address.localhost.{node}": "${host}:${env.NONE:-" + f"{cluster.name_node.port}}}"
        for node in "ab"
    }
    (home / "nodes.xml").write_text(xml({**nodes, "dfs.ha.namenodes.localhost": "a,b", "dfs.replication": 3}))
    (home / "hdfs-site.xml").write_text(xml({"host": "lost"}, '<xi:include href="nodes.xml"/>'))
    final = '<property name="host" value="127.0.0.1" final="true"/>'
    (home / "core-site.xml").write_text(xml({"fs.defaultFS": "hdfs://localhost"}, final))
    return home


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_setting_goes_by_the_default_file_system_and_an_operand_does_not(
    hadoop: Path, logs: Path, encoding: str
) -> None:
    file = hadoop / "core-site.xml"
    file.write_bytes(file.read_text().replace("\n", "\r\n").encode(encoding))
    put_run(logs, "app-1")
    for location in "/", "hdfs:/", "hdfs:///":
        assert "hdfs://localhost: listed 1, and read app-1" in run("doctor", f"{DIRECTORY}={location}").stdout
    assert f"{logs}: listed 1" in run("doctor", logs).stdout


def test_a_broken_file_is_named_and_stops_only_what_needs_it(hadoop: Path, logs: Path) -> None:
    (hadoop / "nodes.xml").write_text("<configuration>\n<property></configuration>")
    assert f"{hadoop}/nodes.xml:2: the XML cannot be read" in refusal("serve", f"{DIRECTORY}=/", status=2)
    assert run("get", put_run(logs, "app-1"), "jobs").returncode == 0


def test_config_says_which_settings_are_read(hadoop: Path) -> None:
    given = "fs.nonsense=1", "fs.s3a.proxy.host=localhost", "fs.s3a.delegation.token.binding=a.B", "fs.gs.auth.type=x"
    said = run("config", "hdfs:///", "s3a://bucket", *(f"--conf={setting}" for setting in given)).stdout
    read, ignored = (
        re.findall(r"^  (\S+)", part, re.M) for part in said.split("Read for storage:")[1].split("with no effect:")
    )
    assert {"fs.defaultFS", "dfs.ha.namenodes.localhost", "fs.s3a.proxy.host"} <= set(read)
    assert ignored == ["fs.nonsense", "fs.s3a.delegation.token.binding", "fs.gs.auth.type"]
    assert f"{hadoop}/core-site.xml:2" in said


@pytest.mark.usefixtures("hadoop")
def test_a_failover_outlasts_a_single_name_node_s_tries(cluster: StandIn, logs: Path) -> None:
    put_run(logs, "app-1")
    asked = cluster.name_node.requests
    cluster.name_node.rule = lambda request: (
        thrown(403, "StandbyException") if len(asked) < 14 else cluster.answer_name(request)
    )
    pause = "--conf=dfs.client.failover.sleep.max.millis=1"
    assert cluster.jobs(pause, url="hdfs:///") == 1
    asked.clear()
    assert "no name node is active" in refusal(
        "get", "hdfs:///app-1", "jobs", pause, "--conf=dfs.client.failover.max.attempts=3"
    )


def test_a_gateway_s_password_stays_with_it(cluster: StandIn, logs: Path) -> None:
    def knox(request: Request) -> Answer:
        if request.headers.get("authorization") != f"Basic {base64.b64encode(b'ann:hush').decode()}":
            return Answer(401)
        request.target = request.target.removeprefix("/gateway/cdp")
        return cluster.answer_name(request)

    put_run(logs, "app-1")
    cluster.name_node.rule = knox
    given = f"url={cluster.name_node.url}/gateway/cdp", "user=ann", "password=hush"
    assert (
        cluster.jobs(*(f"--conf=spark.afterglow.webhdfs.localhost.{each}" for each in given), url="hdfs://localhost/")
        == 1
    )
    assert {request.headers.get("authorization") for request in cluster.data_node.requests} == {None}


def test_a_pkcs12_trust_store_is_read(cluster: StandIn, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(put(tmp_path / "both.pem", FILES["both.pem"]))
    store = f"--conf=ssl.client.truststore.location={put(tmp_path / 'trust.p12', FILES['trust.p12'])}"
    with contextlib.closing(Proxy(cluster.name_node.port, tls=context)) as front:
        words = "doctor", f"swebhdfs://127.0.0.1:{front.port}/"
        assert "certificate" in refusal(*words, status=3)
        assert "that ssl.client.truststore.password opens" in refusal(*words, store, status=3)
        assert run(*words, store, f"--conf=ssl.client.truststore.password={PASSWORD}").returncode == 0


def test_one_forbidden_log_is_no_outage_and_doctor_says_what_to_grant(
    serve: Serve, cluster: StandIn, logs: Path
) -> None:
    put_run(logs, "app-1")
    write_log(logs / "eventlog_v2_app-2/events_1_app-2", run_events("app-2"))
    cluster.name_node.rule = lambda request: (
        thrown(403, "AccessControlException") if "app-2" in request.target else cluster.answer_name(request)
    )
    server = serve(cluster.url, *QUICK_SCANS).wait_until_listed("app-1")
    wait_until(lambda: len(cluster.name_node.requests) > 15, "further scans")
    assert (server.json("/healthz")["status"], server.get("applications/app-0").status) == ("ok", 404)
    assert [log["path"] for log in server.json("unreadable")] == [f"{cluster.url}eventlog_v2_app-2"]
    said = refusal("doctor", f"{cluster.url}eventlog_v2_app-2", "--store", logs / "app-1/store", status=3)
    assert "Grant it membership of the logs' group" in said and "FAILED  --store needs a directory" in said


def test_a_listing_measures_few_stale_files(serve: Serve, cluster: StandIn, logs: Path) -> None:
    def openings() -> int:
        return sum(operation_of(request) == "OPEN" for request in cluster.name_node.requests)

    apps = [f"app-{number}" for number in range(12)]
    for app in apps:
        put_run(logs, app, file=f"{app}.inprogress", duration=None, age=100_000)
    assert run("reindex", cluster.url, "--list").stdout.count(".inprogress") == len(apps)
    assert openings() == 4
    serve(cluster.url).wait_until_listed(*apps)


def test_stale_rolling_logs_take_turns(serve: Serve, cluster: StandIn, logs: Path) -> None:
    apps = [f"app-{number}" for number in range(32)]
    for app in apps:
        os.utime(write_log(logs / f"eventlog_v2_{app}/events_1_{app}", run_events(app, duration=None)), (1, 1))
        os.utime(put(logs / f"eventlog_v2_{app}/appstatus_{app}.inprogress", b""), (1, 1))
    serve(cluster.url, *QUICK_SCANS).wait_until_listed(*apps)

    def scans() -> list[int]:
        targets = [request.target for request in list(cluster.name_node.requests)]
        return [at for at, target in enumerate(targets) if "v1/?op=LISTSTATUS_BATCH&user" in target]

    cluster.name_node.requests.clear()
    wait_until(lambda: len(scans()) > 5, "further scans")
    in_three_scans = cluster.name_node.requests[scans()[2] : scans()[5]]
    assert sum("/eventlog_v2_" in each.target and operation_of(each) != "OPEN" for each in in_three_scans) == len(apps)


def test_a_list_of_directories_has_names_and_may_be_read_on_demand(
    serve: Serve, cluster: StandIn, logs: Path, tmp_path: Path
) -> None:
    def newer(app: str) -> list[dict[str, object]]:
        return [event | {"Spark Version": "4.2.0"} if "Spark Version" in event else event for event in tiny_events(app)]

    write_log(tmp_path / "near/app-old", tiny_events("app-old"))
    write_log(tmp_path / "near/app-new", newer("app-new"))
    write_log(logs / "eventlog_v2_app-far/events_1_app-far", newer("app-far"))
    far = put_run(logs, "app-single")
    server = serve(
        f"{DIRECTORY}={tmp_path}/near, {cluster.url},,{tmp_path}/later",
        f"{DIRECTORY}.names=Near,,Later",
        "--conf=spark.history.fs.update.scanDisabledPathPatterns=webhdfs,webhdfs://.*",
        *QUICK_SCANS,
    )
    write_log(tmp_path / "later/app-later", newer("app-later"))
    server.wait_until_listed("app-old", "app-new", "app-later")
    assert cluster.name_node.requests == []
    assert server.json("applications/app-far/jobs") and job_count(server, far.name) == 1
    assert all(
        "startAfter" in query_of(each) for each in cluster.name_node.requests if each.target.startswith("/webhdfs/v1/?")
    )
    attempts = {app["id"]: app["attempts"][0] for app in server.json("applications")}
    names = {"app-old": None, "app-new": "Near", "app-far": cluster.url, "app-later": "Later", "app-single": None}
    assert {app: attempt.get("logSourceName") for app, attempt in attempts.items()} == names
    assert attempts["app-new"]["logSourceFullPath"] == f"{tmp_path}/near"
    assert 'has "a" twice' in refusal("serve", f"{DIRECTORY}=/a,/b", f"{DIRECTORY}.names=a,a", status=2)


def test_the_tests_are_kept_on_loopback(cluster: StandIn) -> None:
    """The address is the stand-in's own, in a form that afterglow does not take for loopback."""
    assert "AFTERGLOW_LOOPBACK_ONLY is set" in refusal("reindex", cluster.url.replace("127.0.0.1", "[::ffff:7f00:1]"))
    assert (cluster.name_node.requests, OFFLINE.items() <= os.environ.items()) == ([], True)
    script = "import os, tests.harness; print(*os.environ)"
    assert set(OFFLINE) <= set(
        subprocess.check_output([sys.executable, "-Bc", script], cwd=ROOT, env={}, text=True).split()
    )
