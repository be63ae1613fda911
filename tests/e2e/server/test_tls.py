"""HTTPS, against Python's client and certificates made on the spot."""

from __future__ import annotations

import contextlib
import http.client
import json
import re
import socket
import ssl
import struct
import subprocess
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import Encoding

from tests.harness.certificates import (
    FILES,
    PASSWORD,
    RENEWED,
    trusting,
)
from tests.harness.support import PATIENCE_SECONDS, SAMPLES, WIDE_TASKS, Serve, Server, run, wait_until

ALL_TASKS = "/api/v1/applications/app-wide/stages/0/0/taskList?length=-1"


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name, content in FILES.items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)


def ssl_settings(**settings: object) -> list[str]:
    return [f"--conf=spark.ssl.{key.replace('_', '.')}={value}" for key, value in settings.items()]


def handshake(server: Server, context: ssl.SSLContext) -> ssl.SSLSocket:
    plain = socket.create_connection((server.host, server.port), PATIENCE_SECONDS)
    return context.wrap_socket(plain, server_hostname=server.host, suppress_ragged_eofs=False)


KEY_STORE = ssl_settings(enabled=True, keyStore="store.p12", keyStorePassword=PASSWORD)


@pytest.mark.parametrize(
    "words",
    [
        ["--tls-cert=chain.pem", "--tls-key=key.pem"],
        ["--tls-cert=both.pem"],
        ["--tls-cert=chain.pem", "--tls-key=locked.pem", "--tls-password-file=password"],
        ["--tls-cert=store.p12", "--tls-password-file=password"],
        KEY_STORE,
        ssl_settings(historyServer_enabled=True, certChain="chain.pem", privateKey="key.pem"),
        [*KEY_STORE, *ssl_settings(keyStore="store.jks", historyServer_keyStore="store.p12")],
        [*ssl_settings(enabled=True, keyStore="store.jks"), "--tls-cert=both.pem"],
    ],
)
def test_it_serves_the_whole_chain_from_any_kind_of_file(serve: Serve, logs: Path, words: list[str]) -> None:
    server = serve(logs, *words, tls=trusting())
    assert server.json("version") == {"spark": "4.1.2"}
    assert "listening on https://" in server.log() and PASSWORD not in run("config", logs, *words).stdout


@pytest.mark.parametrize(
    "words", [ssl_settings(keyStore="store.p12"), [*KEY_STORE, *ssl_settings(historyServer_enabled=False)]]
)
def test_sparks_settings_count_only_where_they_are_enabled(serve: Serve, logs: Path, words: list[str]) -> None:
    assert serve(logs, *words).get("version").status == 200


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--tls-cert=nothing.pem"], "cannot read nothing.pem"),
        (["--tls-cert=chain.pem"], "chain.pem has no private key"),
        (["--tls-cert=key.pem"], "key.pem has no certificate"),
        (["--tls-cert=password"], "password is not PEM, PKCS #12 or JKS"),
        (["--tls-cert=root.pem", "--tls-key=key.pem"], "not that of the first certificate in root.pem"),
        (["--tls-cert=chain.pem", "--tls-key=locked.pem"], "the password for locked.pem is wrong or missing"),
        (["--tls-key=key.pem"], "--tls-key needs --tls-cert"),
        (["--tls-cert=both.pem", "--tls-client-ca=key.pem"], "key.pem has no certificate"),
        (ssl_settings(enabled=True), "spark.ssl.enabled needs spark.ssl.keyStore"),
        (ssl_settings(enabled="yes"), "takes true or false"),
        (ssl_settings(enabled=True, keyStore="store.jks"), "store.jks is a damaged JKS store"),
        (ssl_settings(enabled=True, keyStore="store.jceks"), "keytool -importkeystore -srckeystore store.jceks"),
        ([*KEY_STORE, *ssl_settings(keyStorePassword="other")], "the password for store.p12 is wrong"),
        ([*KEY_STORE, *ssl_settings(needClientAuth=True)], "needs spark.ssl.trustStore"),
        ([*KEY_STORE, *ssl_settings(enabledAlgorithms="ROT13")], "none of these TLS ciphers"),
        ([*KEY_STORE, *ssl_settings(historyServer_port=70000)], "a number up to 65535"),
    ],
)
def test_tls_that_cannot_be_set_up_stops_the_start(words: list[str], message: str) -> None:
    result = run("serve", SAMPLES, "--port", 0, *words)
    assert result.returncode and message in result.stderr
    foreseen = run("config", SAMPLES, *words)
    assert message in foreseen.stdout + foreseen.stderr


@pytest.mark.parametrize("words", [KEY_STORE, ["--tls-cert=both.pem", "--tls-port=0"]])
def test_plain_text_gets_no_answer_but_a_redirect_from_its_own_port(serve: Serve, logs: Path, words: list[str]) -> None:
    server = serve(logs, *words, "--conf=spark.ui.strictTransportSecurity=max-age=60", tls=trusting())
    assert server.get("version").headers["Strict-Transport-Security"] == "max-age=60"
    plain_port = int(re.findall(r"redirecting to HTTPS from http://127.0.0.1:(\d+)/", server.log())[0])
    for host, origin in ("history.example:80", "history.example"), ("[::1]", "[::1]"), ("a/b@c", None):
        with contextlib.closing(http.client.HTTPConnection(server.host, plain_port)) as connection:
            connection.request("GET", "/api/v1/applications?limit=1", headers={"Host": host})
            reply = connection.getresponse()
        expected = (302, f"https://{origin}:{server.port}/api/v1/applications?limit=1") if origin else (400, None)
        assert (reply.status, reply.headers["Location"]) == expected
    server.tls = None
    with pytest.raises((ConnectionError, http.client.BadStatusLine)):
        server.get("version")


