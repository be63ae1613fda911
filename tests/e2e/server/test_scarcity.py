"""What the system refuses, such as a thread, is an error or makes the work slower. It never aborts."""

from __future__ import annotations

import contextlib
import hashlib
import http.client
import itertools
import os
import random
import re
import resource
import subprocess
from pathlib import Path

import pytest

from tests.harness.acting import admin_of, directory_of, unzipped
from tests.harness.certificates import FILES, trusting
from tests.harness.launcher import ServerError
from tests.harness.programs import MIB
from tests.harness.support import (
    AFTERGLOW,
    ALL_TASKS,
    SAMPLES,
    WIDE_TASKS,
    Server,
    log_bytes,
    run,
    tiny_events,
    wait_until,
    write_around,
    write_log,
    zstd,
)

DOWNLOAD = "applications/app-big/logs"


@pytest.fixture
def big_log(logs):
    """Its download is far more than the sockets hold."""
    directory = logs / "eventlog_v2_app-big"
    events = tiny_events("app-big")
    write_log(directory / "events_1_app-big", events[:-1])
    (directory / "events_2_app-big").write_bytes(random.Random(1).randbytes(12 * MIB))
    write_log(directory / "events_3_app-big", events[-1:])
    (directory / "appstatus_app-big").touch()
    return directory


def threads_of(server, name=""):
    count = 0
    for task in Path(f"/proc/{server.process.pid}/task").iterdir():
        with contextlib.suppress(OSError):  # it has just ended
            count += (task / "comm").read_text().startswith(name)
    return count


def stall(stack, server, route):
    """Asks, and reads no more than the head."""
    connection = stack.enter_context(contextlib.closing(server.connect()))
    connection.request("GET", f"/api/v1/{route}")
    return stack.enter_context(connection.getresponse())


def address_limit(size):
    return lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))


def test_stalled_downloads_hold_no_thread_and_can_go_on(serve, logs, big_log):
    workers = max(len(os.sched_getaffinity(0)), 4)
    server = serve(logs, "--stop-grace", "10ms").wait_until_listed("app-big")
    with contextlib.ExitStack() as stack:
        stalled = [stall(stack, server, DOWNLOAD) for _ in range(workers + 6)]
        files = unzipped(stalled[0].read())
        assert files[f"{big_log.name}/events_2_app-big"] == (big_log / "events_2_app-big").read_bytes()
        assert threads_of(server, "request") <= workers
        stalled[1].close()
        server.stop()
        with pytest.raises(http.client.IncompleteRead):
            stalled[2].read()


def test_downloads_need_no_second_worker(serve, logs, big_log, faults):
    server = serve(logs, env=faults.env)
    faults.allow_threads(0)
    with contextlib.ExitStack() as stack:
        stalled = [stall(stack, server, DOWNLOAD) for _ in range(3)]
        assert server.listed() == ["app-big"]
        assert len(unzipped(stalled[0].read())) == 5


@pytest.mark.plain_build
def test_many_stalled_readers_fit_under_an_address_limit(serve, wide_logs):
    server = serve(wide_logs, "--stop-grace", "10ms", preexec_fn=address_limit(2 << 30))
    with contextlib.ExitStack() as stack:
        assert {stall(stack, server, ALL_TASKS).status for _ in range(41)} == {200}
        assert len(server.json(ALL_TASKS)) == WIDE_TASKS


def test_without_new_threads_a_log_is_replayed_and_a_long_reply_gets_a_503(serve, wide_logs, faults):
    server = serve(wide_logs, "--threads", 4, env=faults.env)
    faults.allow_threads(0)
    assert server.json("applications/app-wide/stages/0/0?details=false")["numCompleteTasks"] == WIDE_TASKS
    reply = server.get(ALL_TASKS)
    assert (reply.status, reply.headers["Retry-After"]) == (503, "2")
    assert "for the threads that it can start" in reply.text
    assert 'cannot start the thread "request": Resource temporarily unavailable' in server.log()
    faults.allow_threads(1000)
    assert len(server.json(ALL_TASKS)) == WIDE_TASKS


