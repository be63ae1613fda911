"""Hadoop's AuthenticationFilter: tickets from a real KDC, which curl presents by SPNEGO."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.harness.guarded import BEHIND_PROXY, write_run
from tests.harness.hadoop import REALM, _realm
from tests.harness.support import PATIENCE_SECONDS, SAMPLES, Serve, Server, run

FILTER = "org.apache.hadoop.security.authentication.server.AuthenticationFilter"
YARN_FILTER = "org.apache.spark.deploy.yarn.YarnProxyRedirectFilter"
JOBS = "/api/v1/applications/app/jobs"
USERS = ("olga", "stan", "Mixed.Case", "etl/node1.test", "a/b/c", r"odd\@name")


def filter_with(**params: object) -> list[str]:
    settings = [f"--conf=spark.{FILTER}.param.{name.replace('_', '.')}={value}" for name, value in params.items()]
    return [f"--conf=spark.ui.filters={YARN_FILTER},{FILTER}", *settings]


@dataclass
class Answer:
    status: int
    headers: str
    text: str


@dataclass
class Kerberos:
    home: Path
    environment: dict[str, str]

    def call(self, *words: object, user: str = "") -> str:
        environment = {**self.environment, "KRB5CCNAME": f"FILE:{self.home}/tickets-{user.encode().hex()}"}
        done = subprocess.run(list(map(str, words)), env=environment, capture_output=True, timeout=PATIENCE_SECONDS)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    def add(self, keytab: Path, *principals: str) -> None:
        script = "".join(f"addprinc -randkey {who}\nktadd -k {keytab} {who}\n" for who in principals)
        (self.home / "script").write_text(script)
        self.call("sh", "-c", '/usr/sbin/kadmin.local < "$0"', self.home / "script")

    def settings(self, **params: object) -> list[str]:
        usual = {"kerberos_principal": f"HTTP/localhost@{REALM}", "kerberos_keytab": self.home / "nodes.keytab"}
        return filter_with(type="kerberos", **{**usual, **params})

    def ask(self, server: Server, user: str, path: str = JOBS, host: str = "localhost") -> Answer:
        """The ticket is for HTTP/host, but the connection goes to the server."""
        words = ["-sSi", "--noproxy", "*", "--negotiate", "-u", ":", "--connect-to", f"::127.0.0.1:{server.port}"]
        *_, head, text = self.call("curl", *words, f"http://{host}{path}", user=user).split("\r\n\r\n")
        return Answer(int(head.split()[1]), head, text)

    def name_of(self, server: Server, user: str) -> str | None:
        answer = self.ask(server, user, "/auth/user")
        assert answer.status == 200 or (answer.status == 401 and "No name rule" in answer.text), answer
        return re.findall(r'"user" : "(.*)"', answer.text)[0] if answer.status == 200 else None


@pytest.fixture(scope="module")
def realm(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Kerberos]:
    home = tmp_path_factory.mktemp("realm")
    with _realm(home) as variables:
        made = Kerberos(home, {**os.environ, **variables, "KRB5_KDC_PROFILE": variables["KRB5_CONFIG"]})
        made.add(home / "users.keytab", *USERS)
        made.add(home / "nodes.keytab", "HTTP/second.test")
        made.add(home / "other.keytab", "HTTP/other.test")
        for user in USERS:
            made.call("kinit", "-k", "-t", home / "users.keytab", user, user=user)
        yield made


@pytest.fixture
def kerberos(realm: Kerberos, logs: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Kerberos:
    monkeypatch.setenv("KRB5_CONFIG", realm.environment["KRB5_CONFIG"])
    monkeypatch.setenv("KRB5RCACHEDIR", str(tmp_path))
    write_run(logs, "app", "olga")
    return realm


@pytest.mark.services
def test_a_ticket_names_the_user_and_brings_a_session(serve: Serve, logs: Path, kerberos: Kerberos) -> None:
    words = (logs, "--acls", *kerberos.settings(token_validity=600))
    server = serve(*words)
    refusal = server.get(JOBS)
    assert (refusal.status, refusal.headers.get_all("WWW-Authenticate")) == (401, ["Negotiate"])
    assert kerberos.ask(server, "stan").text == 'user "stan" is not authorized'
    answer = kerberos.ask(server, "olga")
    assert answer.status == 200 and re.search(r"WWW-Authenticate: Negotiate \S{40}", answer.headers)
    (cookie,) = re.findall(r"Set-Cookie: (\S+); Max-Age=600; Path=/; HttpOnly", answer.headers)
    for replica in server, serve(*words):
        assert replica.get(JOBS, {"Cookie": cookie}).text == answer.text
    assert not server.get("/auth/user", {"Cookie": cookie}).json()["canSignOut"]
    assert (
        serve(*words, *kerberos.settings(kerberos_name_rules="RULE:[1:x$1]")).get(JOBS, {"Cookie": cookie}).status
        == 401
    )


@pytest.mark.services
def test_a_ticket_counts_once_and_only_whole(serve: Serve, logs: Path, kerberos: Kerberos, tmp_path: Path) -> None:
    server = serve(logs, *kerberos.settings())
    words = ["-sS", "--noproxy", "*", "--negotiate", "-u", ":", "-v", "--stderr", "-", "-o", tmp_path / "body"]
    trace = kerberos.call("curl", *words, f"http://localhost:{server.port}{JOBS}", user="olga")
    used = re.findall(r"> Authorization: Negotiate (\S+)", trace)[-1]
    assert "200 OK" in trace and "replay" in server.get(JOBS, {"Authorization": f"Negotiate {used}"}).text
    for ticket in used[:200], "TlRMTVNTUAABAAAA", "YAA=", "not base64", "":
        reply = server.get(JOBS, {"Authorization": f"Negotiate {ticket}"})
        assert reply.status == 401 and "Kerberos ticket" in reply.text and not reply.headers["Set-Cookie"]


@pytest.mark.services
@pytest.mark.parametrize(
    ("principal", "statuses"),
    [("HTTP/second.test", [401, 200, 401]), ("*", [200, 200, 401]), (f"HTTP/_HOST@{REALM}", [200, 200, 401])],
)
def test_a_ticket_must_be_for_the_principal(
    serve: Serve, logs: Path, kerberos: Kerberos, principal: str, statuses: list[int]
) -> None:
    params = f"type=kerberos, kerberos.principal={principal}, kerberos.keytab={kerberos.home}/nodes.keytab"
    server = serve(logs, *filter_with(), f"--conf=spark.{FILTER}.params={params}")
    hosts = "localhost", "second.test", "other.test"
    assert [kerberos.ask(server, "olga", host=host).status for host in hosts] == statuses


@pytest.fixture
def _unusable_keytab(monkeypatch: pytest.MonkeyPatch) -> None:
    """MIT Kerberos 1.20 leaks a principal in gss_acquire_cred_from when it fails."""
    monkeypatch.setenv("LSAN_OPTIONS", "detect_leaks=0")


@pytest.mark.services
@pytest.mark.usefixtures("_unusable_keytab")
def test_the_keytab_can_be_replaced_while_it_runs(serve: Serve, logs: Path, kerberos: Kerberos, tmp_path: Path) -> None:
    keytab = Path(shutil.copy(kerberos.home / "nodes.keytab", tmp_path))
    server = serve(logs, *kerberos.settings(kerberos_principal="*", kerberos_keytab=keytab))
    keytab.unlink()
    assert "cannot use its keytab" in kerberos.ask(server, "olga").text and str(keytab) in server.log()
    shutil.copy(kerberos.home / "other.keytab", keytab)
    assert kerberos.ask(server, "olga", host="other.test").status == 200


@pytest.mark.services
@pytest.mark.parametrize(
    ("params", "names"),
    [
        ({}, ["olga", "stan", "Mixed.Case", "etl", None, None]),
        (
            {
                "kerberos_name_rules": rf"RULE:[2:$1@$0](etl@\Q{REALM}\E)s/.*/batch/"
                "\n"
                r"RULE:[1:$1](olg)s/.*/prefix/ RULE:[1:$1@$0](M.*)s/[.]|@.*//g/L"
                "\nRULE:[1:$1](s.*)s/^(.)t/$1-/"
            },
            [None, "s-an", "mixedcase", "batch", None, None],
        ),
        ({"kerberos_name_rules": "RULE:[1:$1@$0](olga.*) RULE:[1:$1](stan)s/.*// DEFAULT"}, [None, None, "Mixed.Case"]),
        (
            {"kerberos_name_rules": "RULE:[1:$1](stan)", "kerberos_name_rules_mechanism": "MIT"},
            [f"olga@{REALM}", "stan"],
        ),
    ],
    ids=["default", "rules", "not simple", "mit"],
)
def test_name_rules_are_hadoops(
    serve: Serve, logs: Path, kerberos: Kerberos, params: dict[str, str], names: list[str | None]
) -> None:
    server = serve(logs, *kerberos.settings(**params))
    assert [kerberos.name_of(server, user) for user in USERS[: len(names)]] == names


@pytest.mark.services
def test_without_rules_of_its_own_the_filter_has_hadoops(
    serve: Serve, logs: Path, kerberos: Kerberos, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    elsewhere = (kerberos.home / "krb5.conf").read_text().replace(f"default_realm = {REALM}", "default_realm = B.TEST")
    (tmp_path / "krb5.conf").write_text(elsewhere)
    monkeypatch.setenv("KRB5_CONFIG", str(tmp_path / "krb5.conf"))
    monkeypatch.setenv("HADOOP_CONF_DIR", str(tmp_path))
    (tmp_path / "core-site.xml").write_text("<configuration><property>")
    assert "core-site.xml" in run("config", logs, *kerberos.settings()).stdout.split("serve would not start")[1]
    rules = "<name>hadoop.security.auth_to_local</name><value>\n  DEFAULT\n  RULE:[1:$1-of-$0](stan.*)\n</value>"
    (tmp_path / "core-site.xml").write_text(f"<configuration><property>{rules}</property></configuration>")
    server = serve(logs, *kerberos.settings())
    assert [kerberos.name_of(server, user) for user in ("olga", "stan")] == [None, f"stan-of-{REALM}"]


@pytest.mark.services
@pytest.mark.parametrize(
    ("params", "message"),
    [
        ({"kerberos_principal": "HTTP/other.test"}, "cannot accept Kerberos tickets as HTTP/other.test"),
        ({"kerberos_keytab": "/nonexistent"}, "/nonexistent"),
        ({"kerberos_name_rules": "DEFAULT RULES"}, 'name rule 2, at "RULES": expected DEFAULT or RULE'),
        ({"kerberos_name_rules": "RULE:[1:$2]"}, "without the number of a component"),
        ({"kerberos_name_rules": "RULE:[1:$1]([)"}, "its filter is no regular expression"),
        ({"kerberos_name_rules": "RULE:[1:$1]s/a"}, "expected DEFAULT or RULE"),
        ({"kerberos_name_rules_mechanism": "other"}, 'hadoop or mit, not "other"'),
        ({"token_validity": "1h"}, "token.validity takes seconds"),
    ],
)
@pytest.mark.usefixtures("_unusable_keytab")
def test_bad_settings_stop_the_start(kerberos: Kerberos, params: dict[str, str], message: str) -> None:
    result = run("serve", SAMPLES, "--port", 0, *kerberos.settings(**params))
    assert result.returncode == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("params", "message"),
    [({"type": "simple"}, "unless its type is kerberos"), ({"type": "kerberos"}, "param.kerberos.keytab")],
)
def test_a_filter_that_cannot_be_run_needs_another_source_of_identity(
    serve: Serve, logs: Path, params: dict[str, str], message: str
) -> None:
    result = run("serve", logs, "--port", 0, *filter_with(**params))
    assert result.returncode == 2 and message in result.stderr
    server = serve(logs, *BEHIND_PROXY, *filter_with(**params))
    assert f"{FILTER} has no effect" in server.log() and server.get(JOBS).status == 401


def test_a_harmless_filter_passes_but_identifies_nobody(serve: Serve, logs: Path) -> None:
    setting = f"--conf=spark.ui.filters={YARN_FILTER}"
    server = serve(logs, setting)
    assert f"{YARN_FILTER} is not needed" in server.log() and server.get("applications").status == 200
    assert server.json("/auth/user") == {"groups": [], "canSignOut": False}
    assert "needs a way to tell who asks" in run("serve", logs, "--port", 0, setting, "--acls").stderr
