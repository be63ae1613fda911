"""Logs in a real HDFS. test_webhdfs.py has what this release of Hadoop, or a cluster of one node, cannot show."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from tests.harness.hadoop import PASSWORD, REALM, Hdfs, secure_hdfs, simple_hdfs, write_chunk
from tests.harness.platforms import check_answers, install
from tests.harness.remote_checks import (
    ODD_NAMES,
    check_cleaning,
    check_samples,
    check_sharing,
    filler,
    large_log,
    more_jobs,
    refusal,
)
from tests.harness.runs import QUICK_SCANS, job_count, replays, run_events, state, stored
from tests.harness.services import reserve_port
from tests.harness.support import SAMPLES, Serve, Server, log_bytes, run, wait_until

pytestmark = pytest.mark.services

SAMPLES_PATH = "/var/log/spark/apps"
BLOCK = 1 << 20
PACKET = 64 << 10  # a writer that does not flush sends whole ones


@pytest.fixture(scope="module")
def simple_cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Hdfs]:
    with simple_hdfs(tmp_path_factory.mktemp("hdfs")) as cluster:
        cluster.copy(SAMPLES, SAMPLES_PATH)
        yield cluster


@pytest.fixture(scope="module")
def secure_cluster(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Hdfs]:
    with secure_hdfs(tmp_path_factory.mktemp("secure-hdfs")) as cluster:
        cluster.put("/logs/app-1", large_log("app-1"))
        yield cluster


def enter(cluster: Hdfs, monkeypatch: pytest.MonkeyPatch) -> Hdfs:
    for name, value in cluster.environment.items():
        monkeypatch.setenv(name, value)
    return cluster


@pytest.fixture
def hdfs(simple_cluster: Hdfs, monkeypatch: pytest.MonkeyPatch) -> Hdfs:
    return enter(simple_cluster, monkeypatch)


@pytest.fixture
def secure(secure_cluster: Hdfs, monkeypatch: pytest.MonkeyPatch) -> Hdfs:
    return enter(secure_cluster, monkeypatch)


def test_answers_are_those_of_local_logs(serve: Serve, samples: Server, hdfs: Hdfs) -> None:
    check_samples(serve, samples, hdfs.url(SAMPLES_PATH))


def test_emr_s_settings_work_unchanged(serve: Serve, samples: Server, hdfs: Hdfs, tmp_path: Path) -> None:
    install("emr", tmp_path / "conf", host="localhost", port=hdfs.port)
    check_answers(serve(), samples)


def test_cloudera_s_settings_work_unchanged(serve: Serve, samples: Server, secure: Hdfs, tmp_path: Path) -> None:
    def ask(route: str) -> Any:
        url = f"http://localhost:{server.port}/api/v1/{route}"
        return json.loads(subprocess.check_output(["curl", "-sSf", "--negotiate", "-u", ":", url]))

    directory, trust = "/user/spark/spark3ApplicationHistory", tmp_path / "trust.jks"
    secure.copy(SAMPLES, directory)
    secure.ask("PUT", directory, "op=SETPERMISSION&permission=700")
    keytool = [
        "keytool",
        "-importcert",
        "-noprompt",
        "-storetype",
        "JKS",
        "-storepass",
        PASSWORD,
        "-keystore",
        str(trust),
    ]
    subprocess.run([*keytool, "-file", secure.home / "ca.pem"], check=True, capture_output=True)
    shutil.copy(secure.home / "history.keytab", tmp_path / "spark3_on_yarn.keytab")
    install(
        "cloudera",
        tmp_path / "conf",
        host="localhost",
        realm=REALM,
        port=secure.port,
        dead_port=reserve_port(),
        trust_store=trust,
    )
    variables = {"SSL_CERT_FILE": "", "KRB5CCNAME": f"FILE:{tmp_path}/no-tickets", "KRB5RCACHEDIR": str(tmp_path)}
    server = serve(cwd=tmp_path, env={**os.environ, **variables, "HADOOP_CONF_DIR": f"{tmp_path}/conf/yarn-conf"})
    check_answers(server, samples, ask)
    assert server.get("applications").status == 401
    before = (secure.home / "name-node.log").read_text().count("Token cancelation requested")
    server.stop()
    assert (secure.home / "name-node.log").read_text().count("Token cancelation requested") == before + 1


def test_odd_names(serve: Serve, hdfs: Hdfs) -> None:
    names = [name for name in ODD_NAMES if "%" not in name]  # this data node decodes a path twice
    apps = [f"app-{number}" for number in range(len(names))]
    for app, name in zip(apps, names, strict=True):
        hdfs.put(f"/odd/{app}", log_bytes(run_events(app)))
        hdfs.rename(f"/odd/{app}", f"/odd/{name}")
    server = serve(hdfs.url("/odd"))
    assert [job_count(server, app) for app in apps] == [1] * len(apps)


@pytest.mark.parametrize("file", ["app-1.inprogress", "eventlog_v2_app-1/events_10_app-1"])
def test_an_open_file_is_followed_past_the_length_that_the_name_node_knows(serve: Serve, hdfs: Hdfs, file: str) -> None:
    root, is_rolling = f"/open-{len(file)}", "/" in file
    start, marker = log_bytes(run_events("app-1", duration=None)), f"{root}/eventlog_v2_app-1/appstatus_app-1"
    if is_rolling:
        hdfs.put(f"{marker}.inprogress", b"")
        hdfs.put(f"{root}/eventlog_v2_app-1/events_9_app-1", start)
    with hdfs.open(f"{root}/{file}", f"&blocksize={BLOCK}") as writer:
        write_chunk(writer, (b"" if is_rolling else start) + more_jobs(1) + filler(2 * PACKET))
        server = serve(hdfs.url(root), *QUICK_SCANS).wait_until_listed("app-1")
        wait_until(lambda: job_count(server, "app-1") == 2, "a job in the first block")
        write_chunk(writer, filler(BLOCK) + more_jobs(2) + filler(2 * PACKET))
        wait_until(lambda: job_count(server, "app-1") == 3, "a job in the second block")
        assert json.loads(hdfs.ask("GET", f"{root}/{file}", "op=GETFILESTATUS").body)["FileStatus"]["length"] == BLOCK
        assert (state(server, "app-1"), replays(server)) == ("following", 1)
        write_chunk(writer, more_jobs(3) + log_bytes(run_events("app-1")[-1:]))
    closed = marker if is_rolling else f"{root}/app-1"
    hdfs.rename(f"{closed}.inprogress", closed)
    wait_until(lambda: server.json("applications/app-1")["attempts"][0]["completed"], "the end")
    assert job_count(server, "app-1") == 4


def test_a_missing_path_and_a_lack_of_permission_are_named(hdfs: Hdfs, monkeypatch: pytest.MonkeyPatch) -> None:
    hdfs.put("/private/app-1", log_bytes(run_events("app-1")))
    hdfs.ask("PUT", "/private", "op=SETPERMISSION&permission=700")
    assert "/lost: there is no such file or directory" in refusal("reindex", hdfs.url("/lost"))
    monkeypatch.setenv("HADOOP_USER_NAME", "stranger")
    assert "Permission denied: user=stranger" in refusal("reindex", hdfs.url("/private"))


def test_it_serves_as_a_shared_store(serve: Serve, hdfs: Hdfs, tmp_path: Path) -> None:
    hdfs.put("/shared/logs/app-1", large_log("app-1"))
    check_sharing(serve, hdfs.url("/shared/logs"), hdfs.url("/shared/stores"), tmp_path)


def test_kerberos_and_tls_serve_for_reading_and_publishing(serve: Serve, secure: Hdfs, tmp_path: Path) -> None:
    def tokens() -> int:
        return (secure.home / "name-node.log").read_text().count("Creating password for identifier")

    before = tokens()
    check_sharing(serve, secure.url("/logs"), secure.url("/stores"), tmp_path)
    assert tokens() - before == 4  # one for each process


def test_a_keytab_takes_the_place_of_a_ticket(secure: Hdfs, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("KRB5CCNAME", f"FILE:{tmp_path}/no-tickets")
    words = ["get", secure.url("/logs/app-1"), "jobs", "--conf", "spark.history.kerberos.enabled=true"]
    assert "wants Kerberos, and there is no ticket that it accepts" in refusal(*words)
    assert "cannot read the keytab /lost" in refusal(*words, "--conf", "spark.history.kerberos.keytab=/lost")
    done = run(*words, "--conf", f"spark.history.kerberos.keytab={secure.home}/owner.keytab")
    assert done.stdout.count("SUCCEEDED") == 3, done.stderr


def test_a_keytab_serves_where_no_word_names_hdfs(
    secure: Hdfs, store: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("KRB5CCNAME", f"FILE:{tmp_path}/no-tickets")
    words = [f"--conf=spark.history.kerberos.{each}" for each in ("enabled=true", f"keytab={secure.home}/owner.keytab")]
    (tmp_path / "paths").write_text(secure.url("/logs/app-1"))
    done = run("reindex", "--logs-from", tmp_path / "paths", "--store", store, *words)
    assert (done.returncode, stored(store)) == (0, {"app-1"}), done.stdout


def test_a_certificate_of_an_unknown_authority_is_refused(secure: Hdfs, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delenv("SSL_CERT_FILE")
    assert "certificate" in refusal("get", secure.url("/logs/app-1"), "jobs")


def test_the_cleaner_deletes_logs(serve: Serve, hdfs: Hdfs, tmp_path: Path) -> None:
    check_cleaning(
        serve, hdfs.url("/cleaned"), lambda name, content: hdfs.put(f"/cleaned/{name}", content), tmp_path / "kept"
    )
