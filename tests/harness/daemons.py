"""Requests to other programs' servers, and from afterglow to a stand-in."""

from __future__ import annotations

import contextlib
import http.client
from collections.abc import Mapping
from urllib.parse import parse_qsl, urlsplit

from tests.harness.proxy import Request
from tests.harness.support import Reply


def call(
    connection: http.client.HTTPConnection,
    method: str,
    target: str,
    body: bytes = b"",
    headers: Mapping[str, str] | None = None,
) -> Reply:
    """Fails unless the server does as it is asked."""
    with contextlib.closing(connection):
        connection.request(method, target, body, dict(headers or {}))
        response = connection.getresponse()
        reply = Reply(response.status, response.headers, response.read())
    assert reply.status < 400, reply.body
    return reply


def query_of(request: Request) -> dict[str, str]:
    return dict(parse_qsl(urlsplit(request.target).query))
