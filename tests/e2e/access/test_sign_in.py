"""OpenID Connect: against npm's oidc-provider, and against a stand-in for what no good provider does."""

from __future__ import annotations

import re
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import pytest
from cryptography.hazmat.primitives.asymmetric import ed25519

from tests.harness.guarded import write_run
from tests.harness.sign_in import (
    CLIENT_SECRET,
    FORM,
    PUBLIC_URL,
    Browser,
    RealProvider,
    StandInProvider,
    params_of,
    stand_in_provider,
)
from tests.harness.support import ROOT, SAMPLES, Reply, Serve, Server, run, wait_until

JOBS = "/api/v1/applications/app/jobs"
AUDIENCE = "https://history.example/api"
BY_NAME = ("--jwt-user-claim", "preferred_username")

Replica = Callable[..., Server]


@pytest.fixture(scope="module")
def real(tmp_path_factory: pytest.TempPathFactory) -> Iterator[RealProvider]:
    with RealProvider(tmp_path_factory.mktemp("provider") / "log") as provider:
        yield provider


@pytest.fixture
def stand_in() -> Iterator[StandInProvider]:
    with stand_in_provider() as provider:
        yield provider


@pytest.fixture
def replica(serve: Serve, logs: Path, tmp_path: Path) -> Replica:
    """replica(provider, "--option", ...) starts a server. All have one data directory."""
    write_run(logs, "app", "olga", {"spark.ui.view.acls.groups": "analysts"})
    (tmp_path / "secret").write_text(f"{CLIENT_SECRET}\n")

    def start(provider: RealProvider | StandInProvider, *words: object, client: str = "history") -> Server:
        secret = ["--oidc-client-secret-file", tmp_path / "secret"] if client == "history" else []
        oidc = ["--oidc-issuer", provider.issuer, "--oidc-client-id", client, *secret]
        return serve(logs, "--acls", "--data", tmp_path / "state", "--proxy-base", PUBLIC_URL, *oidc, *words)

    return start


def present(server: Server, token: str) -> Reply:
    return server.get("/auth/user", {"Authorization": f"Bearer {token}"})


@pytest.mark.services
def test_a_browser_signs_in_and_out_with_each_step_at_another_replica(
    replica: Replica, real: RealProvider, tmp_path: Path
) -> None:
    replicas = [replica(real, *BY_NAME, "--access-log", tmp_path / "access") for _ in range(2)]
    browser = Browser(*replicas, user="olga")
    assert (browser.ask(JOBS).status, browser.ask("/readyz").headers["Location"]) == (401, None)
    browser.open("/history/app/jobs/?sort=a%26b", until="/auth/callback")
    callback, code = browser.url, params_of(browser.url)["code"]
    reply = browser.ask(callback)
    assert reply.headers["Location"] == f"{PUBLIC_URL}/history/app/jobs/?sort=a%26b"
    assert re.fullmatch(
        r"__Host-afterglow-\w+=\S+; Max-Age=28800; Path=/; HttpOnly; SameSite=Lax; Secure", reply.headers["Set-Cookie"]
    )
    assert [browser.ask(path).status for path in (JOBS, JOBS, "/", "/")] == [200] * 4
    assert browser.ask("/auth/user").json() == {"user": "olga", "groups": [], "canSignOut": True}

    thief = Browser(*replicas)
    thief.cookies = dict(browser.cookies)
    assert browser.ask("/auth/sign-out").status == 405
    assert browser.ask("/auth/sign-out", "POST", {"Sec-Fetch-Site": "cross-site"}).status == 403
    assert thief.user() == "olga"
    question = browser.open(browser.ask("/auth/sign-out", "POST", {"Sec-Fetch-Site": "same-origin"}).json()["next"])
    assert "id_token_hint" in params_of(browser.url)
    action, proof = re.findall(r'(?:action|name="xsrf" value)="([^"]+)"', question.text)
    farewell = browser.ask(action, "POST", FORM, urlencode({"xsrf": proof, "logout": "yes"}))
    assert "You have signed out" in browser.open(farewell.headers["Location"]).text and browser.user() is None
    stolen = {"Cookie": "; ".join(map("=".join, thief.cookies.items()))}
    wait_until(lambda: {server.get(JOBS, stolen).text for server in replicas} == {"The session has ended."})
    assert replica(real, *BY_NAME).get(JOBS, stolen).status == 401
    assert browser.ask(callback).status == 403 and "invalid_grant" in replicas[0].log() + replicas[1].log()
    assert "/auth/callback" in wait_until((tmp_path / "access").read_text)
    assert code not in (tmp_path / "access").read_text() + replicas[0].log() + replicas[1].log()


