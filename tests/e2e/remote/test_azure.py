"""Logs in Azure Blob Storage and ADLS, against Azurite."""

from __future__ import annotations

import base64
import collections
import contextlib
import itertools
import time
from collections.abc import Iterator
from dataclasses import replace
from email.utils import formatdate
from pathlib import Path
from urllib.parse import parse_qs, unquote

import pytest

from tests.harness.azure import ACCOUNT, KEY, Container, azurite, sas_token
from tests.harness.daemons import query_of
from tests.harness.object_store import get, range_of
from tests.harness.platforms import TokenIssuer, check_answers, form_of, install
from tests.harness.proxy import Answer, Cut, Proxy, Request
from tests.harness.remote_checks import (
    ODD_NAMES,
    check_cleaning,
    check_samples,
    check_savepoints,
    check_sharing,
    large_log,
    more_jobs,
    refusal,
)
from tests.harness.runs import QUICK_SCANS, job_count, replays, run_events, scanned, state
from tests.harness.support import SAMPLES, Serve, Server, log_bytes, run, wait_until

pytestmark = pytest.mark.services

HOST = f"{ACCOUNT}.dfs.core.windows.net"
OTHER_KEY = base64.b64encode(b"another key".ljust(64, b".")).decode()
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def port(tmp_path_factory: pytest.TempPathFactory) -> Iterator[int]:
    with azurite(tmp_path_factory.mktemp("azurite")) as listening:
        yield listening


@pytest.fixture
def container(port: int) -> Container:
    made = Container(port, f"container-{next(NUMBERS)}")
    made.ask("PUT", "", "restype=container")
    return made


@pytest.fixture(autouse=True)
def front(port: int, monkeypatch: pytest.MonkeyPatch) -> Iterator[Proxy]:
    """Every request goes through this, whatever the URL's host, and is signed with the account's key."""
    with contextlib.closing(Proxy(port)) as proxy:
        monkeypatch.setenv("AZURE_STORAGE_SERVICE_ENDPOINT", f"http://127.0.0.1:{proxy.port}/{ACCOUNT}")
        monkeypatch.setenv("AZURE_STORAGE_KEY", KEY)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.port}")  # so that no fault could lead to Azure
        for name in "ACCOUNT", "ACCOUNT_KEY", "SAS_TOKEN", "CONNECTION_STRING":
            monkeypatch.delenv(f"AZURE_STORAGE_{name}", raising=False)
        yield proxy


def put_run(container: Container, app_id: str, name: str | None = None) -> None:
    container.put(f"logs/{name or app_id}", log_bytes(run_events(app_id)))


def test_answers_are_those_of_local_logs(serve: Serve, samples: Server, container: Container) -> None:
    container.copy(SAMPLES, "logs")
    container.put_directory("logs/eventlog_v2_app-empty")
    check_samples(serve, samples, container.url())


def test_a_savepoint_keeps_a_log(serve: Serve, samples: Server, container: Container, tmp_path: Path) -> None:
    container.copy(SAMPLES, "logs")
    check_savepoints(serve, samples, container.url(), tmp_path / "saved")


def test_odd_names_the_root_and_subdirectories(serve: Serve, container: Container) -> None:
    for number, name in enumerate(ODD_NAMES):
        container.put_directory(name)
        container.put(f"{name}/{name}", log_bytes(run_events(f"app-{number}")))
    apps = [f"app-{number}" for number in range(len(ODD_NAMES))]
    server = serve(container.url("", "wasbs"), "--recursive").wait_until_listed(*apps)
    assert [job_count(server, app) for app in apps] == [1] * len(apps)
    assert "WARN" not in server.log().upper()


