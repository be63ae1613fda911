"""The logs route."""

from __future__ import annotations

import http.client
import io
import random
import zipfile
from pathlib import Path

import pytest

from tests.harness.support import SAMPLES, Reply, Serve, Server, tiny_events, write_log


def members(reply: Reply) -> dict[str, bytes]:
    assert reply.status == 200
    with zipfile.ZipFile(io.BytesIO(reply.body)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_a_log_is_downloaded_unchanged_with_sparks_headers(samples: Server) -> None:
    reply = samples.get("applications/app-failures/logs", {"Accept-Encoding": "gzip"})
    assert members(reply) == {"app-failures.lz4": (SAMPLES / "app-failures.lz4").read_bytes()}
    assert reply.headers["Content-Type"] == "application/octet-stream"
    assert reply.headers["Content-Disposition"] == "attachment; filename=eventLogs-app-failures.zip"
    assert reply.headers["Content-Encoding"] is None


def test_a_rolling_log_comes_with_its_directory(samples: Server) -> None:
    files = {str(path.relative_to(SAMPLES)): path.read_bytes() for path in SAMPLES.glob("eventlog_v2_app-etl/*")}
    assert members(samples.get("applications/app-etl/logs")) == {"eventlog_v2_app-etl/": b"", **files}


def test_without_an_attempt_all_are_included(serve: Serve, logs: Path) -> None:
    for attempt in "12":
        write_log(logs / f"app-twice_{attempt}", tiny_events("app-twice", attempt))
    server = serve(logs)
    second = server.get("applications/app-twice/2/logs")
    assert set(members(second)) == {"app-twice_2"}
    assert second.headers["Content-Disposition"] == "attachment; filename=eventLogs-app-twice-2.zip"
    assert server.json("applications/app-twice/1")
    assert set(members(server.get("applications/app-twice/logs"))) == {"app-twice_1", "app-twice_2"}


@pytest.mark.parametrize(("path", "named"), [("app-absent", "app-absent/1"), ("app-tiny/3", "app-tiny/3")])
def test_an_unknown_log_gets_sparks_text(samples: Server, path: str, named: str) -> None:
    reply = samples.get(f"applications/{path}/logs")
    assert (reply.status, reply.text) == (404, f"no such app: {named}")
    assert reply.headers["Content-Disposition"] is None


def test_an_odd_id_stays_harmless_in_the_file_name(serve: Serve, logs: Path) -> None:
    app_id = '../a"; b\r\nX-Odd: é'
    write_log(logs / "odd", tiny_events(app_id))
    reply = serve(logs).wait_until_listed(app_id).get("applications/..%2Fa%22%3B%20b%0D%0AX-Odd:%20%C3%A9/logs")
    assert reply.headers["Content-Disposition"] == "attachment; filename=eventLogs-.._a___b__X-Odd____.zip"
    assert reply.headers["X-Odd"] is None


def test_a_download_that_fails_midway_is_visibly_cut(serve: Serve, logs: Path) -> None:
    directory = logs / "eventlog_v2_app-tiny"
    events = tiny_events()
    write_log(directory / "events_1_app-tiny", events[:-1])
    (directory / "events_2_app-tiny").write_bytes(random.Random(1).randbytes(24 << 20))
    last = write_log(directory / "events_3_app-tiny", events[-1:])
    (directory / "appstatus_app-tiny").touch()
    server = serve(logs).wait_until_listed("app-tiny")
    connection = server.connect()
    connection.request("GET", "/api/v1/applications/app-tiny/logs")
    with connection.getresponse() as response:
        assert response.status == 200
        last.unlink()
        with pytest.raises(http.client.IncompleteRead):
            response.read()
    connection.close()
    assert "events_3_app-tiny: No such file" in server.log()
