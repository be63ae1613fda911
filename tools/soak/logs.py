"""The logs of a soak, and the answers that a fresh replay of each gives."""

from __future__ import annotations

import hashlib
import json
import os
import random
import shutil
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tests.harness.launcher import ROOT, ServerError
from tools.benchmark.generator import Generator, Shape
from tools.soak.server import Reply, Server, wait_until

SAMPLES = ROOT / "samples"
GENERATED = {"app-tasks": Shape("join", width=100), "app-queries": Shape("star", repeats=10)}
LONG_ROUTE = "tasks?length=-1"  # Its answer for app-tasks is streamed, and outgrows a socket's buffers.
ROUTES = ("jobs", "stages", "allexecutors", "storage/rdd", "environment", "sql?length=1000")
FINISHED_ROUTES = (
    *ROUTES,
    LONG_ROUTE,
    "overview",
    "jobs/0/graph",
    "jobs/9999",
    "stages/0/0/taskSummary",
    "stages/0/0/taskList?sortBy=-runtime",
    "search?text=1",
    "connect/operations",
    "streaming-queries",
    "action/export?resource=stages&format=csv",
    "action/export?resource=tasks&format=arrow",
)
CLOCKED = {"duration", "totalDuration", "gettingResultTime"}  # They run on for as long as a log grows.
CUTS = 6
PIECES, PIECE_SECONDS = 4, 0.03  # of one step's append
ROUND_ID = "app-round-{:06}"
LONG_AGO = 1_700_000_000

Files = dict[str, bytes]
Answers = dict[str, str]


def digest(reply: Reply) -> str:
    return f"{reply.status} {hashlib.sha256(reply.body).hexdigest():.16}"


def lay_finished(logs: Path, seed: int) -> None:
    shutil.copytree(SAMPLES, logs)
    for app_id, shape in GENERATED.items():
        (logs / app_id).write_text("".join(Generator(shape, seed).lines(app_id)))


def ids_in(logs: Path) -> list[str]:
    return [path.stem for path in sorted(logs.iterdir())]


def finished_answers(fresh: Server, app_id: str) -> Answers:
    replies = {route: fresh.ask(f"applications/{app_id}/{route}") for route in FINISHED_ROUTES}
    if failed := [route for route in (*ROUTES, LONG_ROUTE) if replies[route].status != 200]:
        raise ServerError(f"a fresh replay of {app_id} does not answer {failed}")
    return {route: digest(reply) for route, reply in replies.items()}


