"""Credentials go only to the service that they are for. Both services are stand-ins on loopback."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

import pytest

from tests.harness.object_store import refusal, s3_error
from tests.harness.proxy import Answer, Proxy

AWS_KEYS = {"AWS_ACCESS_KEY_ID": "AMAZONID", "AWS_SECRET_ACCESS_KEY": "hush", "AWS_SESSION_TOKEN": "AMAZONTOKEN"}
S3A_KEYS = {"access.key": "AMAZONID", "secret.key": "hush", "session.token": "AMAZONTOKEN"}


@contextlib.contextmanager
def denying_service() -> Iterator[Proxy]:
    with contextlib.closing(Proxy(None)) as proxy:
        proxy.rule = lambda _: s3_error(403, "AccessDenied")
        yield proxy


@pytest.fixture
def amazon(monkeypatch: pytest.MonkeyPatch) -> Iterator[Proxy]:
    with denying_service() as proxy:
        for name, value in {"AWS_ENDPOINT_URL": proxy.url, "AWS_EC2_METADATA_DISABLED": "true", **AWS_KEYS}.items():
            monkeypatch.setenv(name, value)
        for name in "AWS_SHARED_CREDENTIALS_FILE", "AWS_CONFIG_FILE":
            monkeypatch.setenv(name, "/dev/null")
        yield proxy


@pytest.fixture
def google(monkeypatch: pytest.MonkeyPatch) -> Iterator[Proxy]:
    with denying_service() as proxy:
        monkeypatch.setenv("GS_ENDPOINT_URL", proxy.url)
        yield proxy


def conf(prefix: str, settings: dict[str, str]) -> list[str]:
    return [f"--conf={prefix}.{name}={value}" for name, value in settings.items()]


def credentials_at(service: Proxy) -> set[tuple[str, str | None]]:
    """The key id and the session token of each request."""
    headers = [request.headers for request in service.requests]
    ids = [each.get("authorization", "").partition("Credential=")[2].partition("/")[0] for each in headers]
    return {(key_id, each.get("x-amz-security-token")) for key_id, each in zip(ids, headers, strict=True)}


def test_google_gets_nothing_that_is_meant_for_amazon(
    amazon: Proxy, google: Proxy, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("AWS_CONTAINER_CREDENTIALS_FULL_URI", amazon.url)
    settings = {"endpoint": amazon.url, **S3A_KEYS}
    for words in [], conf("fs.s3a", settings), conf("fs.s3a.bucket.logs", settings):
        assert "set GS_ACCESS_KEY_ID and GS_SECRET_ACCESS_KEY" in refusal("gs://logs/app-1", *words)
    for name in AWS_KEYS:
        monkeypatch.delenv(name)
    refusal("gs://logs/app-1")
    assert (credentials_at(google), amazon.requests) == ({("", None)}, [])


@pytest.mark.parametrize(
    ("prefix", "key_id"), [("fs.other", "VARIABLE"), ("fs.gs", "SET"), ("fs.gs.bucket.logs", "SET")]
)
def test_each_service_gets_its_own_key(
    amazon: Proxy, google: Proxy, monkeypatch: pytest.MonkeyPatch, prefix: str, key_id: str
) -> None:
    monkeypatch.setenv("GS_ACCESS_KEY_ID", "VARIABLE")
    monkeypatch.setenv("GS_SECRET_ACCESS_KEY", "hush")
    for scheme in "gs", "s3":
        refusal(f"{scheme}://logs/app-1", *conf(prefix, {"access.key": "SET", "secret.key": "hush"}))
    assert (credentials_at(google), credentials_at(amazon)) == ({(key_id, None)}, {("AMAZONID", "AMAZONTOKEN")})


def test_a_bucket_with_its_own_key_does_not_get_the_general_session_token(amazon: Proxy) -> None:
    with denying_service() as other:
        own = conf("fs.s3a.bucket.own", {"endpoint": other.url, "access.key": "OWN", "secret.key": "hush"})
        for bucket in "own", "logs":
            refusal(f"s3a://{bucket}/app-1", *own, *conf("fs.s3a", S3A_KEYS))
        assert (credentials_at(other), credentials_at(amazon)) == ({("OWN", None)}, {("AMAZONID", "AMAZONTOKEN")})


@pytest.mark.parametrize("location", ["s3://logs/app-1", "gs://logs/app-1", "abfss://logs@account/app-1"])
def test_a_redirect_is_not_followed(
    amazon: Proxy, google: Proxy, monkeypatch: pytest.MonkeyPatch, location: str
) -> None:
    monkeypatch.delenv("AZURE_STORAGE_ACCOUNT", raising=False)
    monkeypatch.setenv("AZURE_STORAGE_SERVICE_ENDPOINT", amazon.url)
    monkeypatch.setenv("AZURE_STORAGE_SAS_TOKEN", "sig=hush")
    with denying_service() as other:
        amazon.rule = google.rule = lambda request: Answer(307, b"", (("Location", other.url + request.target),))
        assert "307" in refusal(location)
        assert not other.requests
