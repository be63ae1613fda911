"""Every route that the server documents, asked by every kind of caller, so that a new route cannot be left open."""

from __future__ import annotations

import contextlib
import http.client
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import pytest
import yaml

from tests.harness.guarded import WITH_ACLS, ask, named, write_run
from tests.harness.support import ROOT, Reply, Server, wait_until

# The hidden applications' ids, their owner and an unreadable file all hold this word, and nothing else does.
MARK = b"hidden"
PLAIN, WITH_ATTEMPT = "hidden-plain", "hidden-attempts"
ACLS = {"spark.ui.view.acls": "somebody, vera", "spark.ui.view.acls.groups": "analysts"}
ADMIN, STRANGER, NOBODY = named("ada"), named("stan", "others"), named(None)
PERMITTED = {"owner": named("hidden-owner"), "viewer": named("vera"), "member": named("mel", "others, analysts")}
OPEN_ROUTES = {"/version", "/openapi.yaml", "/query/schema"}
KNOWN_QUERIES = {"/query": {"sql": "SELECT * FROM runs"}, "/news": {"from": "2020-01-01", "to": "2100-01-01"}}
BY_CALLER = ("action/list", "whatif")  # A prediction also goes by the other runs that its caller may view.
FORMATS = ("csv", "ndjson", "arrow")


def value_for(schema: Any) -> str:
    if "enum" in schema:
        return str(schema["enum"][0])
    return PLAIN if schema["type"] == "string" else "0"


@dataclass(frozen=True)
class Operation:
    method: str
    template: str
    parameters: list[Any]
    is_for_owners: bool

    @property
    def names_an_application(self) -> bool:
        return "{appId}" in self.template or PLAIN in self.required.values()

    @property
    def required(self) -> dict[str, str]:
        rows = [row for row in self.parameters if row["in"] == "query" and row.get("required")]
        return {row["name"]: value_for(row["schema"]) for row in rows} | KNOWN_QUERIES.get(self.template, {})

    def target(self, **query: str) -> str:
        """With a hidden application wherever a name is wanted."""
        known = {"appId": WITH_ATTEMPT if "{attemptId}" in self.template else PLAIN, "attemptId": "1"}
        path = re.sub(r"\{(\w+)\}", lambda found: known.get(found[1], "0"), self.template)
        return f"/api/v1{path}?{urlencode({**self.required, **query})}"

    def in_every_format(self) -> list[str]:
        return [self.target(), *(self.target(format=name) for name in FORMATS)]


class Client:
    """One connection for thousands of requests."""

    def __init__(self, connection: http.client.HTTPConnection) -> None:
        self._connection = connection

    def ask(self, caller: dict[str, str], target: str, method: str = "GET") -> Reply:
        self._connection.request(method, target, headers=caller)
        response = self._connection.getresponse()
        return Reply(response.status, response.headers, response.read())


@pytest.fixture(scope="module")
def server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    home = tmp_path_factory.mktemp("guarded")
    write_run(home / "logs", PLAIN, "hidden-owner", ACLS)
    write_run(home / "logs", WITH_ATTEMPT, "hidden-owner", ACLS, attempt="1", delay=60_000)
    write_run(home / "logs", "app-own", "stan", delay=3_600_000)
    (home / "logs/hidden-broken").write_text('{"Event":"SparkListenerLogStart","Spark Version":"4.1.2"}\n')
    words = [home / "logs", "--store", home / "store", "--data", home / "data", *WITH_ACLS, "--allow-actions"]
    words += ["--job-rule", "^=shared"]  # A run of another user can then be a baseline.
    with Server(words, home / "server.log") as started:
        yield started.wait_until_ready()


@pytest.fixture
def client(server: Server) -> Iterator[Client]:
    with contextlib.closing(server.connect()) as connection:
        yield Client(connection)


