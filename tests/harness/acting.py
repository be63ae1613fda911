"""A user of a server that allows actions, and looks at the savepoints that it keeps."""

from __future__ import annotations

import contextlib
import io
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

from tests.harness.runs import json_lines
from tests.harness.support import Reply, Serve, Server, run, wait_until

IDENTITY = ("--user-header", "X-User", "--trusted-proxy", "127.0.0.1", "--admins", "root")
METHODS = {"list": "GET", "trigger": "POST", "restore": "PUT", "dispose": "PUT"}


@dataclass
class User:
    """A route is relative to /api/v1, unless it starts with a slash."""

    server: Server
    name: str = "root"

    def named(self, name: str) -> User:
        return replace(self, name=name)

    def ask(self, method: str, route: str, headers: dict[str, str] | None = None, **inputs: Any) -> Reply:
        """Sends the inputs as the UI does: in the query of a GET, and else as a form."""
        target = route if route.startswith("/") else f"/api/v1/{route}"
        form = urlencode(inputs, doseq=True)
        sent = {"X-User": self.name, "Content-Type": "application/x-www-form-urlencoded", **(headers or {})}
        with contextlib.closing(self.server.connect()) as connection:
            if method == "GET":
                connection.request(method, f"{target}?{form}" if form else target, headers=sent)
            else:
                connection.request(method, target, form, sent)
            response = connection.getresponse()
            return Reply(response.status, response.headers, response.read())

    def json(self, route: str, method: str = "GET", **inputs: Any) -> Any:
        reply = self.ask(method, route, **inputs)
        assert reply.status == 200, f"{route} answered {reply.status}: {reply.body[:500]!r}"
        return reply.json()

    def attempt(self, verb: str, app_id: str, **inputs: Any) -> Reply:
        return self.ask(METHODS[verb], savepoint_route(verb, app_id), **inputs)

    def savepoint(self, verb: str, app_id: str, **inputs: Any) -> Any:
        return self.json(savepoint_route(verb, app_id), METHODS[verb], **inputs)

    def listed(self) -> list[str]:
        return [application["id"] for application in self.json("applications")]

    def job_count(self, app: str) -> int:
        return len(self.json(f"applications/{app}/jobs"))

    def sees_it_go(self, app_id: str) -> None:
        wait_until(lambda: app_id not in self.listed(), f"{app_id} to go")


def savepoint_route(verb: str, app_id: str) -> str:
    return f"applications/{quote(app_id, safe='')}/savepoint/{verb}"


def admin_of(serve: Serve, *words: object) -> User:
    """Starts a server that allows actions, and waits for its first scan."""
    admin = User(serve(*words, *IDENTITY, "--allow-actions"))
    wait_until(lambda: not admin.json("search?limit=0")["partial"], "the first scan")
    return admin


def shell(*words: object) -> list[Any]:
    """The savepoints that `afterglow savepoint` prints."""
    done = run("savepoint", *words, "--json")
    assert done.returncode == 0, done.stderr
    return json_lines(done.stdout)


def directory_of(data: Path, savepoint: Any) -> Path:
    (directory,) = data.glob(f"**/savepoints/*.*/{savepoint['id']}")
    return directory


def files_under(directory: Path) -> dict[str, bytes]:
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def unzipped(content: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
