"""Which names a server answers to, so that a web page cannot read it through DNS rebinding."""

from __future__ import annotations

import contextlib
import http.client
import socket
import subprocess
from pathlib import Path

import pytest

from tests.harness.guarded import BEHIND_PROXY
from tests.harness.machine import require_ipv6
from tests.harness.support import PATIENCE_SECONDS, SAMPLES, Serve, Server, run

LISTING = "/api/v1/applications"
OWN = [
    *("localhost", "localhost:18080", "LocalHost:1", "localhost.", "localhost.:80", "localhost:", "history.localhost"),
    *("127.0.0.1", "127.200.3.4:8080", "[::1]", "[0:0::1]:18080", "[::ffff:127.0.0.1]", "0.0.0.0:18080", "[::]:1"),
]
FOREIGN = [
    *("rebound.example", "rebound.example.:18080", "localhost.rebound.example", "notlocalhost", "localhost.."),
    *("127.0.0.1.rebound.example", "128.0.0.1", "[::2]", "[::1].rebound.example", "[::1", "127.0.0.1/8", ""),
    *("localhost:1@rebound.example", "localhost:1.rebound.example", "localhost, rebound.example", "a" * 300),
]


def status_of(server: Server, head: str) -> int:
    with socket.create_connection((server.host, server.port), PATIENCE_SECONDS) as client:
        client.sendall(f"{head}\r\n\r\n".encode())
        with contextlib.closing(http.client.HTTPResponse(client)) as response:
            response.begin()
            return response.status


def statuses(server: Server, *hosts: str) -> list[int]:
    return [server.get(LISTING, {"Host": host, "X-User": "ann"}).status for host in hosts]


@pytest.mark.parametrize(("hosts", "status"), [(OWN, 200), (FOREIGN, 403)], ids=["own", "foreign"])
def test_on_loopback_only_the_machines_own_names_are_answered(samples: Server, hosts: list[str], status: int) -> None:
    for host in hosts:
        assert samples.get(LISTING, {"Host": host}).status == status, host
        assert samples.get(LISTING, {"Origin": f"http://{host}"}).status == status or "/" in host, host


def test_the_machines_host_name_is_its_own(samples: Server) -> None:
    assert statuses(samples, socket.gethostname(), f"{socket.gethostname()}.rebound.example") == [200, 403]


@pytest.mark.parametrize("route", [LISTING, "/api/v1/version", "/", "/history/app-tiny/", "/healthz", "/metrics", "/x"])
def test_every_route_refuses_and_says_how_to_allow_the_name(samples: Server, route: str) -> None:
    for method in "GET", "POST", "OPTIONS":
        for header, value in ("Host", "rebound.example:18080"), ("Origin", "https://rebound.example"):
            reply = samples.get(route, {header: value}, method)
            assert reply.status == 403 and header in reply.text
            assert reply.text.endswith("--allow-host rebound.example")


@pytest.mark.parametrize("origin", ["null", "file://", "localhost", "http://<b>"])
def test_an_origin_without_a_host_is_refused_and_not_quoted(samples: Server, origin: str) -> None:
    reply = samples.get(LISTING, {"Origin": origin})
    assert reply.status == 403 and "--allow-host" in reply.text and "<b>" not in reply.text


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (f"GET {LISTING} HTTP/1.0", 200),
        (f"GET http://localhost:1{LISTING} HTTP/1.1\r\nHost: localhost", 200),
        (f"GET http://rebound.example{LISTING} HTTP/1.1\r\nHost: localhost", 403),
        (f"GET http://localhost{LISTING} HTTP/1.1\r\nHost: rebound.example", 403),
        (f"GET {LISTING}?from=http://rebound.example/ HTTP/1.1\r\nHost: localhost", 200),
        (f"GET {LISTING} HTTP/1.1\r\nhOST: rebound.example\r\nX-Forwarded-Host: localhost", 403),
        (f"GET {LISTING} HTTP/1.1\r\nHost: localhost\r\nHost: rebound.example", 400),
        (f"GET {LISTING} HTTP/1.1\r\nOrigin: http://localhost\r\nOrigin: http://rebound.example", 400),
    ],
)
def test_a_name_counts_wherever_the_request_has_it(samples: Server, head: str, status: int) -> None:
    assert status_of(samples, head) == status


def test_allow_host_names_others_such_as_a_proxys(serve: Serve, logs: Path) -> None:
    server = serve(logs, "--allow-host", "History.example:443, 192.0.2.7", "--allow-host", "*.lab.example,2001:db8::1")
    allowed = (
        "localhost",
        "history.example",
        "HISTORY.example.:8443",
        "192.0.2.7:1",
        "a.b.lab.example",
        "[2001:DB8:0::1]",
    )
    assert set(statuses(server, *allowed)) == {200}
    assert set(statuses(server, "a.history.example", "lab.example", "collab.example", "192.0.2.70")) == {403}
    assert server.get(LISTING, {"Origin": "https://history.example"}).status == 200


def test_a_star_allows_every_name(serve: Serve, logs: Path) -> None:
    assert statuses(serve(logs, "--allow-host", "*"), "rebound.example") == [200]


def test_with_identities_names_are_checked_only_on_request(serve: Serve, logs: Path) -> None:
    hosts = "history.example", "rebound.example"
    assert statuses(serve(logs, *BEHIND_PROXY), *hosts) == [200, 200]
    assert statuses(serve(logs, *BEHIND_PROXY, "--allow-host", "history.example"), *hosts) == [200, 403]


@pytest.mark.parametrize(("bind", "through"), [("0.0.0.0", "127.0.0.2"), ("::", "127.0.0.1"), ("::", "::1")])
def test_a_server_on_every_address_is_guarded_on_loopback(serve: Serve, logs: Path, bind: str, through: str) -> None:
    if bind == "::":
        require_ipv6()
    server = serve(logs, "--bind", bind)
    server.host = through
    assert statuses(server, "localhost", "rebound.example") == [200, 403]


def test_off_loopback_names_are_checked_only_on_request(serve: Serve, logs: Path) -> None:
    """This is how a container is reached, also through a port that is published on the host's loopback."""
    found = subprocess.run(["hostname", "--all-ip-addresses"], capture_output=True, text=True).stdout.split()
    if not (address := next((each for each in found if "." in each), None)):
        pytest.skip("this machine has no address but loopback")
    hosts = "localhost", address, "rebound.example"
    assert statuses(serve(logs, "--bind", address), *hosts) == [200, 200, 200]
    assert statuses(serve(logs, "--bind", address, "--allow-host", "localhost"), *hosts) == [200, 200, 403]


@pytest.mark.parametrize("name", ["https://history.example", "history.example/spark", "10.0.0.0/8", "a*", ".a", "*."])
def test_what_is_no_host_stops_the_start(name: str) -> None:
    done = run("serve", SAMPLES, "--port", 0, "--allow-host", name)
    assert (
        done.returncode == 2
        and f'--allow-host takes a host name, an address, *.DOMAIN or *, not "{name}"' in done.stderr
    )
