"""A bucket of one test's own in MinIO, behind a proxy. conftest.py has the fixtures `minio` and `bucket`."""

from __future__ import annotations

import itertools
import json
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tests.harness.minio import Minio
from tests.harness.proxy import Answer, Cut, Proxy, Request, Rule, Silence
from tests.harness.support import PATIENCE_SECONDS, log_bytes, run, tiny_events, wait_until

QUICK_SCANS = ("--scan-interval", "50ms")
FEW_RETRIES = ("--conf", "fs.s3a.retry.limit=1")
NO_TIMEOUT = ("--conf", "fs.s3a.connection.timeout=1h")  # so that a request which a rule holds is not sent again


@dataclass
class Bucket:
    """The environment leads afterglow through the proxy. What a test itself puts and deletes goes past it."""

    minio: Minio
    name: str
    proxy: Proxy

    def url(self, key: str = "logs") -> str:
        return f"s3://{self.name}/{key}"

    def put(self, key: str, content: bytes) -> str:
        self.minio.request("PUT", f"{self.name}/{key}", content)
        return self.url(key)

    def put_log(self, app_id: str, key: str | None = None) -> str:
        return self.put(key or f"logs/{app_id}", log_bytes(tiny_events(app_id)))

    def delete(self, key: str) -> None:
        self.minio.request("DELETE", f"{self.name}/{key}")

    def reads(self) -> list[Request]:
        return [request for request in self.proxy.requests if not is_listing(request)]

    def wait_for_requests(self, count: int) -> None:
        wanted = len(self.proxy.requests) + count
        wait_until(lambda: len(self.proxy.requests) >= wanted, "more requests")


def is_listing(request: Request) -> bool:
    return "list-type=2" in request.target


def range_of(request: Request) -> range:
    first, last = re.findall(r"\d+", request.headers["range"])
    return range(int(first), int(last) + 1)


def s3_error(status: int, code: str, message: str = "", *headers: tuple[str, str]) -> Answer:
    return Answer(status, f"<Error><Code>{code}</Code><Message>{message}</Message></Error>".encode(), headers)


def at_first(count: int, fate: Answer | Cut | Silence, applies: Callable[[Request], bool] = lambda _: True) -> Rule:
    """A rule that spoils so many requests, and no more."""
    numbers = itertools.count()
    return lambda request: fate if applies(request) and next(numbers) < count else None


def together(count: int, applies: Callable[[Request], bool]) -> Callable[[Request], None]:
    """A rule that holds so many requests until all of them have come."""
    numbers, barrier = itertools.count(), threading.Barrier(count, timeout=PATIENCE_SECONDS)

    def hold(request: Request) -> None:
        if applies(request) and next(numbers) < count:
            barrier.wait()

    return hold


def get(log: object, route: str, *words: object) -> Any:
    done = run("get", log, route, *words)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def refusal(log: object, *words: object) -> str:
    done = run("get", log, "jobs", *words)
    assert done.returncode in (1, 2), done.stderr
    assert not done.stdout
    return done.stderr