@pytest.mark.heavy
def test_idle_threads_are_given_back(serve, wide_logs):
    server = serve(wide_logs)
    with contextlib.ExitStack() as stack:
        for _ in range(5):
            stall(stack, server, ALL_TASKS)
        assert threads_of(server, "request") > 5
    wait_until(lambda: threads_of(server, "request") == 1, "the workers to end")
    assert len(server.json(ALL_TASKS)) == WIDE_TASKS


@pytest.mark.parametrize("command", ["get", "reindex", "fleet"])
@pytest.mark.heavy
def test_a_command_works_or_says_why_with_any_number_of_threads(command, faults, tmp_path):
    words = {"get": [SAMPLES / "eventlog_v2_app-etl", "jobs"]}.get(command)
    outputs = []
    for count in range(1, 14):
        faults.allow_threads(count)
        done = run(command, *(words or [SAMPLES, "--store", tmp_path / f"store-{count}"]), env=faults.env)
        if done.returncode:
            assert done.returncode == 1 and "cannot start the thread" in done.stderr, done.stderr
        else:
            outputs.append(done.stdout)
    assert 0 < len(outputs) < 13
    assert command != "get" or set(outputs) == {run(command, *words).stdout}


def test_a_server_starts_or_says_why_with_any_number_of_threads(serve, logs, faults, tmp_path):
    write_log(logs / "app-tiny", tiny_events())
    words = [logs, "--prewarm", "--access-log", "-", "--shared-store", tmp_path / "shared", "--store", tmp_path / "s"]
    for count in itertools.count(1):
        faults.allow_threads(count)
        try:
            server = Server(words, tmp_path / "log", env=faults.env)
        except ServerError as ended:
            assert "afterglow: cannot start the thread" in str(ended)
        else:
            break
    try:
        assert count > 1 and server.json("applications/app-tiny/jobs")
    finally:
        server.stop()


@pytest.mark.parametrize("function", ["epoll_ctl", "event_new", "evhttp_new", "evhttp_bind_listener"])
def test_an_event_loop_that_cannot_start_says_so(logs, store, faults, function):
    with faults.failing(function):
        done = run("serve", logs, "--store", store, "--port", 0, env=faults.env)
    assert done.returncode == 1 and "cannot start the event loop" in done.stderr


@pytest.mark.parametrize("function", ["event_base_once", "evbuffer_add_cb", "archive_write_new", "archive_entry_new"])
def test_a_request_that_a_library_has_no_memory_for_gets_a_503(serve, faults, function):
    server = serve(SAMPLES, env=faults.env).wait_until_listed("app-tiny")
    with faults.failing(function):
        assert server.get("applications/app-tiny/logs").status == 503
    assert server.get("applications/app-tiny/logs").status == 200


def test_a_port_that_cannot_begin_tls_serves_nothing_in_plain_text(serve, logs, faults, tmp_path):
    (tmp_path / "both.pem").write_bytes(FILES["both.pem"])
    server = serve(logs, "--tls-cert", tmp_path / "both.pem", env=faults.env)
    with faults.failing("SSL_new"):
        assert server.get("version").status == 503
    server.tls = trusting()
    assert server.get("version").status == 200


@pytest.mark.parametrize("route", ["version", ALL_TASKS])
def test_a_body_that_cannot_be_sent_is_visibly_cut(serve, wide_logs, faults, route):
    server = serve(wide_logs, env=faults.env)
    with faults.failing("evbuffer_add_reference"), pytest.raises((ConnectionError, http.client.IncompleteRead)):
        server.get(route)
    assert server.get(route).status == 200


def test_a_reply_that_cannot_be_compressed_is_sent_plain(serve, logs, faults):
    with faults.failing("deflateInit2_"):
        reply = serve(logs, env=faults.env).get("version", {"Accept-Encoding": "gzip"})
    assert reply.headers["Content-Encoding"] is None and "spark" in reply.json()


