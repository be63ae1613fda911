"""A platform's usual settings, from tests/fixtures/platforms/, and a stand-in for its issuer of tokens."""

from __future__ import annotations

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from tests.harness.proxy import Answer, Proxy, Request
from tests.harness.support import ROOT, SAMPLE_IDS, Server


def install(platform: str, conf: Path, **endpoints: object) -> None:
    """Copies its files into $SPARK_CONF_DIR, with each @NAME@ filled in."""
    source = ROOT / "tests/fixtures/platforms" / platform
    for file in filter(Path.is_file, source.rglob("*")):
        text, copy = file.read_text(), conf / file.relative_to(source)
        for name, value in endpoints.items():
            text = text.replace(f"@{name.upper()}@", str(value))
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text)


def check_answers(server: Server, local: Server, ask: Callable[[str], Any] | None = None) -> None:
    """The server's log directories hold a copy of samples/."""
    server.wait_until_ready()
    ask = ask or server.json
    assert [application["id"] for application in ask("applications")] == local.listed()
    for app, route in itertools.product(SAMPLE_IDS, ("jobs", "stages", "sql")):
        assert ask(f"applications/{app}/{route}") == local.json(f"applications/{app}/{route}"), (app, route)
    assert "WARN" not in server.log().upper()


def form_of(request: Request) -> dict[str, str]:
    return dict(parse_qsl(request.body.decode()))


class TokenIssuer(Proxy):
    """Gives each request a new bearer token. The tests check what it was asked."""

    def __init__(self) -> None:
        super().__init__(None)
        self.valid: set[str] = set()
        self.rule = self.issue

    def issue(self, request: Request) -> Answer:
        self.valid.add(token := f"hush-{len(self.requests)}")
        if request.target.endswith(":generateAccessToken"):
            return Answer(200, json.dumps({"accessToken": token, "expireTime": "2999-01-01T00:00:00Z"}).encode())
        life = "3599" if "metadata" in request.headers else 3599  # Azure's metadata service writes it as a text.
        return Answer(200, json.dumps({"access_token": token, "expires_in": life, "token_type": "Bearer"}).encode())

    def admits(self, request: Request) -> bool:
        """Takes the token off a request to the storage."""
        return request.headers.pop("authorization", "").removeprefix("Bearer ") in self.valid
