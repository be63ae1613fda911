"""Damage that a read finds after the reply has begun."""

from __future__ import annotations

import hashlib
import http.client
import random
from pathlib import Path

import pytest

from tests.harness.runs import NO_SCANS, flip_byte, job_count, put, reindex, replays, run_events, table_file
from tests.harness.support import Serve, Server, log_bytes, run, wait_until

JOBS = 2000


@pytest.fixture
def log(logs: Path) -> Path:
    chance = random.Random(1)
    events = run_events("app-x", jobs=[None] * JOBS)
    for event in events[2:-1:2]:
        event["Properties"] = {"spark.job.description": chance.randbytes(500).hex()}
    return put(logs / "app-x", log_bytes(events))


def assert_reply_is_cut(server: Server) -> None:
    with pytest.raises(http.client.IncompleteRead):
        server.get("applications/app-x/jobs")


def test_the_store_is_retired_on_disk(serve: Serve, log: Path, store: Path) -> None:
    reindex(log.parent, store)
    table = table_file(store, "app-x")
    flip_byte(table, table.stat().st_size // 2)
    server = serve(log.parent, *NO_SCANS).wait_until_ready()
    assert server.get("applications/app-x/environment").status == 200
    hidden = log.rename(log.with_name(".hidden"))  # so that this server cannot rebuild the store
    assert_reply_is_cut(server)
    server.stop()
    hidden.rename(log)
    assert "a read has found damage" in run("store", "ls", "--store", store).stdout
    server = serve(log.parent)
    assert (job_count(server, "app-x"), replays(server)) == (JOBS, 1)


@pytest.mark.parametrize("is_restarted", [False, True])
def test_it_does_not_come_back_from_the_shared_store(
    serve: Serve, log: Path, store: Path, tmp_path: Path, is_restarted: bool
) -> None:
    sharing = ("--shared-store", tmp_path / "shared")
    reindex(log.parent, store, *sharing)
    (bundle,) = tmp_path.glob("shared/*/*.store")
    table = table_file(store, "app-x")
    sound = table.read_bytes()
    flip_byte(table, len(sound) // 2)
    body = bundle.read_bytes()[:-32].replace(sound, table.read_bytes())
    damaged = body + hashlib.sha256(body).digest()  # as if it had been damaged before it was published
    bundle.write_bytes(damaged)

    server = serve(log.parent, *NO_SCANS, *sharing).wait_until_ready()
    assert server.get("applications/app-x/environment").status == 200
    if is_restarted:
        hidden = log.rename(log.with_name(".hidden"))
        assert_reply_is_cut(server)
        server.stop()
        hidden.rename(log)
        server = serve(log.parent, *sharing)
        assert job_count(server, "app-x") == JOBS
    else:
        assert_reply_is_cut(server)
    wait_until(lambda: bundle.read_bytes() != damaged, "a new store to be published")
    replica = serve(log.parent, "--store", tmp_path / "replica", *sharing)
    assert (job_count(replica, "app-x"), replays(replica)) == (JOBS, 0)
