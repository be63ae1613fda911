"""What is refused at the start, before any request."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.harness.object_store import get, refusal
from tests.harness.proxy import Answer, Proxy
from tests.harness.support import SAMPLES, run


@pytest.fixture(autouse=True)
def _unused_endpoint(monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    with contextlib.closing(Proxy(None)) as proxy:
        proxy.rule = lambda request: Answer(400)
        monkeypatch.setenv("AWS_ENDPOINT_URL", proxy.url)
        monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
        monkeypatch.setenv("AWS_CONFIG_FILE", os.devnull)
        yield
        assert proxy.requests == []


@pytest.mark.parametrize("value", ["0", "-1", "1.5", "1e3", "NaN", "many", "", "4294967296", "18446744073709551617"])
def test_a_bad_bound_on_connections_is_refused(value: str) -> None:
    for command in "serve", "reindex":
        done = run(command, SAMPLES, "--max-connections", value)
        assert done.returncode == 2
        assert "--max-connections" in done.stderr


@pytest.mark.parametrize("value", [1, 4294967295])
def test_the_ends_of_its_range_are_taken(value: int) -> None:
    assert get(SAMPLES / "app-tiny", "jobs", "--max-connections", value)


@pytest.mark.parametrize(
    ("location", "complaint"),
    [
        ("ftp://host/log", "ftp:// is not supported: give a local path, s3://"),
        ("s3://", '"" is not the name of a bucket'),
        ("s3://a?b/log", '"a?b" is not the name of a bucket'),
        ("s3a://AKIA:hunter2@bucket/log", "names only a bucket and a path"),
        ("s3a://AKIA:hunter2/more@bucket/log", "names only a bucket and a path"),
    ],
)
def test_a_bad_url_is_refused(location: str, complaint: str) -> None:
    said = refusal(location)
    assert complaint in said
    assert "hunter2" not in said


@pytest.mark.parametrize("location", ["s3a://AKIA:hunter2@bucket/log", "s3://bucket/log?sig=hunter2"])
def test_a_secret_in_a_list_of_logs_is_refused_and_not_shown(tmp_path: Path, location: str) -> None:
    (tmp_path / "paths").write_text(location)
    done = run("reindex", "--logs-from", tmp_path / "paths")
    assert (done.returncode, "paths:1: " in done.stderr, "hunter2" in done.stdout + done.stderr) == (2, True, False)


@pytest.mark.parametrize("option", ["--store", "--data"])
def test_our_own_directories_are_local(option: str) -> None:
    done = run("reindex", SAMPLES, option, "s3://bucket/ours")
    assert (done.returncode, "must be local directories" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ("fs.s3a.path.style.access=maybe", "fs.s3a.path.style.access must be true or false"),
        ("fs.s3a.retry.limit=-1", 'fs.s3a.retry.limit cannot be "-1"'),
        ("fs.s3a.multipart.size=99999999999G", "fs.s3a.multipart.size cannot be"),
        ("fs.s3a.endpoint.region=a/b", '"a/b" is not the name of a region'),
    ],
)
def test_a_bad_setting_is_refused(setting: str, complaint: str) -> None:
    assert complaint in refusal("s3://bucket/log", "--conf", setting)