@pytest.mark.parametrize(
    ("name", "value"),
    [
        (f"spark.hadoop.fs.azure.account.key.{HOST}", KEY),
        (f"fs.azure.account.key.{ACCOUNT}.blob.core.windows.net", KEY),
        ("fs.azure.account.key", KEY),
        (f"fs.azure.sas.fixed.token.{HOST}", f"?{sas_token('rl')}"),
        (f"fs.azure.sas.CONTAINER.{ACCOUNT}.blob.core.windows.net", unquote(sas_token("rl"))),
        ("AZURE_STORAGE_SAS_TOKEN", sas_token("rl")),
    ],
    ids=lambda word: word[:32],
)
def test_a_setting_or_token_goes_before_the_key_in_the_environment(
    container: Container, monkeypatch: pytest.MonkeyPatch, name: str, value: str
) -> None:
    put_run(container, "app-1")
    monkeypatch.setenv("AZURE_STORAGE_KEY", OTHER_KEY)
    if name.isupper():
        monkeypatch.setenv(name, value)
    setting = [] if name.isupper() else ["--conf", f"{name.replace('CONTAINER', container.name)}={value}"]
    done = run("get", container.url("logs/app-1"), "jobs", *setting)
    assert (done.returncode, "SUCCEEDED" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize(
    "secret", [f"AccountKey={KEY}", f"SharedAccessSignature={sas_token('rl')}"], ids=["key", "sas"]
)
def test_a_connection_string_gives_the_secret(
    container: Container, monkeypatch: pytest.MonkeyPatch, secret: str
) -> None:
    put_run(container, "app-1")
    endpoint = f"BlobEndpoint=http://127.0.0.1:{container.port}/{ACCOUNT}/"
    monkeypatch.delenv("AZURE_STORAGE_KEY")
    monkeypatch.delenv("AZURE_STORAGE_SERVICE_ENDPOINT")
    monkeypatch.setenv("AZURE_STORAGE_CONNECTION_STRING", f"AccountName={ACCOUNT};{secret};{endpoint};")
    assert "SUCCEEDED" in run("get", container.url("logs/app-1"), "jobs").stdout


@pytest.mark.parametrize(
    ("name", "value", "complaint"),
    [
        ("KEY", OTHER_KEY, f"the account {ACCOUNT} refuses the key in AZURE_STORAGE_KEY"),
        ("KEY", "", f"no key, SAS token or identity is given for the account {ACCOUNT}"),
        ("SAS_TOKEN", sas_token(expiry="2020-01-01T00:00:00Z"), "in AZURE_STORAGE_SAS_TOKEN expired at 2020-01-01"),
        ("SAS_TOKEN", sas_token("w"), "or does not permit this (403 AuthorizationPermissionMismatch)"),
        ("KEY", "hunter2!", "AZURE_STORAGE_KEY is no account key"),
        ("SAS_TOKEN", "hunter2", "AZURE_STORAGE_SAS_TOKEN is no SAS token"),
    ],
    ids=["wrong", "none", "expired", "narrow", "no key", "no token"],
)
def test_a_bad_secret_is_named_and_not_shown(
    container: Container, monkeypatch: pytest.MonkeyPatch, name: str, value: str, complaint: str
) -> None:
    monkeypatch.setenv(f"AZURE_STORAGE_{name}", value)
    done = run("reindex", container.url())
    said = unquote(done.stdout + done.stderr)
    assert (done.returncode > 0, complaint in said) == (True, True), said
    assert parse_qs(value).get("sig", [value or KEY])[0] not in said


def test_a_token_in_a_location_is_refused_and_not_shown(container: Container) -> None:
    said = refusal("serve", container.url("logs?sv=1&sig=hunter2"), status=2)
    assert ("set AZURE_STORAGE_SAS_TOKEN" in said, "hunter2" in said) == (True, False)


def test_a_missing_container_or_blob_and_a_wrong_clock_are_named(container: Container, front: Proxy) -> None:
    assert f"the account {ACCOUNT} has no container lost" in refusal("reindex", replace(container, name="lost").url())
    assert container.url("logs/app-0") in refusal("get", container.url("logs/app-0"), "jobs")
    # Azurite does not look at a request's date.
    code = "x-ms-error-code", "AuthenticationFailed"
    front.rule = lambda _: Answer(403, headers=(code, ("Date", formatdate(time.time() + 3629, usegmt=True))))
    assert "this machine's clock is 60 minutes behind Azure's" in refusal("reindex", container.url())


def test_a_listing_goes_through_its_pages_and_a_scan_only_lists(
    serve: Serve, container: Container, front: Proxy, monkeypatch: pytest.MonkeyPatch
) -> None:
    def in_small_pages(request: Request) -> Answer | None:
        """The first is empty, as Azure's may be. A token, unlike a key, does not sign the query."""
        query = query_of(request)
        if query.get("comp") == "list" and "maxresults" not in query:
            if "marker" not in query:
                return Answer(200, b"<EnumerationResults><Blobs/><NextMarker>2!+/=</NextMarker></EnumerationResults>")
            request.target = request.target.replace("&marker=2%21%2B%2F%3D", "") + "&maxresults=2"
        return None

    monkeypatch.setenv("AZURE_STORAGE_SAS_TOKEN", sas_token("rl"))
    front.rule = in_small_pages
    apps = [f"app-{number}" for number in range(7)]
    for app in apps[:5]:
        put_run(container, app)
    for app in apps[5:]:
        container.put(f"logs/eventlog_v2_{app}/appstatus_{app}", b"")
        for part, event in enumerate(run_events(app), 1):
            container.put(f"logs/eventlog_v2_{app}/events_{part}_{app}", log_bytes([event]))
    server = scanned(serve(container.url(), *QUICK_SCANS))
    assert sorted(server.listed()) == apps
    front.requests.clear()
    wait_until(lambda: len(front.requests) > 40, "further scans")
    assert {query_of(request).get("comp") for request in front.requests} == {"list"}
    assert job_count(server, "app-6") == 1


@pytest.mark.concurrent
def test_a_log_that_is_appended_to_is_followed(serve: Serve, container: Container) -> None:
    key, start = "logs/app-1.inprogress", log_bytes(run_events("app-1", duration=None))
    container.put(key, b"", "AppendBlob")
    container.append(key, start)
    server = serve(container.url(), *QUICK_SCANS)
    assert job_count(server, "app-1") == 1
    for job_id in 1, 2:
        container.append(key, more_jobs(job_id))
        wait_until(lambda jobs=job_id + 1: job_count(server, "app-1") == jobs, "the new job")
    assert (state(server, "app-1"), replays(server)) == ("following", 1)
    container.put("logs/app-1", start + more_jobs(1, 2, 3) + log_bytes(run_events("app-1")[-1:]))
    container.ask("DELETE", key)
    wait_until(lambda: server.json("applications/app-1")["attempts"][0]["completed"], "the end")
    assert job_count(server, "app-1") == 4


@pytest.mark.concurrent
def test_throttling_and_broken_connections_are_retried(container: Container, front: Proxy) -> None:
    def with_faults(request: Request) -> Answer | Cut:
        """Each request is throttled and then fails, and each large range breaks off."""
        key = (request.method, request.target, request.headers.get("range", "").partition("-")[2])
        seen[key] += 1
        status, code = {1: (503, "ServerBusy"), 2: (500, "OperationTimedOut")}.get(seen[key], (0, ""))
        return Answer(status, headers=(("x-ms-error-code", code),)) if status else Cut(200_000)

    seen: collections.Counter[tuple[str, ...]] = collections.Counter()
    container.put("logs/app-1", large_log("app-1"))
    front.rule = with_faults
    assert run("get", container.url("logs/app-1"), "jobs").stdout.count("SUCCEEDED") == 3
    starts = [range_of(request).start for request in front.requests if "range" in request.headers]
    assert any(start - 200_000 in starts for start in starts)  # it went on from where it was


def test_a_blob_that_is_replaced_in_mid_read_is_not_mixed(container: Container, front: Proxy) -> None:
    content = large_log("app-1")
    container.put("logs/app-1", content)
    turns = itertools.count()

    def replacing(request: Request) -> None:
        if "range" in request.headers and range_of(request).start == 1 << 20 and not next(turns):
            container.put("logs/app-1", content.replace(b"JobSucceeded", b"JobFailed   "))

    front.rule = replacing
    assert [job["status"] for job in get(container.url("logs/app-1"), "jobs")] == ["FAILED"] * 3
    assert all("if-match" in request.headers for request in front.requests if "range" in request.headers)


def test_an_outage_keeps_the_listing_and_the_stores(serve: Serve, container: Container) -> None:
    put_run(container, "app-1")
    server = serve(container.url(), *QUICK_SCANS)
    assert job_count(server, "app-1") == 1
    container.ask("DELETE", "", "restype=container")
    wait_until(lambda: f"has no container {container.name}" in server.get("/healthz").text, "a complaint")
    assert (server.listed(), job_count(server, "app-1")) == (["app-1"], 1)
    assert KEY not in server.log()


@pytest.mark.parametrize("token", ["", sas_token()], ids=["key", "sas"])
def test_it_serves_as_a_shared_store(
    serve: Serve, container: Container, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, token: str
) -> None:
    monkeypatch.setenv("AZURE_STORAGE_SAS_TOKEN", token)
    container.put("logs/app-1", large_log("app-1"))
    check_sharing(serve, container.url(), container.url("stores"), tmp_path)


@pytest.fixture
def entra(front: Proxy, tokens: TokenIssuer, monkeypatch: pytest.MonkeyPatch) -> TokenIssuer:
    """The proxy takes only the stand-in's tokens, and opens Azurite with a SAS token in their place."""

    def check(request: Request) -> Answer | None:
        request.target += f"{'&' if '?' in request.target else '?'}{sas_token()}"
        return (
            None if tokens.admits(request) else Answer(401, headers=(("x-ms-error-code", "InvalidAuthenticationInfo"),))
        )

    front.rule = check
    monkeypatch.delenv("AZURE_STORAGE_KEY")
    monkeypatch.setenv("AZURE_CLIENT_ID", "client")
    monkeypatch.setenv("AZURE_TENANT_ID", "tenant")
    return tokens


def test_azure_s_settings_work_unchanged(
    serve: Serve,
    samples: Server,
    container: Container,
    entra: TokenIssuer,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    container.copy(SAMPLES, "spark-events")
    (tmp_path / "token").write_text("first")
    monkeypatch.setenv("AZURE_FEDERATED_TOKEN_FILE", f"{tmp_path}/token")
    install("azure", tmp_path / "conf", container=container.name, authority=entra.url)
    server = serve(*QUICK_SCANS)
    check_answers(server, samples)
    assert entra.requests[0].target == "/tenant/oauth2/v2.0/token"
    assert form_of(entra.requests[0]) == {
        "grant_type": "client_credentials",
        "client_id": "client",
        "scope": "https://storage.azure.com/.default",
        "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
        "client_assertion": "first",
    }
    (tmp_path / "token").write_text("second")
    entra.valid.clear()
    wait_until(lambda: form_of(entra.requests[-1])["client_assertion"] == "second", "a new token")


def test_a_managed_identity_and_a_client_secret_get_tokens(
    container: Container, entra: TokenIssuer, monkeypatch: pytest.MonkeyPatch
) -> None:
    put_run(container, "app-1")
    log, resource = container.url("logs/app-1"), "https://storage.azure.com/"
    monkeypatch.setenv("AZURE_POD_IDENTITY_AUTHORITY_HOST", entra.url)
    assert get(log, "jobs")
    assert entra.requests[-1].headers["metadata"] == "true"
    assert query_of(entra.requests[-1]) == {"api-version": "2018-02-01", "resource": resource, "client_id": "client"}
    given = "auth.type=OAuth", "oauth.provider.type=a.ClientCredsTokenProvider", "oauth2.client.secret=open+sesame"
    words = [
        f"--conf=fs.azure.account.{each}" for each in (*given, f"oauth2.client.endpoint={entra.url}/t/oauth2/token")
    ]
    assert get(log, "jobs", *words)
    assert {"resource": resource, "client_secret": "open+sesame"}.items() <= form_of(entra.requests[-1]).items()
    entra.rule = lambda _: Answer(401, b'{"error": "invalid_client", "error_description": "open+sesame is wrong"}')
    assert refusal("get", log, "jobs", *words).endswith(
        "client secret of client) gives no token: HTTP 401 invalid_client\n"
    )


def test_the_cleaner_deletes_logs(serve: Serve, container: Container, tmp_path: Path) -> None:
    check_cleaning(
        serve, container.url(), lambda name, content: container.put(f"logs/{name}", content), tmp_path / "kept"
    )
