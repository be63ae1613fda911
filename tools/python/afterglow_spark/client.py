"""Requests to an afterglow server."""

from __future__ import annotations

import http.client
import json
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import quote

T = TypeVar("T")

PASSING_STATUSES = (429, 502, 503, 504)
FIRST_PAUSE_SECONDS = 0.5
LONGEST_PAUSE_SECONDS = 15.0
HINTS = {401: ' Check the option "token".', 403: " The user of this token may not view it."}


class AfterglowError(RuntimeError):
    """A bad option, or a request that failed. `status` is the server's, if it answered."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def attempt_path(app_id: str, attempt_id: str | None = None) -> str:
    return "/".join(quote(segment, safe="") for segment in ("applications", app_id, attempt_id) if segment)


@dataclass(frozen=True)
class Client:
    """Holds no connection, so it can be sent to executors. A route is relative to /api/v1, or begins with /."""

    url: str
    token: str | None = field(default=None, repr=False)
    certificates: str | None = field(default=None, repr=False)  # PEM text; None trusts the system's
    timeout: float = 300
    retries: int = 4

    def open(self, route: str) -> http.client.HTTPResponse:
        """The caller reads and closes the answer. Only its beginning is retried."""
        return self._retrying(route, lambda: self._send(route))

    def json(self, route: str) -> Any:
        def read() -> bytes:
            with self._send(route) as answer:
                return answer.read()

        try:
            return json.loads(self._retrying(route, read))
        except ValueError:
            raise AfterglowError(f"{self.address(route)} did not answer in JSON: is it an afterglow server?") from None

    def wait_for_listing(self) -> None:
        """A server that has just started answers while it is still finding its logs, or cannot reach them yet."""
        deadline = time.monotonic() + self.timeout
        while self.json("search?limit=0")["partial"] or self._has_unseen_directory():
            if time.monotonic() > deadline:
                raise AfterglowError(
                    f"{self.url} has not listed all its logs after {self.timeout:g} seconds: see its /healthz"
                )
            time.sleep(FIRST_PAUSE_SECONDS)

    def address(self, route: str) -> str:
        return self.url + route if route.startswith("/") else f"{self.url}/api/v1/{route}"

    def _has_unseen_directory(self) -> bool:
        try:
            directories = self.json("/healthz")["logDirectories"]
        except AfterglowError as error:
            if error.status in (401, 403, 404):  # a gateway need not pass it on
                return False
            raise
        return any("lastGoodScan" not in directory for directory in directories)

    def _send(self, route: str) -> http.client.HTTPResponse:
        request = urllib.request.Request(self.address(route))
        if self.token:
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        context = ssl.create_default_context(cadata=self.certificates) if self.certificates else None
        answer: http.client.HTTPResponse = urllib.request.urlopen(request, timeout=self.timeout, context=context)
        return answer

    def _retrying(self, route: str, attempt: Callable[[], T]) -> T:
        failures = 0
        while True:
            try:
                return attempt()
            except (OSError, http.client.HTTPException) as error:
                failure, may_pass = self._explain(route, error)
            if not may_pass or failures == self.retries:
                raise failure
            time.sleep(min(FIRST_PAUSE_SECONDS * 2**failures, LONGEST_PAUSE_SECONDS))
            failures += 1

    def _explain(self, route: str, error: Exception) -> tuple[AfterglowError, bool]:
        """The error to raise, and whether its cause may pass."""
        if isinstance(error, urllib.error.HTTPError):
            with error:
                text = error.read(1000).decode(errors="replace").strip()
            message = f"{self.address(route)} answered {error.code}: {text}{HINTS.get(error.code, '')}"
            return AfterglowError(message, error.code), error.code in PASSING_STATUSES
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        if isinstance(reason, ssl.SSLCertVerificationError):
            message = f'cannot trust {self.url}: {reason.verify_message}. The option "caFile" names whom to trust.'
            return AfterglowError(message), False
        return AfterglowError(f"no answer from {self.address(route)}: {reason}"), True