@pytest.fixture(scope="module")
def operations(server: Server) -> list[Operation]:
    document = yaml.load(server.get("openapi.yaml").text, yaml.CSafeLoader)

    def resolved(row: Any) -> Any:
        return document["components"]["parameters"][row["$ref"].split("/")[-1]] if "$ref" in row else row

    return [
        Operation(
            method.upper(),
            template,
            [resolved(row) for row in operation.get("parameters", [])],
            "owner and admins" in operation.get("description", ""),
        )
        for template, item in document["paths"].items()
        for method, operation in item.items()
        if template not in OPEN_ROUTES
    ]


@pytest.fixture(scope="module")
def reads(operations: list[Operation]) -> list[Operation]:
    found = [operation for operation in operations if operation.method == "GET"]
    assert len(found) > 100
    return found


@pytest.fixture(scope="module")
def changes(operations: list[Operation]) -> list[Operation]:
    found = [operation for operation in operations if operation.method != "GET"]
    assert {operation.method for operation in found} == {"POST", "PUT"}
    return found


@pytest.fixture(scope="module")
def _refused_while_cold(server: Server, reads: list[Operation]) -> None:
    for operation in reads:
        server.get(operation.target(), STRANGER)
    for route in f"applications/{PLAIN}", f"applications/{WITH_ATTEMPT}/1":
        assert ask(server, "ada", f"{route}/replay?start=false").json()["state"] == "notStarted"


@pytest.fixture(scope="module")
def _everything_known(server: Server, _refused_while_cold: None) -> None:
    """The hidden applications are indexed and saved, so every route has something of theirs to show."""
    for route in f"applications/{PLAIN}", f"applications/{WITH_ATTEMPT}/1", "applications/app-own":
        assert ask(server, "ada", f"{route}/jobs").status == 200
    assert server.get(f"applications/{PLAIN}/savepoint/trigger", ADMIN, "POST").status == 200
    wait_until(lambda: ask(server, "ada", "fleet").json()["covered"] == 3, "the summaries")
    wait_until(lambda: len(ask(server, "ada", "feed").json()["items"]) == 3, "the feed")


pytestmark = pytest.mark.usefixtures("_everything_known")


def test_nobody_gets_nothing(client: Client, operations: list[Operation]) -> None:
    for operation in operations:
        for target in operation.in_every_format():
            reply = client.ask(NOBODY, target, operation.method)
            assert (reply.status, reply.text) == (401, "The proxy has named no user."), target


def test_a_stranger_is_refused_whatever_names_another_users_application(client: Client, reads: list[Operation]) -> None:
    for operation in filter(lambda read: read.names_an_application, reads):
        plain, *exports = operation.in_every_format()
        reply = client.ask(STRANGER, plain)
        assert (reply.status, reply.text) == (403, 'user "stan" is not authorized'), plain
        assert client.ask(STRANGER, plain, "HEAD").status == 403, plain
        for target in exports:  # a format that the route does not have is refused for that
            reply = client.ask(STRANGER, target)
            assert reply.status in (400, 403, 406) and MARK not in reply.body, target


def test_what_spans_applications_shows_a_stranger_none_of_the_others(client: Client, reads: list[Operation]) -> None:
    spanning = [operation for operation in reads if not operation.names_an_application]
    assert {"/applications", "/search", "/feed", "/fleet", "/unreadable"} <= {read.template for read in spanning}
    assert [client.ask(caller, "/api/v1/summaries").json()["total"] for caller in (ADMIN, STRANGER)] == [3, 1]
    assert [
        client.ask(caller, f"/api/v1/news?{urlencode(KNOWN_QUERIES['/news'])}").json()["runs"]
        for caller in (ADMIN, STRANGER)
    ] == [3, 1]
    for operation in (read for read in spanning if read.template not in {"/summaries", "/news"}):
        assert MARK in client.ask(ADMIN, operation.target()).body, f"{operation.template} has nothing to hide here"
        for target in operation.in_every_format():
            full, own = client.ask(ADMIN, target), client.ask(STRANGER, target)
            assert own.status == full.status and MARK not in own.body, target


