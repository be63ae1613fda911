"""A stand-in for WebHDFS that shows a local directory. conftest.py has the fixture `cluster`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from tests.harness.daemons import query_of
from tests.harness.proxy import Answer, Proxy, Request, Rule
from tests.harness.support import run

BATCH = 4


def answer_of(document: Any, status: int = 200) -> Answer:
    return Answer(status, json.dumps(document).encode())


def thrown(status: int, exception: str, message: str = "") -> Answer:
    return answer_of({"RemoteException": {"exception": exception, "message": message}}, status)


def status_of(path: Path, name: str) -> dict[str, Any]:
    kind, length = ("DIRECTORY", 0) if path.is_dir() else ("FILE", path.stat().st_size)
    return {"pathSuffix": name, "type": kind, "length": length, "modificationTime": path.stat().st_mtime_ns // 10**6}


def server_of(rule: Rule) -> Proxy:
    server = Proxy(None)
    server.rule = rule
    return server


def operation_of(request: Request) -> str:
    return query_of(request)["op"]


class StandIn:
    """A name node and a data node that show a directory. The second is behind a proxy, which can cut its answers."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.name_node, self.disk = server_of(self.answer_name), server_of(self.answer_data)
        self.data_node = Proxy(self.disk.port)
        self.url = f"webhdfs://127.0.0.1:{self.name_node.port}/"

    def file(self, request: Request) -> Path:
        return self.root / unquote(urlsplit(request.target).path).removeprefix("/webhdfs/v1/")

    def answer_name(self, request: Request) -> Answer:
        path, operation = self.file(request), operation_of(request)
        if operation == "CANCELDELEGATIONTOKEN":
            return Answer(200)
        if operation == "DELETE":
            return self.delete(request)
        if not path.exists():
            return thrown(404, "FileNotFoundException")
        if operation == "GETFILESTATUS":
            return answer_of({"FileStatus": status_of(path, "")})
        if operation == "OPEN":
            return Answer(307, headers=(("Location", f"{self.data_node.url}{request.target}"),))
        assert operation == "LISTSTATUS_BATCH"
        rest = sorted(child for child in path.iterdir() if child.name > query_of(request).get("startAfter", ""))
        batch = {"FileStatuses": {"FileStatus": [status_of(child, child.name) for child in rest[:BATCH]]}}
        return answer_of({"DirectoryListing": {"partialListing": batch, "remainingEntries": len(rest[BATCH:])}})

    def delete(self, request: Request) -> Answer:
        assert (request.method, query_of(request)["recursive"]) == ("DELETE", "false")
        path = self.file(request)
        if not path.exists():
            return answer_of({"boolean": False})
        if path.is_dir() and any(path.iterdir()):
            return thrown(403, "PathIsNotEmptyDirectoryException", f"`{path.name} is non empty'")
        (path.rmdir if path.is_dir() else path.unlink)()
        return answer_of({"boolean": True})

    def answer_data(self, request: Request) -> Answer:
        rest = self.file(request).read_bytes()[int(query_of(request).get("offset", 0)) :]
        return Answer(200, rest[: int(query_of(request).get("length", len(rest)))])

    def jobs(self, *words: object, url: str = "") -> int:
        done = run("get", f"{url or self.url}app-1", "jobs", *words)
        assert done.returncode == 0, done.stderr
        return len(json.loads(done.stdout))