@pytest.mark.services
def test_acls_go_by_the_providers_names_and_groups(replica: Replica, real: RealProvider) -> None:
    server = replica(real, *BY_NAME, client="public")
    statuses = {user: Browser(server, user=user).open(JOBS).status for user in ("olga", "mel", "many", "stan")}
    assert statuses == {"olga": 200, "mel": 200, "many": 200, "stan": 403}
    assert "sign-in has been refused" in Browser(server).open(JOBS).text and "access_denied" in server.log()
    assert Browser(replica(real), user="olga").open(JOBS).text == 'user "id-olga" is not authorized'
    by_mail = replica(real, "--jwt-user-claim", "email")
    assert Browser(by_mail, user="mel").open(JOBS).status == 200
    assert Browser(by_mail, user="stan").open("/").status == 403 and "not verified" in by_mail.log()


@pytest.mark.services
def test_keys_are_fetched_again_when_the_provider_rotates_them(replica: Replica, real: RealProvider) -> None:
    for_tokens, for_browsers = replica(real, "--jwt-audience", AUDIENCE), replica(real)
    old = real.access_token(AUDIENCE)
    assert present(for_tokens, old).json()["user"] == "robot" and present(for_browsers, old).status == 401
    assert "audience differs" in present(for_tokens, real.access_token("https://wiki.example")).text
    assert Browser(for_browsers, user="olga").open("/").status == 200
    real.rotate()
    assert [present(for_tokens, token).status for token in (real.access_token(AUDIENCE), old)] == [200, 401]
    assert Browser(for_browsers, user="olga").open("/").status == 200


def test_only_the_browser_that_began_a_sign_in_can_finish_it(replica: Replica, stand_in: StandInProvider) -> None:
    server = replica(stand_in)
    browser, other, tabs = Browser(server), Browser(server), []
    for page in "/fleet/", "/news/":
        browser.open(page, until="/auth/callback")
        tabs.append(browser.url)
    for _ in range(2):  # first without a cookie, and then with that of its own sign-in
        assert "another browser" in other.ask(tabs[0]).text
        other.ask("/auth/sign-in")
    state = params_of(tabs[0])["state"]
    assert {browser.ask(tabs[0].replace(state, wrong)).status for wrong in ("", state[:-4], f"e30{state}")} == {400}
    assert browser.ask(f"{tabs[0]}&iss=https://other.example").status == 403
    assert not stand_in.forms["token"] and other.user() is None
    assert [browser.ask(tab).headers["Location"] for tab in tabs] == [f"{PUBLIC_URL}/fleet/", f"{PUBLIC_URL}/news/"]


def test_the_way_back_stays_on_the_server(replica: Replica, stand_in: StandInProvider) -> None:
    server = replica(stand_in)
    targets = dict.fromkeys(["https://other.example/", "@other.example", "/a\r\nSet-Cookie: a=b", "/auth/sign-in"], "/")
    for target, path in {**targets, "//other.example": "//other.example", f"/query?{'x' * 2000}": "/query"}.items():
        browser = Browser(server)
        browser.open(f"/auth/sign-in?next={quote(target)}", until="/auth/callback")
        assert browser.ask(browser.url).headers["Location"] == PUBLIC_URL + path


def test_an_unfit_answer_of_the_provider_signs_nobody_in(replica: Replica, stand_in: StandInProvider) -> None:
    server = replica(stand_in)
    cases: list[tuple[str, Any, int, str]] = [
        ("claims", {"nonce": "other"}, 403, "its nonce differs"),
        ("claims", {"nonce": None}, 403, "its nonce differs"),
        ("claims", {"aud": "wiki"}, 403, "audience differs"),
        ("claims", {"aud": ["wiki", "history"], "azp": "wiki"}, 403, "issued to another client"),
        ("claims", {"iss": "https://other.example"}, 403, "another issuer"),
        ("claims", {"exp": 1}, 403, "has expired"),
        ("claims", {"sub": None}, 403, "has no sub"),
        ("claims", {"groups": [f"group-{number:030}" for number in range(400)]}, 403, "do not fit into cookies"),
        ("signer", ed25519.Ed25519PrivateKey.generate(), 403, "signature is wrong"),
        ("user_info", {"sub": "ada", "groups": ["admins"]}, 403, "of another user"),
        ("statuses", {"token": 401}, 403, "token endpoint answered 401: <b>no</b>"),
        ("statuses", {"token": 502}, 503, "token endpoint answered 502"),
        ("statuses", {"userinfo": 500}, 503, "UserInfo endpoint answered 500"),
    ]
    for member, value, status, cause in cases:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(stand_in, member, value)
            browser = Browser(server)
            reply = browser.open("/")
        assert (reply.status, browser.user(), "<b>" in reply.text) == (status, None, False), cause
        assert cause in server.log().splitlines()[-1]
    stand_in.statuses = {"userinfo": 401}
    assert Browser(server).open(JOBS).status == 200


