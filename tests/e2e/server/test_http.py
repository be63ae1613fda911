"""What a client sees of HTTP itself."""

from __future__ import annotations

import contextlib
import gzip
import http.client
import json
import os
import re
import resource
import signal
import socket
import struct
import time
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.harness.machine import HAS_SANITIZER, require_ipv6
from tests.harness.runs import put_endless_run, state
from tests.harness.support import (
    ALL_TASKS,
    PATIENCE_SECONDS,
    SAMPLES,
    WIDE_TASKS,
    Reply,
    Serve,
    Server,
    run,
    wait_until,
)

MORE_THAN_THE_WORKERS = max(len(os.sched_getaffinity(0)), 4) + 4


@pytest.fixture(scope="module")
def store(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """One for all these tests, so that the wide log is replayed once."""
    return tmp_path_factory.mktemp("store")


@pytest.fixture
def wide(serve: Serve, wide_logs: Path) -> Server:
    return serve(wide_logs, "--client-timeout", "1h", "--stop-grace", "100ms")


def request(route: str, *headers: str, method: str = "GET", version: str = "1.1") -> bytes:
    return "\r\n".join([f"{method} /api/v1/{route} HTTP/{version}", "Host: localhost", *headers, "", ""]).encode()


def send(server: Server, data: bytes = b"") -> socket.socket:
    client = socket.create_connection((server.host, server.port), PATIENCE_SECONDS)
    client.sendall(data)
    return client


def read_to_end(client: socket.socket) -> bytes:
    with client, client.makefile("rb") as stream:
        return stream.read()


def is_dropped(client: socket.socket) -> bool:
    """A close is a reset if the server had not yet read all that was sent."""
    with contextlib.suppress(ConnectionResetError):
        return client.recv(1) == b""
    return True


def begin_reply(client: socket.socket) -> http.client.HTTPResponse:
    response = http.client.HTTPResponse(client)
    response.begin()
    return response


@contextlib.contextmanager
def stalled_readers(server: Server, count: int) -> Iterator[list[http.client.HTTPResponse]]:
    with contextlib.ExitStack() as stack:
        clients = [stack.enter_context(send(server, request(ALL_TASKS))) for _ in range(count)]
        yield [stack.enter_context(begin_reply(client)) for client in clients]


def task_ids(body: bytes) -> list[int]:
    return [task["taskId"] for task in json.loads(body)]


@pytest.mark.parametrize(("route", "media_type"), [("version", "application/json"), ("nothing", "text/plain")])
def test_answers_and_errors_carry_sparks_headers(samples: Server, route: str, media_type: str) -> None:
    reply = samples.get(route)
    assert reply.headers.get_content_type() == media_type
    assert reply.headers["Content-Length"] == str(len(reply.body))
    assert reply.headers["Cache-Control"] == "no-cache, no-store, must-revalidate"
    assert reply.headers["X-Frame-Options"] == "SAMEORIGIN"
    assert reply.headers["X-XSS-Protection"] == "1; mode=block"
    assert reply.headers["X-Content-Type-Options"] == "nosniff"


def test_sparks_settings_choose_the_security_headers_of_answers_and_pages(serve: Serve, logs: Path) -> None:
    settings = {
        "xXssProtection": "0",
        "xContentTypeOptions.enabled": "false",
        "allowFramingFrom": "https://portal.example/",
        "strictTransportSecurity": "max-age=60",
    }
    server = serve(logs, *(f"--conf=spark.ui.{key}={value}" for key, value in settings.items()))
    for route in "version", "nothing", "/", "/healthz":
        headers = server.get(route).headers
        assert (headers["X-XSS-Protection"], headers["X-Frame-Options"]) == ("0", "ALLOW-FROM https://portal.example/")
        assert headers["X-Content-Type-Options"] is headers["Strict-Transport-Security"] is None


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "PATCH", "OPTIONS", "TRACE"])
def test_other_methods_are_refused_with_the_allowed_ones(samples: Server, method: str) -> None:
    reply = samples.get("version", method=method)
    assert (reply.status, reply.headers["Allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize("route", ["version", "nothing", "applications/app-tiny/jobs"])
def test_head_gives_the_length_and_no_body(samples: Server, route: str) -> None:
    head, body = read_to_end(send(samples, request(route, "Connection: close", method="HEAD"))).split(b"\r\n\r\n")
    assert body == b""
    assert b"Content-Length: %d" % len(samples.get(route).body) in head.split(b"\r\n")


def test_head_of_a_long_reply_leaves_the_connection_usable(wide: Server) -> None:
    both = request(ALL_TASKS, method="HEAD") + request("version", "Connection: close")
    first, second, body = read_to_end(send(wide, both)).split(b"\r\n\r\n")
    assert first.startswith(b"HTTP/1.1 200") and second.startswith(b"HTTP/1.1 200")
    assert json.loads(body) == {"spark": "4.1.2"}


@pytest.mark.parametrize(
    ("accepted", "is_gzipped"),
    [
        ("gzip", True),
        ("br, GZIP ; q=0.5", True),
        ("*", True),
        ("gzip;q=0.001", True),
        ("gzip;q=0", False),
        ("*, gzip; Q=0.000", False),
        ("*;q=0, identity", False),
        ("notgzip, deflate", False),
        ("", False),
    ],
)
def test_gzip_is_used_when_the_client_accepts_it(samples: Server, accepted: str, is_gzipped: bool) -> None:
    route = "applications/app-tiny/stages"
    reply = samples.get(route, {"Accept-Encoding": accepted})
    assert "Accept-Encoding" in reply.headers["Vary"].split(", ")
    assert reply.headers["Content-Encoding"] == ("gzip" if is_gzipped else None)
    assert (gzip.decompress(reply.body) if is_gzipped else reply.body) == samples.get(route).body


@pytest.mark.concurrent
def test_a_long_reply_is_streamed_whole_plain_and_gzipped(wide: Server) -> None:
    plain, packed = wide.get(ALL_TASKS), wide.get(ALL_TASKS, {"Accept-Encoding": "gzip"})
    assert plain.headers["Transfer-Encoding"] == packed.headers["Transfer-Encoding"] == "chunked"
    assert task_ids(plain.body) == list(range(WIDE_TASKS))
    assert gzip.decompress(packed.body) == plain.body


@pytest.mark.parametrize("headers", [(), ("Connection: keep-alive",)])
def test_a_long_reply_over_http_1_0_ends_with_the_connection(wide: Server, headers: tuple[str, ...]) -> None:
    head, body = read_to_end(send(wide, request(ALL_TASKS, *headers, version="1.0"))).split(b"\r\n\r\n", 1)
    assert b"Content-Length" not in head
    assert body == wide.get(ALL_TASKS).body


@pytest.mark.concurrent
def test_pipelined_requests_are_answered_in_order(wide: Server) -> None:
    routes = ["version", ALL_TASKS, "nothing", ALL_TASKS, "applications/app-wide/jobs/x"]
    answers = read_to_end(send(wide, b"".join(map(request, routes)) + request("version", "Connection: close")))
    assert re.findall(rb"HTTP/1.1 (\d+)", answers) == [b"200", b"200", b"404", b"200", b"404", b"200"]
    assert answers.count(b'"taskId"') == 2 * WIDE_TASKS


@pytest.mark.parametrize("headers", [("Connection: TE, Close",), ("Connection: keep-alive", "Connection: close")])
def test_close_counts_among_other_options(wide: Server, headers: tuple[str, ...]) -> None:
    for route in "version", ALL_TASKS:
        assert b"\r\nConnection: close\r\n" in read_to_end(send(wide, request(route, *headers)))


def test_empty_lines_before_a_request_are_passed_over(samples: Server) -> None:
    with_body = request("version", "Content-Length: 2") + b"\r\n"
    with send(samples, b"\r\n" + with_body + b"\r") as client:
        assert begin_reply(client).read() == samples.get("version").body
        client.sendall(b"\n\n" + with_body + b"\r\n" + request("version", "Connection: close"))
        assert re.findall(rb"HTTP/1.1 (\d+)", read_to_end(client)) == [b"200", b"200"]


def test_a_client_that_closes_its_sending_side_gets_the_whole_reply(wide: Server) -> None:
    with send(wide, request(ALL_TASKS)) as client:
        client.shutdown(socket.SHUT_WR)
        assert begin_reply(client).read() == wide.get(ALL_TASKS).body


def test_an_expect_header_does_not_cost_the_body(samples: Server) -> None:
    assert samples.get("version", {"Expect": "100-continue"}).json() == {"spark": "4.1.2"}


def test_a_target_in_absolute_form_is_served(samples: Server) -> None:
    line = f"GET http://{samples.host}:{samples.port}/api/v1/version HTTP/1.1\r\nHost: localhost\r\n\r\n"
    with send(samples, line.encode()) as client:
        assert json.load(begin_reply(client)) == {"spark": "4.1.2"}


@pytest.mark.parametrize(
    ("data", "status"),
    [
        pytest.param(request("version", "Cookie: " + "x" * 66_000), 400, id="huge header"),
        pytest.param(request("version", "Content-Length: 1000000000"), 413, id="huge body"),
        pytest.param(request("version", *(f"X-{n}: 1" for n in range(100))), 431, id="many headers"),
        pytest.param(b"hello there\r\n\r\n", 400, id="not HTTP"),
    ],
)
def test_an_oversized_or_malformed_request_is_refused(samples: Server, data: bytes, status: int) -> None:
    with send(samples, data) as client:
        assert begin_reply(client).status == status


@pytest.mark.parametrize(
    ("method", "headers", "body"),
    [
        ("HEAD", ["Content-Length: 44"], b""),
        ("TRACE", ["Content-Length: 44"], b""),
        ("GET", ["Content-Length: 0", "Content-Length: 44"], b""),
        ("POST", ["Content-Length: 49", "Transfer-Encoding: chunked"], b"0\r\n\r\n"),
        ("GET", ["Transfer-Encoding: gzip, chunked"], b""),
    ],
)
def test_a_body_never_passes_for_a_second_request(
    samples: Server, method: str, headers: list[str], body: bytes
) -> None:
    answers = read_to_end(send(samples, request("version", *headers, method=method) + body + request("version")))
    assert re.findall(rb"HTTP/1.1 (\d+)", answers) in ([b"400"], [b"413"])  # some builds of libevent are first


def test_the_bound_on_headers_can_be_set(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--conf", "spark.ui.requestHeaderSize=8k")
    assert [server.get("version", {"Cookie": "x" * size}).status for size in (7000, 9000)] == [200, 400]


def test_a_client_that_trickles_its_request_is_dropped(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--client-timeout", "300ms")
    with send(server, b"GET /api/v1/version HTTP/1.1\r\nCookie: ") as client, pytest.raises(ConnectionError):
        for _ in range(PATIENCE_SECONDS * 20):
            client.sendall(b"x")
            time.sleep(0.05)


def test_a_line_without_end_is_not_kept(samples: Server) -> None:
    opening = request("version", "Transfer-Encoding: chunked", method="POST")
    with send(samples, opening) as client, pytest.raises(ConnectionError):
        client.sendall(b"0" * (32 << 20))


def assert_overloaded(reply: Reply, cause: str) -> None:
    assert (reply.status, reply.headers["Retry-After"]) == (503, "2")
    assert f"too many {cause}" in reply.text


@pytest.mark.concurrent
def test_a_full_server_turns_newcomers_away_but_tells_its_health(serve: Serve, wide_logs: Path) -> None:
    server = serve(wide_logs, "--max-clients", 2)
    with stalled_readers(server, 2):
        for route in "version", "/":
            assert_overloaded(server.get(route), "connections")
        assert read_to_end(send(server, request("version"))).startswith(b"HTTP/1.1 503")
        assert server.get("/healthz").status == server.get("/metrics").status == 200
    wait_until(lambda: server.get("version").status == 200)


@pytest.mark.concurrent
def test_idle_clients_give_way_to_a_newcomer_and_cannot_pile_up(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--max-clients", 2)
    idle = server.sockets()
    with contextlib.ExitStack() as stack:
        first, *_ = (stack.enter_context(send(server, b"GET /")) for _ in range(400))
        assert is_dropped(first)
        assert server.get("/healthz").status == 200
        assert server.sockets() - idle <= 2 + 256
    wait_until(lambda: server.sockets() == idle, "the connections to be closed")
    with send(server) as oldest, send(server):
        wait_until(lambda: server.get("version").status == 200, "a seat")
        assert oldest.recv(1) == b""


@pytest.mark.parametrize(("option", "cause"), [("--max-requests", "requests"), ("--max-streams", "long replies")])
@pytest.mark.concurrent
def test_work_past_its_bound_is_turned_away(serve: Serve, wide_logs: Path, option: str, cause: str) -> None:
    server = serve(wide_logs, option, 2)
    with stalled_readers(server, 2) as readers:
        assert_overloaded(server.get(ALL_TASKS), cause)
        assert server.get("version").status == (503 if option == "--max-requests" else 200)
        whole = readers[0].read()
        assert server.get(ALL_TASKS).body == whole


def test_a_503_that_is_for_good_invites_no_retry(samples: Server) -> None:
    reply = samples.get("applications/app-tiny/executors/driver/threads")
    assert (reply.status, reply.headers["Retry-After"]) == (503, None)


@pytest.mark.concurrent
def test_stalled_readers_hold_up_nobody_and_can_go_on(wide: Server) -> None:
    with stalled_readers(wide, MORE_THAN_THE_WORKERS) as readers:
        whole = wide.get(ALL_TASKS).body
        assert all(reader.read() == whole for reader in readers)


def test_stalled_readers_cost_little_memory_and_are_dropped(serve: Serve, wide_logs: Path, wide: Server) -> None:
    size = len(wide.get(ALL_TASKS).body)
    server = serve(wide_logs, "--client-timeout", "1s")
    idle = server.sockets()
    server.get_ok("applications/app-wide/jobs")
    before = server.memory("VmHWM")
    with stalled_readers(server, 12) as readers:
        wait_until(lambda: server.sockets() == idle, "the readers to be dropped")
        if not HAS_SANITIZER:  # A sanitizer takes memory for each thread, and keeps what was freed.
            assert server.memory("VmHWM") - before < size * len(readers) / 2
        with pytest.raises(http.client.IncompleteRead):
            readers[0].read()


def test_the_timeout_spares_a_steady_reader_but_not_an_idle_client(serve: Serve, wide_logs: Path, wide: Server) -> None:
    whole = wide.get(ALL_TASKS).body
    assert len(whole) * 15 // 40 > 5 << 20  # What is left after the slow pieces is more than the sockets hold.
    server = serve(wide_logs, "--client-timeout", "2s")
    with send(server) as silent, send(server, b"GET /api/v1/vers") as halting:
        with send(server, request(ALL_TASKS)) as steady:
            steady.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 17)
            response, pieces = begin_reply(steady), []
            while piece := response.read(len(whole) // 40):
                pieces.append(piece)
                time.sleep(0.1 if len(pieces) <= 25 else 0)
        assert b"".join(pieces) == whole
        assert is_dropped(silent) and is_dropped(halting)


def test_the_timeout_drops_a_client_that_is_idle_after_its_reply(serve: Serve, logs: Path) -> None:
    with send(serve(logs, "--client-timeout", "1s"), request("version")) as client:
        assert begin_reply(client).read() and is_dropped(client)


@pytest.mark.parametrize("route", ["version", ALL_TASKS])
@pytest.mark.concurrent
def test_vanishing_clients_leave_nothing_behind(wide: Server, route: str) -> None:
    idle = wide.sockets()
    for number in range(24):
        with send(wide, request(route)) as client:
            if number % 2:
                client.recv(100)
            if number % 3:
                client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    assert wide.get(route).status == 200
    wait_until(lambda: wide.sockets() == idle, "the connections to be closed")
    assert "error" not in wide.log()


def test_running_out_of_descriptors_pauses_accepting(serve: Serve, logs: Path) -> None:
    began = time.monotonic()
    server = serve(logs, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 64)))
    with contextlib.ExitStack() as stack:
        for _ in range(80):
            stack.enter_context(send(server))
        wait_until(lambda: server.log().count("cannot accept a connection: Too many open files") >= 2)
    wait_until(lambda: server.get("version").status == 200, "a seat")
    assert server.log().count("cannot accept") <= 2 + (time.monotonic() - began) * 5  # a pause takes 250 ms


def test_the_descriptor_limit_is_raised(serve: Serve, logs: Path) -> None:
    server = serve(logs, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (64, 500)))
    assert resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE) == (500, 500)


@pytest.mark.concurrent
def test_requests_for_a_cold_application_all_get_the_answer(serve: Serve, wide_logs: Path, tmp_path: Path) -> None:
    server = serve(wide_logs, "--store", tmp_path / "cold")
    data = request("applications/app-wide/stages/0/0/taskList?offset=7&length=2")
    for client in [send(server, data) for _ in range(MORE_THAN_THE_WORKERS)]:
        with client:
            assert task_ids(begin_reply(client).read()) == [7, 8]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.concurrent
def test_a_signal_stops_the_server_cleanly_amid_streams(wide: Server, how: signal.Signals) -> None:
    with send(wide), stalled_readers(wide, 3) as readers:
        wide.stop(how)
        with pytest.raises(http.client.IncompleteRead):
            readers[0].read()


@pytest.mark.concurrent
def test_a_stop_lets_replies_end_and_turns_new_requests_away(serve: Serve, wide_logs: Path) -> None:
    server = serve(wide_logs, "--stop-grace", "1h")
    with send(server), stalled_readers(server, 1) as (reader,):
        server.process.terminate()
        wait_until(lambda: "stopping" in server.log())
        refusal = server.get("version")
        assert (refusal.status, refusal.headers["Retry-After"], refusal.headers["Connection"]) == (503, "2", "close")
        assert (server.get("/readyz").status, server.get("/healthz").json()["status"]) == (503, "stopping")
        assert task_ids(reader.read()) == list(range(WIDE_TASKS))
        assert server.process.wait(PATIENCE_SECONDS) == 0


@pytest.mark.concurrent
def test_a_second_signal_ends_the_grace(serve: Serve, wide_logs: Path) -> None:
    server = serve(wide_logs, "--stop-grace", "1h")
    with stalled_readers(server, 1):
        server.process.terminate()
        wait_until(lambda: server.get("/readyz").json()["status"] == "stopping")
        server.process.terminate()
        assert server.process.wait(PATIENCE_SECONDS) == -signal.SIGTERM


@pytest.mark.concurrent
def test_a_stop_answers_those_who_wait_for_a_replay(serve: Serve, logs: Path, wide_logs: Path, tmp_path: Path) -> None:
    put_endless_run(logs, "app-endless", wide_logs)
    server = serve(logs, "--store", tmp_path / "cold", "--stop-grace", "0s")
    assert state(server, "app-endless") == "notStarted"
    with send(server, request("applications/app-endless/jobs")) as client:
        wait_until(lambda: state(server, "app-endless") == "replaying", "the request to start the replay")
        server.stop()
        assert begin_reply(client).status == 503


def test_the_default_address_is_loopback(samples: Server) -> None:
    assert samples.host == "127.0.0.1"


@pytest.mark.parametrize("address", ["::1", "[::1]"])
def test_it_listens_on_ipv6(serve: Serve, logs: Path, address: str) -> None:
    require_ipv6()
    server = serve(logs, "--bind", address)
    assert (server.host, server.get("version").status) == ("::1", 200)


def test_a_port_in_use_is_named(samples: Server) -> None:
    result = run("serve", SAMPLES, "--port", samples.port)
    assert result.returncode == 1
    assert f"cannot listen on 127.0.0.1, port {samples.port}: Address already in use" in result.stderr


def test_a_restart_can_take_the_same_port_at_once(serve: Serve, logs: Path) -> None:
    first = serve(logs)
    # The side that closes first keeps the port in TIME_WAIT, which also keeps it from anybody who asks for a free one.
    read_to_end(send(first, request("version", "Connection: close")))
    first.stop()
    assert serve(logs, "--port", first.port).get("version").status == 200
