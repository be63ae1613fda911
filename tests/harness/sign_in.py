"""A browser that signs in through a load balancer, and two OpenID providers on loopback: a real one and a stand-in."""

from __future__ import annotations

import contextlib
import http.client
import itertools
import json
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import ed25519

from tests.harness.launcher import Process
from tests.harness.services import OIDC_PINS, find_node, find_oidc_provider
from tests.harness.support import PATIENCE_SECONDS, Reply, Server

PUBLIC_URL = "https://history.example/spark"
CLIENT_SECRET = "made up: with + and % to encode"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def params_of(url: str) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(url).query))


def call(url: str, method: str = "GET", headers: dict[str, str] | None = None, body: str | None = None) -> Reply:
    parts = urlsplit(url)
    assert parts.hostname == "127.0.0.1", url
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", parts.port, timeout=PATIENCE_SECONDS)) as client:
        client.request(method, f"{parts.path}?{parts.query}".rstrip("?"), body, headers or {})
        response = client.getresponse()
        return Reply(response.status, response.headers, response.read())


class Browser:
    """Each request for PUBLIC_URL goes to the next replica. A URL that starts with a slash is below PUBLIC_URL."""

    def __init__(self, *replicas: Server, user: str | None = None) -> None:
        self._replicas = itertools.cycle(replicas)
        self.cookies: dict[str, str] = {}
        self.provider_cookies: dict[str, str] = {"user": user} if user else {}
        self.url = ""

    def ask(
        self, url: str, method: str = "GET", headers: dict[str, str] | None = None, body: str | None = None
    ) -> Reply:
        self.url = url = PUBLIC_URL + url if url.startswith("/") else url
        is_ours = url.startswith(f"{PUBLIC_URL}/")
        jar = self.cookies if is_ours else self.provider_cookies
        if is_ours:
            url = url.replace("https://history.example", f"http://127.0.0.1:{next(self._replicas).port}", 1)
        reply = call(url, method, {"Cookie": "; ".join(map("=".join, jar.items())), **(headers or {})}, body)
        for cookie in reply.headers.get_all("Set-Cookie", []):
            name, value = cookie.split(";")[0].split("=", 1)
            assert len(name + value) <= 4096
            jar[name] = value
            if not value:
                del jar[name]
        return reply

    def open(self, url: str, until: str | None = None) -> Reply:
        """Follows redirects. With `until`, it stops before the first whose address has that, and leaves it in `url`."""
        for _ in range(10):
            reply = self.ask(url, headers={"Sec-Fetch-Mode": "navigate"})
            if reply.status not in (302, 303):
                return reply
            self.url = url = urljoin(self.url, reply.headers["Location"])
            if until and until in url:
                return reply
        raise AssertionError(f"the redirects go round in a circle, through {url}")

    def user(self) -> str | None:
        reply = self.ask("/auth/user")
        assert reply.status in (200, 401), reply
        return str(reply.json()["user"]) if reply.status == 200 else None


class RealProvider(Process):
    def __init__(self, output: Path) -> None:
        script = OIDC_PINS / "provider.mjs"
        super().__init__([find_node(), script, find_oidc_provider(), PUBLIC_URL, CLIENT_SECRET], output)
        self.issuer = self.wait_for_output(r"serving (\S+)/\n")[1]

    def rotate(self) -> None:
        assert call(f"{self.issuer}/rotate", "POST").status == 200

    def access_token(self, audience: str) -> str:
        headers = {**FORM, "Authorization": "Basic cm9ib3Q6cm9ib3Q="}  # robot:robot
        form = urlencode({"grant_type": "client_credentials", "resource": audience})
        return str(call(f"{self.issuer}/token", "POST", headers, form).json()["access_token"])


class StandInProvider:
    """It signs everybody in as olga, and says whatever a test wants. A member that is None is left out."""

    def __init__(self, port: int) -> None:
        self.issuer = f"http://127.0.0.1:{port}"
        self.key = ed25519.Ed25519PrivateKey.generate()
        self.signer = self.key
        self.discovery: dict[str, Any] = {}
        self.claims: dict[str, Any] = {}
        self.user_info: dict[str, Any] = {"sub": "olga"}
        self.statuses: dict[str, int] = {}
        self.headers: dict[str, str] = {}
        self.forms: defaultdict[str, list[dict[str, str]]] = defaultdict(list)
        self.may_answer = threading.Event()
        self.may_answer.set()

    def token(self, **claims: Any) -> str:
        usual = {"iss": self.issuer, "aud": "history", "sub": "olga", "exp": time.time() + 600}
        payload = {name: value for name, value in {**usual, **claims}.items() if value is not None}
        return str(jwt.encode(payload, self.signer, "EdDSA"))

    def answer(self, target: str, form: dict[str, str]) -> tuple[int, dict[str, str], Any]:
        path, query = urlsplit(target).path.split("/")[-1], params_of(target)
        self.forms[path].append(form)
        self.may_answer.wait(PATIENCE_SECONDS)
        if path in self.statuses:
            return self.statuses[path], {}, {"error": "<b>no</b>"}
        if path == "authorization":  # The code is the nonce, so nothing need be remembered.
            back = urlencode({"state": query["state"], "code": query["nonce"]})
            return 302, {"Location": f"{query['redirect_uri']}?{back}"}, None
        if path == "token":
            return 200, {}, {"id_token": self.token(**{"nonce": form["code"], **self.claims}), "access_token": "a"}
        if path == "jwks":
            return 200, self.headers, {"keys": [json.loads(jwt.algorithms.OKPAlgorithm.to_jwk(self.key.public_key()))]}
        if path == "userinfo":
            return 200, {}, self.user_info
        endpoints = {f"{name}_endpoint": f"{self.issuer}/{name}?p=1" for name in ("authorization", "token", "userinfo")}
        return 200, {}, {"issuer": self.issuer, "jwks_uri": f"{self.issuer}/jwks", **endpoints, **self.discovery}


@contextlib.contextmanager
def stand_in_provider() -> Iterator[StandInProvider]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()))
            status, headers, body = provider.answer(self.path, form)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        provider = StandInProvider(server.server_port)
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield provider
        finally:
            provider.may_answer.set()
            server.shutdown()