@dataclass
class Story:
    """A log that grows in steps, ends, is deleted, and then begins again. A position counts the steps of all rounds.

    Every other round grows by appending, as on a file system. The rest replace whole files, as in an object store.
    """

    first_id: str
    steps: list[Files]  # The whole log at each. The last is empty.
    expected: list[Answers] = field(default_factory=list)
    shown: int = -1  # The server has been seen to list this position,
    begun: int = -1  # and none after this one has been written.

    def app_id(self, position: int) -> str:
        """A log of plain text is another application's in each round."""
        is_plain = self.first_id == ROUND_ID.format(0)
        return ROUND_ID.format(max(position, 0) // len(self.steps)) if is_plain else self.first_id

    def files(self, position: int) -> Files:
        old, new = self.first_id, self.app_id(position)
        step = self.steps[position % len(self.steps)]
        return {name.replace(old, new): content.replace(old.encode(), new.encode()) for name, content in step.items()}

    def digest(self, reply: Reply, app_id: str) -> str:
        def unclocked(record: dict[str, Any]) -> dict[str, Any]:
            return {key: value for key, value in record.items() if key not in CLOCKED}

        body = reply.body.replace(app_id.encode(), self.first_id.encode())
        if reply.status == 200:
            body = json.dumps(json.loads(body, object_hook=unclocked)).encode()
        return digest(Reply(reply.status, body))

    def allowed(self, route: str, earliest: int) -> set[str]:
        """What may answer a request that began when the server had shown `earliest`, and has just ended."""
        return {self.expected[position % len(self.steps)][route] for position in range(earliest, self.begun + 1)}

    def is_appended(self, position: int) -> bool:
        round_number, step = divmod(position, len(self.steps))
        return round_number % 2 == 0 and 0 < step < len(self.steps) - 2

    def may_be_torn(self, earliest: int) -> bool:
        """Whether such a request may have met an append half done, of which there is no fresh replay."""
        return any(map(self.is_appended, range(earliest + 1, self.begun + 1)))

    def advance(self, logs: Path, server: Server, written: int | None = None) -> None:
        """Takes the next step, and waits until the server lists it."""
        self.begun += 1
        before, after = self.files(self.begun - 1), self.files(self.begun)
        if self.is_appended(self.begun) and not written:
            _append(logs, before, after)
        else:
            _replace(logs, before, after, written)
        wait_until(lambda: self._is_listed(server, after), f"step {self.begun} of {self.first_id} to be listed")
        self.shown = self.begun

    def _is_listed(self, server: Server, files: Files) -> bool:
        app_id = self.app_id(self.begun)
        runs = json.loads(server.ask(f"search?text={app_id}").body)["runs"]
        sizes = [run["logBytes"] for run in runs if run["id"] == app_id]
        return sizes == ([sum(map(len, files.values()))] if files else [])


def _append(logs: Path, before: Files, after: Files) -> None:
    """In pieces, so that the server follows the log to the middle of a line or a block."""
    for name, content in after.items():
        rest = content[len(before.get(name, b"")) :]
        with (logs / name).open("ab", buffering=0) as file:
            for piece in range(PIECES if rest else 0):
                file.write(rest[len(rest) * piece // PIECES : len(rest) * (piece + 1) // PIECES])
                time.sleep(PIECE_SECONDS)


def _replace(logs: Path, before: Files, after: Files, written: int | None) -> None:
    """One rename changes the log at a time."""
    for name in {name.split("/")[0] for name in before} if not after else ():
        gone = (logs / name).replace(logs / f".gone-{name}")
        shutil.rmtree(gone) if gone.is_dir() else gone.unlink()
    for name, content in after.items():
        if f"{name}.inprogress" in before:
            (logs / f"{name}.inprogress").replace(logs / name)
        elif before.get(name) != content:
            draft = logs / f".draft-{Path(name).name}"
            draft.write_bytes(content)
            if written:
                os.utime(draft, (written, written))
            (logs / name).parent.mkdir(exist_ok=True)
            draft.replace(logs / name)


def _story(app_id: str, parts: Files, running: str, chance: random.Random) -> Story:
    """`running` is the file whose name says so. Cuts fall anywhere, but the first is after the application's start."""
    steps: list[Files] = []
    whole: Files = {running: b""}
    for name, content in parts.items():
        earliest = 1 if steps else len(content) * 2 // 5
        cuts = sorted(chance.sample(range(earliest, len(content)), max(CUTS // len(parts), 1)))
        steps += [{**whole, name: content[:end]} for end in (*cuts, len(content))]
        whole = steps[-1]
    growing = [{name + ".inprogress" * (name == running): part for name, part in step.items()} for step in steps]
    return Story(app_id, [*growing, whole, {}])


def make_stories(logs: Path, seed: int) -> list[Story]:
    """Two of them take their logs out of the directory."""
    chance = random.Random(seed)
    plain = ROUND_ID.format(0)
    text = "".join(Generator(Shape("join", width=20), seed).lines(plain)).encode()
    single, rolling = logs / "app-failures.lz4", logs / "eventlog_v2_app-etl"
    parts = {f"{rolling.name}/{part.name}": part.read_bytes() for part in sorted(rolling.glob("events_*"))}
    stories = [
        _story(plain, {plain: text}, plain, chance),
        _story("app-failures", {single.name: single.read_bytes()}, single.name, chance),
        _story("app-etl", parts, f"{rolling.name}/appstatus_app-etl", chance),
    ]
    single.unlink()
    shutil.rmtree(rolling)
    return stories


def learn_story(story: Story, logs: Path, fresh: Server) -> None:
    """A log that was written long ago is not followed, so each step is replayed from its start."""
    for _ in story.steps:
        story.advance(logs, fresh, LONG_AGO)
        replies = {route: fresh.ask(f"applications/{story.first_id}/{route}") for route in ROUTES}
        story.expected.append({route: story.digest(reply, story.first_id) for route, reply in replies.items()})
    story.shown = story.begun = -1