@pytest.mark.parametrize(
    ("discovery", "cause"),
    [
        ({"issuer": "https://other.example"}, 'calls itself "https://other.example"'),
        ({"jwks_uri": None}, "has no jwks_uri"),
        ({"end_session_endpoint": "javascript:alert(1)"}, "end_session_endpoint is no HTTPS address"),
        ({"authorization_endpoint": "http://login.example/"}, "authorization_endpoint is no HTTPS address"),
    ],
)
def test_an_unfit_discovery_document_is_refused(
    replica: Replica, stand_in: StandInProvider, discovery: dict[str, Any], cause: str
) -> None:
    stand_in.discovery = discovery
    server = replica(stand_in)
    assert Browser(server).ask("/auth/sign-in").status == 503 and cause in server.log()


def test_the_secret_goes_where_the_provider_takes_it(
    replica: Replica, stand_in: StandInProvider, tmp_path: Path
) -> None:
    stand_in.discovery = {"token_endpoint_auth_methods_supported": ["client_secret_post"]}
    browser = Browser(replica(stand_in))
    (tmp_path / "secret").write_text("rotated")
    assert browser.open(JOBS).status == 200 and stand_in.forms["token"][0]["client_secret"] == "rotated"
    assert browser.ask("/auth/sign-out", "POST").json() == {"next": f"{PUBLIC_URL}/auth/signed-out"}


def test_a_session_expires_and_cannot_be_altered(replica: Replica, stand_in: StandInProvider) -> None:
    browser = Browser(replica(stand_in))
    browser.open("/")
    ((name, good),) = [cookie for cookie in browser.cookies.items() if not cookie[0].endswith("-browser")]
    state = params_of(browser.ask("/auth/sign-in").headers["Location"])["state"]
    head, _, signature = good.split(".")
    for wrong in f"{head}.{stand_in.token(sub='ada').split('.')[1]}.{signature}", f"1{state}", f"9{good}", "x":
        browser.cookies[name] = wrong
        assert browser.ask(JOBS).text == "The session has ended." and name not in browser.cookies
    brief = Browser(replica(stand_in, "--session-lifetime", "1s"))
    brief.open("/", until="/auth/callback")
    assert "; Max-Age=1;" in brief.ask(brief.url).headers["Set-Cookie"]
    wait_until(lambda: brief.ask(JOBS).text == "The session has ended.")
    assert brief.ask("/").status == 302


def test_replicas_need_one_data_directory_or_one_secret(
    replica: Replica, stand_in: StandInProvider, tmp_path: Path
) -> None:
    (tmp_path / "shared").write_text("a shared secret of at least thirty-two bytes")
    apart = [replica(stand_in, "--data", tmp_path / name) for name in "ab"]
    assert "--session-secret-file" in Browser(*apart).open("/").text
    joined = [
        replica(stand_in, "--data", tmp_path / name, "--session-secret-file", tmp_path / "shared") for name in "ab"
    ]
    assert Browser(*joined).open(JOBS).status == 200


def test_sign_outs_outlast_pruning_and_a_damaged_file_ends_all_sessions(
    replica: Replica, stand_in: StandInProvider, tmp_path: Path
) -> None:
    """The fixture has a secret, the sign-out of one of two sessions, and 70 sign-outs that have expired."""
    fixture, file = ROOT / "tests/fixtures/sessions-1", tmp_path / "state/sessions"
    file.parent.mkdir()
    shutil.copy(fixture / "sessions", file)
    live, ended = ({"Cookie": line} for line in (fixture / "cookies").read_text().split())
    words = ("--oidc-issuer", "http://127.0.0.1:1")  # The cookies hold only for this one, where nothing listens.
    server = replica(stand_in, *words)
    assert [server.get(JOBS, cookie).status for cookie in (live, ended)] == [200, 401]
    file.write_bytes(file.read_bytes()[:-1] + b"?")
    damaged = replica(stand_in, *words)
    assert damaged.get(JOBS, live).status == 401 and f"{file} is damaged" in damaged.log()

    shutil.copy(fixture / "sessions", file)
    browser = Browser(replica(stand_in))
    browser.open("/")
    assert browser.ask("/auth/sign-out", "POST").status == 200 and file.stat().st_size < 300
    server = replica(stand_in, *words)
    assert [server.get(JOBS, cookie).status for cookie in (live, ended)] == [200, 401]