@pytest.mark.parametrize("role", PERMITTED)
def test_those_whom_the_log_names_are_answered_as_an_admin_is(
    client: Client, reads: list[Operation], role: str
) -> None:
    for operation in (read for read in reads if role == "owner" or not read.is_for_owners):
        for target in operation.in_every_format():
            own = client.ask(PERMITTED[role], target)
            assert own.status not in (401, 403, 500), target
            if role == "owner" and operation.names_an_application and not operation.template.endswith(BY_CALLER):
                full = client.ask(ADMIN, target)
                assert (own.status, own.body) == (full.status, full.body), target
    for route in "applications", "search", "feed", "fleet", "savepoints":
        body = client.ask(PERMITTED[role], f"/api/v1/{route}").body
        assert MARK in body and b"app-own" not in body and b"stan" not in body, route


def test_a_prediction_lists_only_the_runs_that_its_caller_may_view(server: Server) -> None:
    own, full = (server.get(f"applications/{PLAIN}/whatif", caller).json() for caller in (PERMITTED["owner"], ADMIN))
    assert [run["id"] for run in own.pop("runs")] == [PLAIN, WITH_ATTEMPT]
    assert [run["id"] for run in full.pop("runs")] == [PLAIN, "app-own", WITH_ATTEMPT]
    assert own == full


def test_no_route_gives_a_viewer_the_log_itself(client: Client, reads: list[Operation]) -> None:
    def has_log(reply: Reply) -> bool:
        return reply.body.startswith(b"PK") or b"SparkListenerLogStart" in reply.body

    raw = [operation for operation in reads if has_log(client.ask(ADMIN, operation.target()))]
    assert raw and raw == [operation for operation in reads if operation.is_for_owners]
    for operation in raw:
        for caller, query in (PERMITTED["viewer"], {}), (PERMITTED["member"], {}), (ADMIN, {"doAs": "vera"}):
            assert client.ask(caller, operation.target(**query)).status == 403
            assert not any(has_log(client.ask(caller, operation.target(format=name, **query))) for name in FORMATS)


def test_a_comparison_takes_no_side_from_another_user(server: Server) -> None:
    assert MARK in ask(server, "ada", "compare?after=app-own").body
    for query, status in ("", 404), (f"&before={PLAIN}", 403), (f"&before={WITH_ATTEMPT}&beforeAttempt=1", 403):
        reply = ask(server, "stan", f"compare?after=app-own{query}")
        assert reply.status == status and MARK not in reply.body, query


def test_only_an_admin_may_change_anything(client: Client, changes: list[Operation]) -> None:
    for operation in changes:
        for caller in STRANGER, *PERMITTED.values():
            reply = client.ask(caller, operation.target(), operation.method)
            assert (reply.status, reply.text) == (403, f'user "{caller["X-User"]}" is not an admin of this server')
        assert client.ask(ADMIN, operation.target(doAs="vera"), operation.method).status == 403


def test_no_change_is_made_by_get_or_from_another_site(client: Client, changes: list[Operation]) -> None:
    for operation in changes:
        reply = client.ask(ADMIN, operation.target())
        assert (reply.status, reply.headers["Allow"]) == (405, operation.method)
        reply = client.ask({**ADMIN, "Origin": "https://example.com"}, operation.target(), operation.method)
        assert reply.status == 403 and "another site" in reply.text


@pytest.mark.parametrize("route", [*(f"/api/v1{route}" for route in sorted(OPEN_ROUTES)), "/", "/healthz", "/metrics"])
def test_what_is_open_shows_nothing_of_any_application(client: Client, route: str) -> None:
    reply = client.ask(NOBODY, route)
    assert reply.status == 200 and PLAIN not in reply.text and "hidden-owner" not in reply.text


def test_resources_reach_the_listing_and_the_stores_only_through_the_gate() -> None:
    ways_in = re.compile(r"\bag_(listing_\w+|catalog_(listing|newest|acquire\w*))\b")
    harmless = "ag_listing_options(ag_catalog_listing("
    sources = [*(ROOT / "server/api").rglob("*.c"), *(ROOT / "server/core").glob("*.c")]
    users = {path.name for path in sources if ways_in.search(path.read_text().replace(harmless, ""))}
    assert users == {"access.c", "lifecycle.c", "leases.c"}