@pytest.mark.parametrize(
    "words",
    [
        ["--tls-cert=both.pem", "--tls-client-ca=root.pem"],
        [*KEY_STORE, *ssl_settings(needClientAuth=True, trustStore="trust.p12", trustStorePassword=PASSWORD)],
    ],
)
def test_clients_can_be_required_to_have_a_certificate(serve: Serve, logs: Path, words: list[str]) -> None:
    server = serve(logs, *words, tls=trusting("friend.pem"))
    assert server.get("version").status == 200
    for server.tls in trusting(), trusting("stranger.pem"):
        with pytest.raises((ssl.SSLError, ConnectionError)):
            server.get("version")


@pytest.mark.services
def test_javas_own_stores_are_read_as_keytool_writes_them(serve: Serve, logs: Path) -> None:
    def keytool(*words: str) -> None:
        subprocess.run(["keytool", "-J-XX:TieredStopAtLevel=1", "-noprompt", *words], check=True, capture_output=True)

    def problem(**changed: str) -> str:
        return run("config", logs, *ssl_settings(**{**settings, **changed})).stdout.splitlines()[-1]

    source = ("-srckeystore", "store.p12", "-srcstorepass", PASSWORD, "-srcalias", "host", "-destkeypass", "of the key")
    keytool("-importkeystore", *source, "-destkeystore", "a.jks", "-deststoretype", "JKS", "-deststorepass", PASSWORD)
    keytool("-importcert", "-file", "root.pem", "-keystore", "a.jks", "-storepass", PASSWORD)
    settings = {"enabled": "true", "keyStore": "a.jks", "keyStorePassword": PASSWORD, "keyPassword": "of the key"}
    server = serve(logs, *ssl_settings(**settings, needClientAuth=True, trustStore="a.jks"), tls=trusting("friend.pem"))
    assert server.get("version").status == 200
    server.tls = trusting("stranger.pem")
    with pytest.raises((ssl.SSLError, ConnectionError)):
        server.get("version")
    assert "the password for a.jks is wrong" in problem(keyStorePassword="other")
    assert "the password for the key in a.jks is wrong" in problem(keyPassword="")
    whole = Path("a.jks").read_bytes()
    for length in range(4, len(whole), len(whole) // 12):
        Path("cut.jks").write_bytes(whole[:length])
        assert "cut.jks is a damaged JKS store" in problem(keyStore="cut.jks")


def test_versions_and_ciphers_follow_sparks_settings(serve: Serve, logs: Path) -> None:
    older = trusting(newest=ssl.TLSVersion.TLSv1_2)
    with pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
        handshake(serve(logs, *KEY_STORE, *ssl_settings(protocol="TLSv1.3")), older)
    for names, chosen in {
        "ROT13, TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256": "ECDHE-ECDSA-AES128-GCM-SHA256",
        "TLS_CHACHA20_POLY1305_SHA256": "TLS_CHACHA20_POLY1305_SHA256",
    }.items():
        with handshake(serve(logs, *KEY_STORE, *ssl_settings(enabledAlgorithms=names)), trusting()) as client:
            assert chosen in (client.cipher() or ())


def test_a_renewed_certificate_is_taken_on_sighup(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--tls-cert=both.pem", tls=trusting())
    with contextlib.closing(server.connect()) as earlier:
        earlier.connect()
        for content in [RENEWED.certificate_pem() + RENEWED.key_pem(), b"half a file"]:
            Path("both.pem").write_bytes(content)
            server.reload()
            with handshake(server, trusting()) as client:
                assert client.getpeercert(binary_form=True) == RENEWED.certificate.public_bytes(Encoding.DER)
        earlier.request("GET", "/api/v1/version")
        assert earlier.getresponse().status == 200


def test_a_client_that_never_begins_the_handshake_is_dropped(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--tls-cert=both.pem", "--client-timeout", "100ms")
    with socket.create_connection((server.host, server.port), PATIENCE_SECONDS) as silent:
        assert silent.recv(1) == b""
    assert "error" not in server.log()


def test_long_replies_pipelines_and_vanishing_clients_work_as_in_plain_text(serve: Serve, wide_logs: Path) -> None:
    server = serve(wide_logs, "--tls-cert=both.pem", tls=trusting())
    for number in range(12):
        with handshake(server, trusting()) as client:
            client.sendall(f"GET {ALL_TASKS} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            if number % 2:
                client.recv(100)
            if number % 3:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    with handshake(server, trusting()) as client, client.makefile("rb") as stream:
        client.sendall(f"GET /api/v1/version HTTP/1.1\r\n\r\nGET {ALL_TASKS} HTTP/1.0\r\n\r\n".encode())
        *_, body = stream.read().split(b"\r\n\r\n")  # which fails unless TLS is closed properly
    assert len(json.loads(body)) == WIDE_TASKS and server.get(ALL_TASKS).body == body
    wait_until(lambda: "afterglow_http_requests_in_flight 0\n" in server.get("/metrics").text)
    assert "error" not in server.log()