@pytest.mark.concurrent
def test_a_provider_that_hangs_holds_up_only_those_who_sign_in(replica: Replica, stand_in: StandInProvider) -> None:
    signed_in = Browser(replica(stand_in))
    signed_in.open("/")
    server = replica(stand_in)
    stand_in.may_answer.clear()
    with ThreadPoolExecutor(17) as pool:
        try:
            asked = [pool.submit(server.get, "/auth/sign-in") for _ in range(17)]
            assert next(as_completed(asked)).result().status == 503  # The other 16 now wait.
            cookies = {"Cookie": "; ".join(map("=".join, signed_in.cookies.items()))}
            assert [server.get(route, cookies).status for route in ("/healthz", "/", JOBS)] == [200] * 3
            assert sum(each.done() for each in asked) == 1
        finally:
            stand_in.may_answer.set()
    assert sorted(each.result().status for each in asked) == [302] * 16 + [503]
    assert len(stand_in.forms["jwks"]) == 2


def test_keys_outlast_an_outage_but_not_their_withdrawal(serve: Serve, logs: Path, stand_in: StandInProvider) -> None:
    words = (logs, "--oidc-issuer", stand_in.issuer, "--jwt-audience", "history")
    stand_in.headers, token = {"Cache-Control": "public, max-age=1"}, stand_in.token()
    patient, fresh, late = serve(*words), serve(*words), serve(*words)
    assert [present(server, token).status for server in (patient, fresh)] == [200, 200]
    stand_in.statuses = {"jwks": 500}
    assert present(late, token).status == 503
    wait_until(lambda: present(patient, token).status == 200 and "key set answered 500" in patient.log())
    assert present(patient, token).status == 200
    stand_in.statuses, stand_in.key = {}, ed25519.Ed25519PrivateKey.generate()
    wait_until(lambda: present(fresh, token).status == 401)
    stand_in.signer = stand_in.key
    wait_until(lambda: present(late, stand_in.token()).status == 200)


def test_made_up_tokens_do_not_flood_the_provider(replica: Replica, stand_in: StandInProvider) -> None:
    server, began = replica(stand_in, "--jwt-audience", "history"), time.monotonic()
    stand_in.signer = ed25519.Ed25519PrivateKey.generate()
    assert {present(server, stand_in.token()).status for _ in range(20)} == {401}
    assert 1 <= len(stand_in.forms["jwks"]) <= 2 + (time.monotonic() - began) / 10


ISSUER, CLIENT = "--oidc-issuer=https://127.0.0.1:1", ["--oidc-client-id=history", f"--public-url={PUBLIC_URL}"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (CLIENT, "--oidc-client-id needs --oidc-issuer"),
        ([ISSUER], "--oidc-issuer needs --oidc-client-id for browsers, or --jwt-audience"),
        ([ISSUER, CLIENT[0]], "needs --public-url"),
        ([ISSUER, *CLIENT, "--public-url=http://history.example"], "--public-url must be an https:// address"),
        ([ISSUER, *CLIENT, "--public-url=http://localhost.example"], "--public-url must be an https:// address"),
        (["--oidc-issuer=http://localhost:1@login.example", *CLIENT], "--oidc-issuer must be an https:// address"),
        (["--oidc-issuer=http://login.example", *CLIENT], "--oidc-issuer must be an https:// address"),
        ([ISSUER, *CLIENT, "--oidc-scopes=openid,email"], "needs openid among them"),
        ([ISSUER, *CLIENT, "--oidc-client-secret-file=/dev/null"], "/dev/null is empty"),
        ([ISSUER, *CLIENT, "--session-secret-file=/dev/null"], "at least 32 bytes"),
        ([ISSUER, *CLIENT, "--session-lifetime=5ms"], "from 1s to 365d"),
    ],
)
def test_a_sign_in_that_cannot_be_safe_stops_the_start(words: list[str], message: str) -> None:
    result = run("serve", SAMPLES, "--port", 0, *words)
    assert result.returncode == 2 and message in result.stderr
