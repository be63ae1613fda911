"""What is done to the server. Each kind of load takes one turn at a time, on a thread of its own."""

from __future__ import annotations

import collections
import contextlib
import json
import random
import socket
import struct
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tests.harness.launcher import ServerError
from tools.soak.logs import FINISHED_ROUTES, LONG_ROUTE, ROUTES, Answers, Story, digest
from tools.soak.server import ADMIN, Client, Interrupted, Reply, Server

READERS = 4
Turn = Callable[[Client, random.Random], None]


class Load:
    def __init__(self, server: Server, logs: Path, finished: dict[str, Answers], stories: list[Story]) -> None:
        self._server, self._logs, self._finished, self._stories = server, logs, finished, stories
        self._lock = threading.Lock()
        self._is_over = threading.Event()
        self.counts: collections.Counter[str] = collections.Counter()
        self.faults: list[str] = []

    @contextlib.contextmanager
    def running(self, seed: int) -> Iterator[None]:
        turns: list[Turn] = [self._read] * READERS + [self._grow(story) for story in self._stories]
        turns += [self._vanish, self._act]
        threads = [
            threading.Thread(target=self._repeat, args=(turn, random.Random(f"{seed} {number}")))
            for number, turn in enumerate(turns)
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._is_over.set()
            for thread in threads:
                thread.join()

    def count(self, what: str, amount: int = 1) -> None:
        with self._lock:
            self.counts[what] += amount

    def _repeat(self, turn: Turn, chance: random.Random) -> None:
        with contextlib.closing(Client(self._server)) as client:
            while not self._is_over.is_set():
                try:
                    turn(client, chance)
                except Interrupted:
                    time.sleep(0.02)
                except Exception as error:  # It would otherwise end this thread unnoticed.
                    self.faults.append(str(error) if isinstance(error, ServerError) else repr(error))
                    return

    def _read(self, client: Client, chance: random.Random) -> None:
        encoding = chance.choice(("identity", "gzip"))
        if chance.random() < 0.5:
            app_id, route = chance.choice(list(self._finished)), chance.choice(FINISHED_ROUTES)
            reply = client.ask(f"applications/{app_id}/{route}", encoding=encoding)
            is_right = digest(reply) == self._finished[app_id][route]
        else:
            story, route = chance.choice(self._stories), chance.choice(ROUTES)
            earliest = story.shown
            app_id = story.app_id(earliest)
            reply = client.ask(f"applications/{app_id}/{route}", encoding=encoding)
            is_right = story.digest(reply, app_id) in story.allowed(route, earliest)
            if not is_right and reply.status == 200 and story.may_be_torn(earliest):
                self.count("answers amid an append")  # The later ones show whether it has led the replay astray.
                return
        if not is_right:
            raise ServerError(f"{app_id}/{route} is not a fresh replay's answer: {reply.status} {reply.body[:300]!r}")
        self.count("answers checked")

    def _grow(self, story: Story) -> Turn:
        def turn(_: Client, chance: random.Random) -> None:
            story.advance(self._logs, self._server)
            self.count("appends" if story.is_appended(story.shown) else "other changes of logs")
            time.sleep(chance.uniform(0, 0.2))

        return turn

    def _vanish(self, _: Client, chance: random.Random) -> None:
        """Leaves within its request, while it waits, or within the reply, with a reset or without."""
        app_id = chance.choice(list(self._finished))
        request = (
            f"GET /api/v1/applications/{app_id}/{LONG_ROUTE} HTTP/1.1\r\nHost: localhost\r\nX-User: {ADMIN}\r\n\r\n"
        )
        moment = chance.choice(("asking", "waiting", "reading"))
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self._server.port), 10) as client:
            client.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", chance.randrange(2), 0))
            client.sendall(request[: chance.randrange(len(request)) if moment == "asking" else None].encode())
            if moment == "reading":
                client.recv(chance.randrange(1, 100_000))
            time.sleep(chance.uniform(0, 0.02))
            self.count("clients that vanished")
        time.sleep(0.02)

    def _act(self, client: Client, chance: random.Random) -> None:
        """None of this may change an answer."""

        def act(method: str, route: str) -> Reply:
            reply = client.ask(f"applications/{app_id}/{route}", method)
            if reply.status != 200:
                raise ServerError(f"{method} {app_id}/{route} answered {reply.status}: {reply.body[:300]!r}")
            self.count("actions")
            time.sleep(chance.uniform(0, 0.2))
            return reply

        app_id = chance.choice(list(self._finished))
        act("POST", "action/reindex")
        act("POST", "savepoint/trigger")
        act("PUT", "savepoint/restore")
        ids = [savepoint["id"] for savepoint in json.loads(act("GET", "savepoint/list").body)]
        act("PUT", "savepoint/dispose?" + "&".join(f"id={each}" for each in ids))