@pytest.mark.parametrize("function", ["curl_multi_init", "curl_easy_init", "pthread_create"])
def test_remote_logs_are_read_once_libcurl_can_start(serve, cluster, faults, function):
    write_log(cluster.root / "app-tiny", tiny_events())
    with faults.failing(function):
        server = serve(cluster.url, "--scan-interval", "100ms", env=faults.env)
        wait_until(lambda: re.search(r"storage_retries_total [1-9]", server.get("/metrics").text), "a retry")
    assert server.wait_until_listed("app-tiny").json("applications/app-tiny/jobs")
    server.stop()


def test_names_are_distinct_without_getrandom(serve, faults, tmp_path):
    with faults.failing("getrandom"):
        admin = admin_of(lambda *words: serve(*words, env=faults.env), SAMPLES, "--data", tmp_path / "data")
        assert admin.job_count("app-tiny")
        assert len({admin.savepoint("trigger", "app-tiny")["id"] for _ in range(3)}) == 3


def test_checksums_work_where_openssl_is_configured_to_have_none(serve, tmp_path, monkeypatch):
    (tmp_path / "openssl.cnf").write_text(
        "openssl_conf = a\n[a]\nalg_section = b\n[b]\ndefault_properties = fips=yes\n"
    )
    monkeypatch.setenv("OPENSSL_CONF", str(tmp_path / "openssl.cnf"))
    admin = admin_of(serve, SAMPLES, "--data", tmp_path / "data")
    assert admin.savepoint("trigger", "app-tiny")["id"]


@pytest.mark.plain_build
def test_a_line_that_the_address_limit_has_no_room_for_is_refused(serve, logs):
    write_around(logs / "app-tiny", zstd(b'{"Event":"'), zstd(b"a" * 50 * MIB) * 10, zstd(b'"}\n'))
    server = serve(logs, preexec_fn=address_limit(900 * MIB))
    reply = server.get("applications/app-tiny/jobs")
    assert reply.status == 500 and "a line is longer than 56 MiB, which is all that the address limit" in reply.text


@pytest.mark.plain_build
def test_a_file_without_end_is_refused(logs):
    command = [AFTERGLOW, "config", logs, "--properties-file", "/dev/zero"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=address_limit(500 * MIB))
    assert done.returncode > 0 and "cannot read /dev/zero: File too large" in done.stderr


@pytest.mark.plain_build  # A sanitizer's frames are larger, and TSan records none past 65,535.
@pytest.mark.parametrize("portable", ["", "1"])
def test_the_deepest_json_fits_the_stack_of_every_thread_that_meets_it(serve, logs, tmp_path, monkeypatch, portable):
    if portable:
        monkeypatch.setenv("AFTERGLOW_PORTABLE", portable)
    node = b'{"nodeName":"n","simpleString":"n","metadata":{},"metrics":[],"children":['
    start = b'{"Event":"org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart","executionId":7,"time":1,'
    plan = start + b'"description":"","details":"","physicalPlanDescription":"","sparkPlanInfo":'
    plan += node * 24_990 + b"]}" * 24_990 + b"}\n"
    not_strict = b'{"Event":"SparkListenerLogStart","x":' + b"[" * 49_990 + b"NaN" + b"]" * 49_990 + b"}\n"
    events = tiny_events()
    (logs / "app-tiny").write_bytes(not_strict + log_bytes(events[:-1]) + plan + log_bytes(events[-1:]))
    admin = admin_of(serve, logs, "--data", tmp_path / "data")
    assert len(admin.json("applications/app-tiny/sql/7")["nodes"]) == 24_990
    assert admin.json("applications/app-tiny/diagnosis")
    (manifest,) = directory_of(tmp_path / "data", admin.savepoint("trigger", "app-tiny")).glob("manifest*")
    heading, checksum, body = manifest.read_text().split("\n", 2)
    deep = "[" * 49_990 + "]" * 49_990
    before, after = (hashlib.sha256(text.encode()).hexdigest() for text in (body, deep))
    manifest.write_text("\n".join([heading, checksum.replace(before, after), deep]))
    assert "nested more than 256 deep" in admin.attempt("list", "app-tiny").text
