"""Who a request is from: tokens, which PyJWT signs, and a proxy's headers."""

from __future__ import annotations

import base64
import contextlib
import hashlib
import hmac
import json
import socket
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tests.harness.guarded import BEHIND_PROXY, write_run
from tests.harness.machine import require_ipv6
from tests.harness.support import SAMPLES, Reply, Serve, Server, run

SECRET = "a shared secret of at least thirty-two bytes"
RSA = rsa.generate_private_key(65537, 2048)
SIGNERS: dict[str, Any] = {
    **{f"{family}{bits}": RSA for family in ("RS", "PS") for bits in (256, 384, 512)},
    "ES256": ec.generate_private_key(ec.SECP256R1()),
    "ES384": ec.generate_private_key(ec.SECP384R1()),
    "ES512": ec.generate_private_key(ec.SECP521R1()),
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
}
CLAIMS: dict[str, Any] = {"sub": "olga", "iss": "https://login.example", "aud": "history", "exp": 2**40}
RULES = ("--jwt-issuer", CLAIMS["iss"], "--jwt-audience", CLAIMS["aud"])
JOBS = "applications/app/jobs"
FILTER = "org.apache.spark.ui.JWSFilter"


def encoded(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


def pem_of(key: Any) -> bytes:
    return bytes(
        key.public_key().public_bytes(serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    )


def jwk_of(key: Any, **members: str) -> dict[str, str]:
    if isinstance(key, ed25519.Ed25519PrivateKey):
        raw = key.public_key().public_bytes(serialization.Encoding.Raw, serialization.PublicFormat.Raw)
        return {"kty": "OKP", "crv": "Ed25519", "x": encoded(raw), **members}
    numbers = key.public_key().public_numbers()
    size = (key.key_size + 7) // 8
    if isinstance(key, rsa.RSAPrivateKey):
        return {"kty": "RSA", "n": encoded(numbers.n.to_bytes(size, "big")), "e": "AQAB", **members}
    x, y = (encoded(number.to_bytes(size, "big")) for number in (numbers.x, numbers.y))
    return {"kty": "EC", "crv": f"P-{key.key_size}", "x": x, "y": y, **members}


def token(algorithm: str = "HS256", header: dict[str, Any] | None = None, **claims: Any) -> str:
    """A claim of None is left out."""
    payload = {name: value for name, value in {**CLAIMS, **claims}.items() if value is not None}
    return str(jwt.encode(payload, SIGNERS.get(algorithm, SECRET), algorithm, header))


def forged(header: dict[str, Any], secret: bytes | None, payload: Any = CLAIMS) -> str:
    """What PyJWT would refuse to make."""
    text = ".".join(encoded(json.dumps(part).encode()) for part in (header, payload))
    return f"{text}.{encoded(hmac.digest(secret, text.encode(), hashlib.sha256)) if secret else ''}"


def present(server: Server, bearer: str, route: str = JOBS) -> Reply:
    return server.get(route, {"Authorization": f"Bearer {bearer}"})


def written(path: Path, content: str | bytes) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.fixture(scope="module")
def home(tmp_path_factory: pytest.TempPathFactory) -> Path:
    directory = tmp_path_factory.mktemp("identity")
    write_run(directory / "logs", "app", "olga", {"spark.ui.view.acls.groups": "analysts"})
    written(directory / "secret", f"{SECRET}\r\n")
    written(directory / "keys.pem", b"".join(map(pem_of, dict.fromkeys(SIGNERS.values()))))
    written(directory / "keys.json", json.dumps({"keys": [jwk_of(key) for key in dict.fromkeys(SIGNERS.values())]}))
    return directory


@pytest.fixture
def logs(home: Path) -> Path:
    return home / "logs"


@pytest.fixture(scope="module")
def store(home: Path) -> Path:
    return home / "store"


@pytest.fixture(scope="module")
def server(home: Path, store: Path) -> Iterator[Server]:
    keys = ["--jwt-secret-file", home / "secret", "--jwt-keys", home / "keys.pem"]
    with Server(
        [home / "logs", "--store", store, "--data", home / "data", "--acls", *keys, *RULES], home / "log"
    ) as started:
        yield started


@pytest.mark.parametrize("algorithm", ["HS256", "HS384", "HS512", *SIGNERS])
def test_a_token_counts_only_with_its_own_signature(server: Server, algorithm: str) -> None:
    good, other = token(algorithm), token(algorithm, sub="stan")
    assert (present(server, good).status, present(server, other).status) == (200, 403)
    text, signature = good.rsplit(".", 1)
    for wrong in other.rsplit(".", 1)[1], "", signature[:8], encoded(bytes(len(signature) * 3 // 4)):
        reply = present(server, f"{text}.{wrong}")
        assert (reply.status, reply.text) == (401, "The token's signature is wrong.")


def test_a_key_set_verifies_every_algorithm_but_is_never_a_secret(serve: Serve, logs: Path, home: Path) -> None:
    server = serve(logs, "--jwt-keys", home / "keys.json", *RULES)
    assert {present(server, token(algorithm)).status for algorithm in SIGNERS} == {200}
    for public in (home / "keys.json").read_bytes(), pem_of(RSA):
        assert "no key for the token's algorithm" in present(server, forged({"alg": "HS256"}, public)).text


def test_a_key_serves_only_its_id_algorithm_and_use(serve: Serve, logs: Path, tmp_path: Path) -> None:
    keys = [jwk_of(RSA, kid="one", alg="RS256"), jwk_of(SIGNERS["ES256"], use="enc"), {"kty": "unheard of"}, None]
    server = serve(logs, "--jwt-keys", written(tmp_path / "keys", json.dumps({"keys": keys})), *RULES)
    tokens = token("RS256", {"kid": "one"}), token("RS256", {"kid": "two"}), token("PS256"), token("ES256")
    assert [present(server, bearer).status for bearer in tokens] == [200, 401, 401, 401]


@pytest.mark.parametrize(
    ("bearer", "words"),
    [
        (forged({"alg": "none"}, None), "algorithm is not accepted"),
        (forged({"alg": "hs256"}, SECRET.encode()), "algorithm is not accepted"),
        (forged({"alg": "HS256\0"}, SECRET.encode()), "algorithm is not accepted"),
        (forged({}, SECRET.encode()), "algorithm is not accepted"),
        (forged({"alg": "HS256"}, pem_of(RSA)), "signature is wrong"),
        (forged({"alg": "HS256", "jwk": {"kty": "oct", "k": encoded(b"k" * 32)}}, b"k" * 32), "signature is wrong"),
        (forged({"alg": "HS256", "crit": ["b64"]}, SECRET.encode()), "extension"),
        (forged({"alg": "HS256"}, SECRET.encode(), ["olga"]), "not a signed"),
        (token(exp=1), "has expired"),
        (token(exp=None), "no exp claim"),
        (token("ES256", exp=None), "no exp claim"),
        (forged({"alg": "HS256"}, SECRET.encode(), {**CLAIMS, "exp": None}), "must be numbers"),
        (token(exp=float("inf")), "must be numbers"),
        (token(exp="never"), "must be numbers"),
        (token(exp=float("nan")), "must be numbers"),
        (token(nbf=2**40), "not valid yet"),
        (token(iss="https://login.example/"), "another issuer"),
        (token(iss=None), "another issuer"),
        (token(aud=["wiki", "History"]), "audience differs"),
        (token(aud=None), "audience differs"),
        (token(sub=None), "names no user"),
        (token(sub=""), "names no user"),
        (token(sub=["olga"]), "names no user"),
        (token(sub="olga\0"), "names no user"),
        (token() + "=", "not a signed"),
        (token() + ".x", "not a signed"),
        ("..", "not a signed"),
        ("word", "not a signed"),
        ("", "no bearer token"),
    ],
    ids=lambda value: value if " " in value else "",
)
def test_a_bad_token_is_told_what_is_wrong(server: Server, bearer: str, words: str) -> None:
    reply = present(server, bearer)
    assert reply.status == 401 and words in reply.text
    assert reply.headers["WWW-Authenticate"].startswith("Bearer ")


def test_times_audiences_and_groups_take_every_form(server: Server) -> None:
    now = time.time()
    assert present(server, token(exp=now + 600.5, nbf=int(now) + 20, aud=["wiki", "history"])).status == 200
    assert present(server, token(exp=now - 1)).status == 401
    for groups, status in (["staff", 7, "analysts"], 200), ("analysts", 200), (["staff,analysts"], 403), ([], 403):
        assert present(server, token(sub="mel", groups=groups)).status == status


def test_claims_can_be_chosen_by_name_or_by_path(serve: Serve, logs: Path, home: Path) -> None:
    claims = ("--jwt-user-claim", "https://example.com/name", "--jwt-groups-claim", "realm.roles")
    server = serve(logs, "--acls", "--jwt-secret-file", home / "secret", *claims)
    name: dict[str, Any] = {"https://example.com/name": "mel"}
    assert present(server, token(aud=None, **name)).text == 'user "mel" is not authorized'
    assert present(server, token(aud=None, realm={"roles": ["analysts"]}, **name)).status == 200
    assert "no --jwt-audience" in present(server, token(**name)).text


def test_a_browser_is_asked_for_the_token_as_a_password(server: Server) -> None:
    challenges = server.get(JOBS).headers.get_all("WWW-Authenticate", [])
    assert [challenge.split()[0] for challenge in challenges] == ["Bearer", "Basic"]
    assert server.get(JOBS, {"Authorization": f"Basic {base64.b64encode(f'any:{token()}'.encode()).decode()}"}).json()
    assert server.get(JOBS, {"Authorization": f"bearer  {token()}"}).json()
    assert server.get(f"{JOBS}?access_token={token()}", {"Cookie": f"token={token()}"}).status == 401


def test_a_gateways_cookie_may_hold_the_token(serve: Serve, logs: Path, home: Path) -> None:
    server = serve(logs, "--jwt-secret-file", home / "secret", "--jwt-cookie", "hadoop-jwt", *RULES)
    assert server.get(JOBS, {"Cookie": f'theme=dark; bare; hadoop-jwt="{token()}"'}).status == 200
    refusal = server.get(JOBS, {"Cookie": f"not-hadoop-jwt={token()}"})
    assert refusal.headers.get_all("WWW-Authenticate") == ['Bearer realm="afterglow"']


@pytest.mark.concurrent
def test_keys_are_read_again_on_sighup_and_outlast_a_bad_file(serve: Serve, logs: Path, tmp_path: Path) -> None:
    server = serve(logs, "--jwt-keys", written(tmp_path / "keys", pem_of(RSA)), *RULES)
    for content in [json.dumps(jwk_of(SIGNERS["ES256"])), "half a file"]:
        written(tmp_path / "keys", content)
        server.reload()
        assert [present(server, token(algorithm)).status for algorithm in ("RS256", "ES256")] == [401, 200]
    assert "keeping the old keys" in server.log()


@pytest.mark.parametrize("setting", ["param.secretKey=", "params=other=1,secretKey="])
def test_sparks_own_filter_works_with_its_settings(serve: Serve, logs: Path, setting: str) -> None:
    words = ("--conf", f"spark.ui.filters={FILTER}", "--conf", f"spark.{FILTER}.{setting}{encoded(SECRET.encode())}=")
    nameless = token(sub=None, exp=None)
    server = serve(logs, *words)
    assert [present(server, bearer).status for bearer in (nameless, token(exp=1), "")] == [200, 401, 401]
    server = serve(logs, *words, "--acls")
    assert [present(server, bearer).status for bearer in (nameless, token())] == [401, 200]
    assert encoded(SECRET.encode()) not in run("config", logs, *words).stdout


def test_only_the_filters_own_tokens_may_lack_an_expiry(serve: Serve, logs: Path, home: Path) -> None:
    words = (f"--conf=spark.ui.filters={FILTER}", f"--conf=spark.{FILTER}.param.secretKey={encoded(SECRET.encode())}")
    server = serve(logs, *words, "--jwt-keys", home / "keys.pem", *RULES)
    assert [present(server, token(algorithm, exp=None)).status for algorithm in ("HS256", "RS256")] == [200, 401]


def from_address(server: Server, address: str, *headers: tuple[str, str]) -> int:
    with contextlib.closing(server.connect()) as connection:
        host = "::1" if ":" in address else "127.0.0.1"
        connection.sock = socket.create_connection((host, server.port), source_address=(address, 0))
        connection.putrequest("GET", f"/api/v1/{JOBS}")
        for header in headers:
            connection.putheader(*header)
        connection.endheaders()
        return connection.getresponse().status


def test_the_header_counts_only_from_a_trusted_address(serve: Serve, logs: Path) -> None:
    ranges = ("--trusted-proxy", "127.0.0.8/29, fd00::/8", "--trusted-proxy", "127.0.1.1")
    server = serve(logs, "--acls", "--user-header", "X-User", *ranges)
    trusted = {"127.0.0.8", "127.0.0.15", "127.0.1.1"}
    for address in *trusted, "127.0.0.1", "127.0.0.7", "127.0.0.16", "127.0.1.0":
        headers = ("x-user", "olga"), ("X-Forwarded-For", "127.0.0.8")
        assert from_address(server, address, *headers) == (200 if address in trusted else 401), address


@pytest.mark.parametrize(("trusted", "statuses"), [("127.0.0.0/8", [200, 401]), ("::/127", [401, 200])])
def test_ranges_work_on_a_socket_for_both_families(serve: Serve, logs: Path, trusted: str, statuses: list[int]) -> None:
    require_ipv6()
    server = serve(logs, "--bind", "::", "--user-header", "X-User", "--trusted-proxy", trusted)
    assert [from_address(server, address, ("X-User", "olga")) for address in ("127.0.0.1", "::1")] == statuses


def test_repeated_headers_are_refused_and_a_token_stands_in_for_the_proxy(serve: Serve, logs: Path, home: Path) -> None:
    server = serve(
        logs, "--acls", *BEHIND_PROXY, "--groups-header", "X-Groups", "--jwt-keys", home / "keys.pem", *RULES
    )
    olga, mel, bearer = ("X-User", "olga"), ("X-User", "mel"), ("Authorization", f"Bearer {token('ES256')}")
    assert from_address(server, "127.0.0.1", olga, mel, bearer) == 401
    assert from_address(server, "127.0.0.1", mel, ("X-Groups", "analysts"), ("x-groups", "staff")) == 401
    assert from_address(server, "127.0.0.1", bearer, bearer) == 401
    assert from_address(server, "127.0.0.1", mel, bearer) == 403
    assert from_address(server, "127.0.0.1", ("X-User", ""), bearer) == 200
    assert from_address(server, "127.0.0.2", mel, bearer) == 200


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--acls"], "needs a way to tell who asks"),
        (["--conf=spark.history.ui.acls.enable=TRUE"], "spark.history.ui.acls.enable needs a way to tell who asks"),
        (["--allow-actions", "--admins=*"], "--allow-actions needs a way to tell who asks"),
        (["--allow-actions", *BEHIND_PROXY], "--allow-actions needs --admins"),
        (["--conf=spark.ui.filters=com.example.Sso"], "cannot run com.example.Sso"),
        ([f"--conf=spark.ui.filters={FILTER}"], "param.secretKey"),
        (["--user-header=X-User"], "--user-header needs --trusted-proxy"),
        (["--trusted-proxy=10.0.0.1"], "--trusted-proxy needs --user-header"),
        (["--jwt-issuer=me"], "--jwt-issuer needs --jwt-keys"),
        *(
            (["--user-header=X-User", f"--trusted-proxy={text}"], f'not "{text}"')
            for text in ("10.0.0.0/33", "10.0.0.0/", "10.0.0.0/-0", "10.1", "::/129", "proxy.example")
        ),
        (["--conf=spark.ui.xXssProtection=0\r\nSet-Cookie: a"], "cannot be sent in its header"),
        (["--conf=spark.ui.allowFramingFrom=a; script-src *"], "cannot be sent in its header"),
    ],
)
def test_protection_that_cannot_be_given_stops_the_start(words: list[str], message: str) -> None:
    result = run("serve", SAMPLES, "--port", 0, *words)
    assert result.returncode == 2 and message in result.stderr


@pytest.mark.parametrize(
    ("option", "content", "message"),
    [
        ("--jwt-secret-file", "short", "a secret needs at least 32 bytes"),
        ("--jwt-secret-file", pem_of(RSA), "give it to --jwt-keys"),
        ("--jwt-keys", SECRET, "no usable public key"),
        ("--jwt-keys", pem_of(rsa.generate_private_key(65537, 1024)), "at least 2048 bits"),
    ],
    ids=["short", "key as secret", "secret as key", "weak"],
)
def test_an_unfit_key_stops_the_start(tmp_path: Path, option: str, content: str | bytes, message: str) -> None:
    errors = run("serve", SAMPLES, "--port", 0, option, written(tmp_path / "key", content)).stderr
    assert str(tmp_path / "key") in errors and message in errors and SECRET not in errors
    assert message in run("config", SAMPLES, option, tmp_path / "key").stdout.splitlines()[-1]


def test_a_filter_that_something_else_replaces_is_only_reported(serve: Serve, logs: Path) -> None:
    server = serve(logs, *BEHIND_PROXY, "--conf=spark.ui.filters=com.example.Sso")
    assert "com.example.Sso has no effect" in server.log() and server.get(JOBS).status == 401
    assert serve(logs, "--conf=spark.ui.filters=com.example.Sso", "--conf=spark.ui.filters=").get(JOBS).status == 200
